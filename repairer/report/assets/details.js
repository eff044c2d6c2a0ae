// The dialog, with one submission or one group in it.

function drawDetail() {
  const dialog = $("#detail"), detail = resolve(DETAILS, here.open);
  if (!detail) return dialog.close();
  const close = button("chip", () => go({ open: null }), "Close");
  fill(dialog, el("div", el("header", el("div", set(el("h2", detail.title), { id: "detail-title" }), el("p.quiet", detail.subtitle)), close), detail.body));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  close.focus();
}

function facts(row) {
  const gain = winsBack(row), patch = row.partial === null ? "the patch" : "a partial patch";
  const effect = gain !== null ? `would win back ${count(gain, "point")}` : row.partial === null ? "passes them all" : `passes ${row.partial}`;
  return dotted(row.points ? `${score(row)} points` : row.passed !== null && `passes ${row.passed} of ${count(row.tests, "test")}`,
    row.edits !== null && `${patch}, of ${count(row.edits, "token edit")}, ${effect}`);
}

function failingQuestions(row) {
  const questions = viewOf(row.assignment).questions;
  const lines = row.questions.flatMap(([before, after], n) =>
    (before < questions[n]?.[1] ? [[questions[n][0], `${number(before)} of ${number(questions[n][1])}`, number(after)]] : []));
  return questions.length > 1 && lines.length > 0
    && el("details", el("summary", `Points lost on ${count(lines.length, "question")}`), grid("plain", ["Question", "Points", "With the patch"], lines));
}

const functionList = (lead, names) => names.length > 0 && el("p", el("b", lead), names.map((name, n) => [n > 0 && ", ", el("code", name)]));
const mistakeList = (heading, names) => names.length > 0 && el("div", el("h3", heading), el("ul", names.map((name) => el("li", meaningOf(name)))));

function findings(row) {
  return [
    row.reason && el("p.note", row.reason),
    row.message && el("p", el("b", `${labelOf(row)}${row.line ? `, line ${row.line}` : ""}. `), prose(row.message)),
    row.confidence === "low" && el("p.note", "This patch is doubtful: it may not be the fix that the student needs."),
    row.notes.map((note) => el("p.note", note)),
    code(row.lines),
    functionList("Still wrong: ", row.still_wrong),
    functionList("Not written: ", row.unwritten),
    row.counterexample && el("div.note", `${row.status === "repaired" ? "The patch" : "It"} passes the tests, yet disagrees with the reference:`, example(row.counterexample)),
  ];
}

function preview(row) {
  const { texts, ladders, mark, stale } = chosenFor(row);
  return [
    stale && el("div.note", "Your note was on an earlier submission, and so no longer applies.", el("p.written", dotted(stale.text, stale.mark !== null && `Mark ${stale.mark}`))),
    texts.length + ladders.length > 0 && el("h3", texts.length ? "What the student gets" : "Hints"),
    texts.map((text) => el("p.written", text)), ladders.map(ladder),
    ladders.length < row.ladders.length && el("p.quiet", ladders.length ? "Some of our hints are held back." : "Our hints are held back."),
    mark !== null && mark !== row.points?.[1] && el("p", el("b", `Mark: ${number(mark)}`)),
  ];
}

DETAILS.submission = (assignment, id) => {
  const row = rows.find((one) => one.assignment === assignment && one.id === id);
  return row && {
    title: row.name,
    subtitle: [dotted(row.assignment, row.id !== row.name && row.id, row.path), isTerm && [" \u00b7 ", button("link", opens("student", assignment, id), "Whole term")]],
    body: [el("p", status(row), facts(row) && ` \u00b7 ${facts(row)}`), findings(row), failingQuestions(row),
      mistakeList("Mistakes", row.mistakes), mistakeList("Possible mistakes", row.possible),
      live("div.preview", () => preview(row)), studentForm(row)],
  };
};

function wholeExample({ row: index, lines, ladders }) {
  const row = rows[index], others = row.fixes.length - 1;
  return [
    others > 0 && lines.length > 0 ? [code(lines), el("details", el("summary", `The whole program, which has ${count(others, "other fault")}`), code(row.lines))] : code(row.lines),
    ladders.length > 0 && el("div", el("h3", "Our hints on this example"), ladder(row.ladders[ladders[0]])),
  ];
}

const findGroup = (assignment, key) => groups.find((group) => group.assignment === assignment && group.key === key);
const findCard = (name) => currentView().cards.find((card) => card.name === name);
const doubtNote = (members) => ((n) => n > 0 && `${number(n)} doubtful`)(rowsAt(members).filter((row) => row.confidence === "low").length);

DETAILS.fix = (assignment, key) => {
  const group = findGroup(assignment, key);
  return group && {
    title: prose(groupTitle(group)),
    subtitle: [dotted(assignment, doubtNote(group.rows)), " \u00b7 ", button("link", narrows("fix", assignment, key), `Who needs it (${number(group.rows.length)})`)],
    body: [wholeExample(group.example), groupForm({ assignment, fix: key }, group.rows.length, group.patched)],
  };
};

DETAILS.mistake = (name) => {
  const card = findCard(name);
  return card && {
    title: meaningOf(name),
    subtitle: [here.view ?? "Every assignment", " \u00b7 ", button("link", narrows("mistake", name), `Who made it (${number(card.rows.length)})`)],
    body: [wholeExample(card.example), groupForm({ assignment: here.view ?? "", mistake: name }, card.rows.length, card.groups.some((n) => groups[n].patched))],
  };
};
