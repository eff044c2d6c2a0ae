// Building elements. Text goes into the page only through `el`, as text nodes, and so can never become markup.

const $ = (selector) => document.querySelector(selector);
const number = (n) => n.toLocaleString("en", { maximumFractionDigits: 2 });
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const percent = (part, whole) => (part && part < whole / 200 ? "<1%" : `${Math.round((100 * part) / whole)}%`);
const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
const dotted = (...parts) => parts.filter(Boolean).join(" \u00b7 ");
const sum = (values) => values.reduce((total, value) => total + value, 0);

function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  return fill(node, children);
}

function fill(node, ...children) {
  const content = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) content.append(child);
  node.replaceChildren(content);
  return node;
}

const set = Object.assign;
const button = (kind, onclick, ...children) => set(el(`button.${kind}`, children), { onclick, type: "button" });
const styled = (node, property, value) => (node.style.setProperty(property, value), node);
const prose = (text) => text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? el("code", part) : part));

// The first column names each line, and stays in view when the rest scrolls.
const grid = (kind, headings, lines) => set(el("div.wide", el(`table.${kind}`,
  el("thead", el("tr", headings.map((heading) => el("th", heading)))),
  el("tbody", lines.map(([name, ...cells]) => el("tr", el("th", name), cells.map((cell) => el("td", cell))))))), { tabIndex: -1 });

// The first few of a long list. Printing draws them all.
function firstFew(limit, items, draw, noun) {
  const node = el("div.few");
  node.draw = (most = limit) => fill(node, draw(items.slice(0, most)), items.length > most && button("link", () => {
    limit = Infinity;
    node.draw();
    set(node, { tabIndex: -1 }).focus({ preventScroll: true });
  }, `Show all ${count(items.length, noun)}`));
  return node.draw();
}
