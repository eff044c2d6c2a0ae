// The table of submissions. Each column has a title, a value to sort by, and a cell if that differs from the value.

const PAGE = 50;
const collator = new Intl.Collator(undefined, { numeric: true });
const hasPoints = rows.some((row) => row.points);
const markOf = (row) => chosenFor(row).mark;
let rowsShown = PAGE;

function whatIsWrong(row) {
  const left = [...row.still_wrong.map((name) => `${name} is still wrong`), ...row.unwritten.map((name) => `${name} is not written`)];
  const named = row.mistakes.length ? row.mistakes.map(words) : row.possible.slice(0, 1).map((name) => `Possibly ${words(name).toLowerCase()}`);
  return row.reason ?? ([...named, ...left].join(", ") || (isFailing(row) ? "No name" : null));
}

const COLUMNS = [
  ["Student", (row) => row.name, (row) => [button("link", null, row.name), row.id !== row.name && [" ", el("span.quiet", row.id)]]],
  isTerm && ["Assignment", (row) => row.assignment],
  ["Outcome", (row) => STATUS[row.status] + qualifier(row), status],
  hasPoints ? ["Points", (row) => row.points && row.points[1] / (row.points[0] || 1), score]
    : ["Tests passed", (row) => (row.passed === null ? null : row.passed / row.tests), (row) => row.passed !== null && `${row.passed} of ${row.tests}`],
  hasPoints && ["Wins back", winsBack, (row) => winsBack(row) !== null && `+${number(winsBack(row))}`],
  hasPoints && !anonymous && ["Mark", markOf, (row) => live("span", () => markOf(row) !== null && number(markOf(row)))],
  ["Patch size", (row) => row.edits],
  ["First error", (row) => labelOf(row) || null],
  ["Mistakes", whatIsWrong],
].filter(Boolean);

function sorted(some) {
  const value = COLUMNS.find(([title]) => title === here.sort)?.[1];
  if (!value) return some;
  const order = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b)) * (here.descending ? -1 : 1);
  return some.map((row) => [value(row), row])
    .sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : order(a, b))).map(([, row]) => row);
}

function drawTable(limit = rowsShown) {
  const filter = resolve(FILTERS, here.only), found = sorted(search(filter?.rows ?? rowsOf(currentView()), here.search));
  COLUMNS.forEach(([title], n) => {
    $("#students thead tr").cells[n].ariaSort = here.sort !== title ? null : here.descending ? "descending" : "ascending";
  });
  fill($("#students tbody"), found.slice(0, limit).map((row) => set(el("tr", COLUMNS.map(([, value, cell = value]) => el("td", cell(row)))), {
    onclick: (event) => (event.target.closest("button") || getSelection().isCollapsed) && opensRow(row)(),
  })));
  const clear = () => (go({ only: null }), $("#students").focus());
  fill($("#filter"), filter && set(button("chip", clear, filter.name, " \u00d7"), { title: "Remove this filter" }));
  fill($("#count"), found.length > limit && `${number(limit)} of `, count(found.length, "submission"));
  $("#more").hidden = found.length <= limit;
}

function showMore() {
  const next = rowsShown;
  drawTable((rowsShown *= 4));
  $("#students tbody").rows[next].querySelector("button").focus();
}

const sortsBy = (title) => () => go({ sort: title, descending: here.sort === title && !here.descending }, { replace: true });
