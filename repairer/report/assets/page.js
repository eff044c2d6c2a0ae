"use strict";
// Text goes into the page only through `el`, as text nodes, and so can never become markup.

const { views, rows, meanings } = JSON.parse(document.getElementById("data").textContent);
const STATUS = { already_correct: "Correct", repaired: "Repaired", not_repaired: "Not repaired", error: "Not judged" };
const LABELS = { logic: "Wrong result", eof: "End of input", tab: "Tabs and spaces", other: "Other crash" };
const PAGE = 50, CARDS = 6, CHIPS = 18, PEOPLE = 15;
const state = { view: null, rows: [], filter: null, sort: null, descending: false, limit: PAGE };

const $ = (selector) => document.querySelector(selector);
const number = (n) => n.toLocaleString("en");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const percent = (part, whole) => (part && part < whole / 200 ? "<1%" : `${Math.round((100 * part) / whole)}%`);
const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
const labelOf = (row) => (row.label ? LABELS[row.label] ?? words(row.label) : "");
const known = (names) => names.filter((name) => name !== "unknown");
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });

function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(3).filter((child) => child || child === 0));
  return node;
}

const button = (kind, onclick, ...children) => Object.assign(el(`button.${kind}`, children), { onclick });
const styled = (node, property, value) => (node.style.setProperty(property, value), node);
const prose = (text) => text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? el("code", part) : part));
const status = (row) => el(`span.status.${row.status}`, STATUS[row.status]);

function groups(items, keysOf) {
  const found = new Map();
  for (const item of items)
    for (const key of keysOf(item)) (found.get(key) ?? found.set(key, []).get(key)).push(item);
  return [...found].sort((a, b) => b[1].length - a[1].length);
}

// One submission

function code(lines, context = Infinity) {
  const changed = (line) => line[0] === "-" || line[0] === "+";
  const near = (n) => lines.slice(Math.max(0, n - context), n + context + 1).some(changed);
  const kept = lines.map((line, n) => (context === Infinity || near(n) ? line : null));
  const shown = kept.flatMap((line, n) => (line ? [line] : kept[n - 1] ? [["~", "", []]] : []));
  if (!kept.at(-1)) shown.pop();
  return el("div.code", shown.map(([sign, place, pieces]) =>
    el({ "-": "div.gone", "+": "div.added" }[sign] ?? "div", el("span", place), el("span", sign === "~" ? "\u22ee" : sign),
      el("span", pieces.map((piece, n) => (n % 2 ? el("mark", piece) : piece))))));
}

const example = ({ input, expected, actual }) =>
  el("dl", Object.entries({ Input: input, Expected: expected, Got: actual }).map(([term, text]) =>
    [el("dt", term), el("dd", text.replace(/\n$/, ""))]));

function open(row, title = row.name) {
  const place = title === row.name ? [row.assignment, row.id, row.path] : [row.assignment];
  const facts = [row.passed !== null && `passes ${row.passed} of ${count(row.tests, "test")}`,
    row.edits !== null && `${count(row.edits, "token edit")} to pass them all`];
  fill($("#detail"), el("div",
    el("header", el("div", el("h2", title), el("p.quiet", place.filter(Boolean).join(" \u00b7 "))),
      button("chip", () => $("#detail").close(), "Close")),
    el("p", status(row), facts.filter(Boolean).map((fact) => ` \u00b7 ${fact}`)),
    row.message && el("p", el("b", `${labelOf(row)}${row.line ? `, line ${row.line}` : ""}. `), prose(row.message)),
    row.notes.map((note) => el("p.note", note)),
    row.lines.length > 0 && code(row.lines),
    row.counterexample && el("div.note", "It passes the tests, yet disagrees with the reference:", example(row.counterexample)),
    known(row.mistakes).length > 0 && el("div", el("h3", "Mistakes"), el("ol", known(row.mistakes).map((name) => el("li", meanings[name])))),
    row.hints.length > 0 && el("div", el("h3", "Hints"), el("ol", row.hints.map((hint) => el("li", prose(hint))))),
  )).showModal();
}

// The class

