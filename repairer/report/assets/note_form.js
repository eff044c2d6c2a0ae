// Writing a note, and saving them all.

function noteForm(heading, about, { field, label, most, help }) {
  const stored = notes.get(noteKey(about));
  const note = { ...about, text: "", hints: true, [field]: null, ...(["", about.program, undefined].includes(stored?.program) && stored) };
  const text = set(el("textarea"), { name: "text", rows: 4, value: note.text });
  const hints = set(el("input"), { name: "hints", type: "checkbox", checked: note.hints });
  const amount = set(el("input"), { name: field, type: "number", min: 0, step: "any", value: note[field] ?? "" }, most && { max: most });
  const problem = set(el("span.problem"), { role: "alert" });
  const oninput = () => {
    const valid = amount.validity.valid;
    fill(problem, !valid && `Not kept. ${amount.validationMessage}`);
    writeNote({ ...note, ...about, text: text.value, hints: hints.checked, [field]: valid && amount.value ? Number(amount.value) : null });
  };
  return set(el("form", el("label", el("h3", heading), text),
    el("div.choices", el("label", hints, " Send our hints too"), el("label", `${label} `, amount), problem),
    el("p.quiet", help)), { oninput, onsubmit: (event) => event.preventDefault() });
}

const groupForm = (about, members, hasPatch) => !anonymous && noteForm(`Your feedback to ${count(members, "student")}`, about, {
  field: "credit", label: "Partial credit, %", most: 100,
  help: hasPatch ? "Credit is a share of the points that this fix would win back. A program's fixes share those points equally."
    : "With no patch there are no points to win back, so credit changes nothing here. Give a mark to each student.",
});

const studentForm = (row) => !anonymous && noteForm("Your feedback to this student",
  { assignment: row.assignment, id: row.id, name: row.name === row.id ? "" : row.name, program: row.digest },
  { field: "mark", label: "Mark", help: "A mark given here replaces the grader's points and any credit." });

const writeLabel = (about) => live("span", () => (anonymous ? "Whole example" : isBlank(notes.get(noteKey(about))) ? "Write feedback" : "\u2713 Edit feedback"));

function drawSaving() {
  let saved = null;
  const save = () => {
    const url = URL.createObjectURL(new Blob([(saved = feedbackFile())], { type: "application/toml" }));
    set(el("a"), { href: url, download: "feedback.toml" }).click();
    state.draw();
  };
  const state = set(live("span.quiet", () => {
    if (!unsaved().length) return null;
    return saved === feedbackFile() ? prose("Now put `feedback.toml` beside this page, and run `repair report` or `repair export`.")
      : `${count(unsaved().length, "note")} not yet in the batch`;
  }), { role: "status" });
  fill($("#saving"), state, set(button("chip", save, "Save feedback"), { id: "save" }));
}
