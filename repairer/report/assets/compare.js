// The page of `repair compare`: the figures, then each program on which the batches differ.

const { names, figures, verdict, programs } = JSON.parse($("#data").textContent);
const PROGRAMS = 50;

// A program's patches are drawn when it is opened, as a class can differ on thousands.
function difference({ title, sides }) {
  const body = el("div.sides");
  const ontoggle = () => fill(body, sides.map(({ outcome, reason, lines }, n) =>
    el("div", el("p", el("b", names[n]), ` \u00b7 ${outcome}`), reason && el("p.note", reason), code(lines))));
  return set(el("details.gap", el("summary", title, el("span.quiet", ` \u00b7 ${sides.map(({ outcome }) => outcome).join(" | ")}`)), body), { ontoggle });
}

fill($("#figures"), grid("plain", ["", ...names], figures.map(([title, ...cells]) => [title.replace(/^ +/, "\u2003"), ...cells])));
fill($("#differences"), el("h2", verdict), firstFew(PROGRAMS, programs, (some) => some.map(difference), "program"));
