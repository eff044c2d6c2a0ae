// Gaps in the tests.

const GAPS = 3;

FILTERS.gap = (assignment, input) => {
  const gap = viewOf(assignment)?.gaps?.find((one) => one.input === input);
  return gap && { name: "Caught by this input", rows: rowsAt(gap.passing) };
};

function pasteable(text) {
  const shown = el("pre", text);
  const copy = button("link", () => {
    getSelection().selectAllChildren(shown);
    navigator.clipboard?.writeText(text).then(() => fill(copy, "Copied"), () => {});
  }, "Copy");
  return el("details", el("summary", "As a test to paste"), shown, copy);
}

const gapEntry = ([assignment, gap]) => el("div.gap", example(gap),
  el("p.quiet", here.view === null && `${assignment} \u00b7 `, gap.passing.length > 0
    ? button("link", narrows("gap", assignment, gap.input), `Catches ${count(gap.passing.length, "submission")} with full marks`)
    : `Catches a wrong patch for ${count(gap.patches, "submission")}`),
  pasteable(gap.test));

function gaps(view) {
  const some = view.assignment === null ? views.slice(1) : [view];
  const found = some.flatMap(({ assignment, gaps }) => gaps.map((gap) => [assignment, gap]));
  const unchecked = some.filter((one) => !one.checked && !one.gaps.length), aside = some.flatMap((one) => one.set_aside);
  const where = unchecked.length < some.length ? ` in ${unchecked.map((one) => one.assignment).join(", ")}` : "";
  if (view.assignment === null) found.sort(([, a], [, b]) => b.passing.length - a.passing.length);
  return [
    found.length > 0 && el("p.quiet", "Wrong programs passed every test. Together, these inputs catch all that we know of."),
    !found.length && unchecked.length < some.length && el("p", el("b", "None found. "), "Every program that passes the tests was right on the generated inputs too."),
    unchecked.length > 0 && el("p.note", el("b", `Not checked${where}. `),
      "It takes a reference or several correct programs, and tests from which inputs can be generated."),
    firstFew(GAPS, found, (shown) => shown.map(gapEntry), "input"),
    aside.length > 0 && el("p.gap", `Set aside, and left out of the points, since the reference does not always pass them: ${aside.join(", ")}`),
  ];
}