function outcomes() {
  const parts = Object.keys(STATUS).map((key) => [key, state.rows.filter((row) => row.status === key)]);
  const [[, correct], [, repaired]] = parts, total = state.rows.length;
  return [
    el("div.figures", parts.map(([key, some]) => button(key, () => narrow(STATUS[key], some), el("b", number(some.length)), STATUS[key]))),
    el("div.stack", parts.map(([key, some]) => some.length > 0 && styled(el(`i.${key}`), "flex-grow", some.length))),
    el("p.quiet", `Of ${count(total, "submission")}, ${percent(correct.length, total)} pass every test now,`
      + ` and ${percent(correct.length + repaired.length, total)} once patched.`),
  ];
}

function errors() {
  const found = groups(state.rows, (row) => (row.label ? [labelOf(row)] : []));
  if (!found.length) return el("p.quiet", "No errors.");
  return found.map(([label, some]) => button("bar", () => narrow(label, some), el("span", label),
    styled(el("i"), "width", `${(100 * some.length) / found[0][1].length}%`), el("b", number(some.length))));
}

function mistakes(limit = CARDS) {
  const all = state.view.mistakes, failing = state.rows.filter((row) => row.label).length;
  if (!all.length) return el("p.quiet", "No mistake could be named or grouped.");
  const cards = all.slice(0, limit).map(({ name, concept, rows: members, example: index }) => {
    const title = name === "unknown" ? "The same change mends each of these" : meanings[name], row = rows[index];
    const share = `${percent(members.length, failing)} of failing programs`;
    return el("article.card",
      el("div.lead", el("b", number(members.length)), el("div", el("h3", title),
        el("p.quiet", name === "unknown" ? share : `${words(concept)} \u00b7 ${share}`))),
      code(row.lines, row.edits === null ? Infinity : 2),
      el("p.links", button("link", () => open(row, title), "Whole example"),
        button("link", () => narrow(title, members.map((n) => rows[n])), "Who made it")));
  });
  return [el("div.pair", cards),
    all.length > limit && button("link", () => fill($("#mistakes > div"), mistakes(Infinity)), `Show all ${all.length} mistakes`)];
}

function nearMisses() {
  const near = state.rows.filter((row) => row.near).sort((a, b) => a.edits - b.edits || a.passed / a.tests - b.passed / b.tests);
  if (!near.length) return el("p.quiet", "Nobody is within three tokens of passing.");
  return [
    el("p.quiet", `${count(near.length, "submission")} would pass with at most three tokens changed. Tests passed now:`),
    el("div.chips", near.slice(0, CHIPS).map((row) => button("chip", () => open(row), row.name,
      el("span.quiet", ` \u00b7 ${row.passed}/${row.tests}`, state.view.assignment === null && ` in ${row.assignment}`)))),
    near.length > CHIPS && button("link", () => narrow("One small edit", near), `Show all ${number(near.length)}`),
  ];
}

function gaps() {
  const { gaps: found, set_aside: aside, assignment } = state.view;
  return [
    el("p.quiet", found.length ? "Wrong programs passed every test. These inputs would catch them."
      : "None found. They can be found only with a reference or several correct programs."),
    found.map((gap) => el("div.gap", example(gap), el("p.quiet", assignment === null && `${gap.assignment} \u00b7 `,
      gap.passing.length > 0
        ? button("link", () => narrow("Full marks, yet wrong", gap.passing.map((n) => rows[n])), `Catches ${count(gap.passing.length, "submission")} with full marks`)
        : `Catches a wrong patch for ${count(gap.patches, "submission")}`))),
    aside.length > 0 && el("p.gap", `Set aside, since the reference does not always pass them: ${aside.join(", ")}`),
  ];
}

function heatTable(heading, lines, describe) {
  const concepts = groups(rows, (row) => known(row.concepts)).map(([concept]) => concept);
  const cells = lines.map(([, some]) => concepts.map((concept) => some.filter((row) => row.concepts.includes(concept))));
  const most = cells.reduce((top, line, n) => Math.max(top, ...line.map((hit) => hit.length / lines[n][1].length)), 0);
  return el("div.wide", el("table.heat", el("thead", el("tr", el("th", heading), concepts.map((concept) => el("th", words(concept))))),
    el("tbody", lines.map(([name, some], n) => el("tr", el("th", name), cells[n].map((hit, column) =>
      el("td", hit.length > 0 && styled(button("cell", () => narrow(`${name}: ${concepts[column]}`, hit), describe(hit, some)),
        "--heat", 0.06 + (0.54 * hit.length) / some.length / most))))))));
}

