// The batch, and the words for what is in it.

const { views, rows, groups, meanings, feedback, anonymous } = JSON.parse($("#data").textContent);
const STATUS = { already_correct: "Correct", repaired: "Repaired", not_repaired: "Not repaired", error: "Not judged" };
const LABELS = { logic: "Wrong result", eof: "End of input", tab: "Tabs and spaces", other: "Other crash" };
const isTerm = views.length > 1;
const assignments = views.slice(isTerm ? 1 : 0).map((view) => view.assignment);

const viewOf = (assignment) => views.find((view) => view.assignment === assignment);
const rowsOf = (view) => (view.rows ??= rows.filter((row) => [null, row.assignment].includes(view.assignment)));
const rowsAt = (indexes) => indexes.map((n) => rows[n]);
const labelOf = (row) => (row.label ? LABELS[row.label] ?? words(row.label) : "");
const meaningOf = (name) => meanings[name] ?? words(name);
const isFailing = (row) => row.status === "repaired" || row.status === "not_repaired";
const isSecretlyWrong = (row) => row.status === "already_correct" && row.counterexample !== null;
const winsBack = (row) => (row.points && row.edits !== null ? row.points[2] - row.points[1] : null);
const groupTitle = ({ key }) => key[0].toUpperCase() + key.slice(1);
const score = (row) => (row.points ? `${number(row.points[1])} of ${number(row.points[0])}` : null);

// What sets a row apart from others with its outcome.
function qualifier(row) {
  if (isSecretlyWrong(row)) return "wrong on other inputs";
  return [row.partial !== null && "partial patch", row.confidence === "low" && "doubtful"].filter(Boolean).join(", ");
}

const status = (row) => [el(`span.status.${isSecretlyWrong(row) ? "wrong" : row.status}`, STATUS[row.status]),
  qualifier(row) && el("span.quiet", ` \u00b7 ${qualifier(row)}`)];

function tally(items, keysOf) {
  const found = new Map();
  for (const item of items)
    for (const key of keysOf(item)) (found.get(key) ?? found.set(key, []).get(key)).push(item);
  return [...found].sort((a, b) => b[1].length - a[1].length);
}