function conceptsByAssignment() {
  const lines = views.slice(1).map(({ assignment }) => [assignment, rows.filter((row) => row.assignment === assignment)]);
  return [el("p.quiet", "The share of submissions with a mistake in each concept."),
    heatTable("Assignment", lines, (hit, some) => percent(hit.length, some.length))];
}

function conceptsByStudent(limit = PEOPLE) {
  const load = (some) => some.reduce((sum, row) => sum + known(row.concepts).length, 0);
  const lines = groups(rows, (row) => [row.person]).map(([, some]) => [some[0].name, some])
    .filter(([, some]) => load(some)).sort((a, b) => load(b[1]) - load(a[1]));
  return [el("p.quiet", "In how many assignments each concept went wrong. Those with the most come first."),
    heatTable("Student", lines.slice(0, limit), (hit) => hit.length),
    lines.length > limit && button("link", () => fill($("#people > div"), conceptsByStudent(limit * 4)), "Show more")];
}

// The table. Each column has a title, a value to sort by, and a cell if that differs from the value.

const COLUMNS = [
  ["Student", (row) => row.name, (row) => [button("link", null, row.name), " ", el("span.quiet", row.id)]],
  ...(views.length > 1 ? [["Assignment", (row) => row.assignment]] : []),
  ["Outcome", (row) => STATUS[row.status], status],
  ["Tests passed", (row) => (row.passed === null ? null : row.passed / row.tests), (row) => row.passed !== null && `${row.passed} of ${row.tests}`],
  ["Patch size", (row) => row.edits],
  ["First error", (row) => labelOf(row) || null],
  ["Mistakes", (row) => known(row.mistakes).map(words).join(", ") || null],
];

function matching() {
  const terms = folded($("#search").value).split(/\s+/);
  const text = (row) => (row.text ??= folded(
    [row.name, row.id, row.path, row.assignment, STATUS[row.status], labelOf(row), ...row.mistakes.map(words), ...row.concepts].join(" ")));
  const found = (state.filter?.rows ?? state.rows).filter((row) => terms.every((term) => text(row).includes(term)));
  if (!state.sort) return found;
  const order = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b)) * (state.descending ? -1 : 1);
  return found.map((row) => [state.sort(row), row])
    .sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : order(a, b))).map(([, row]) => row);
}

function drawTable(limit = PAGE) {
  const found = matching();
  state.limit = limit;
  COLUMNS.forEach(([, value], n) => {
    $("#students thead tr").cells[n].ariaSort = state.sort !== value ? null : state.descending ? "descending" : "ascending";
  });
  fill($("#students tbody"), found.slice(0, limit).map((row) =>
    Object.assign(el("tr", COLUMNS.map(([, value, cell = value]) => el("td", cell(row)))), { onclick: () => open(row) })));
  fill($("#filter"), state.filter && button("chip", () => narrow(null), `${state.filter.name} \u00d7`));
  fill($("#count"), found.length > limit && `${number(limit)} of `, count(found.length, "submission"));
  $("#more").hidden = found.length <= limit;
}

function sortBy(value) {
  Object.assign(state, { sort: value, descending: state.sort === value && !state.descending });
  drawTable();
}

function narrow(name, some) {
  state.filter = name && { name, rows: some };
  $("#search").value = "";
  drawTable();
  $("#students").scrollIntoView();
}

function show(view) {
  const name = view.assignment, isTerm = name === null;
  Object.assign(state, { view, filter: null, rows: rows.filter((row) => isTerm || row.assignment === name) });
  document.title = `${fill($("#title"), name ?? "The whole term").textContent} \u00b7 Class report`;
  [...$("#views").children].forEach((tab, n) => (tab.ariaPressed = views[n] === view));
  const parts = { outcomes, errors, mistakes, near: nearMisses, gaps,
    concepts: isTerm && conceptsByAssignment, people: isTerm && conceptsByStudent };
  for (const [id, draw] of Object.entries(parts)) {
    $(`#${id}`).hidden = !draw;
    fill($(`#${id} > div`), draw && draw());
  }
  drawTable();
}

fill($("#views"), views.length > 1 && views.map((view) => button("chip", () => show(view), view.assignment ?? "Term")));
fill($("#students thead"), el("tr", COLUMNS.map(([title, value]) => el("th", button("sort", () => sortBy(value), title)))));
$("#search").oninput = () => drawTable();
$("#more").onclick = () => drawTable(state.limit * 4);
$("#detail").onclick = (event) => event.target === $("#detail") && $("#detail").close();
show(views[0]);
