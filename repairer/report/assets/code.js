// Programs, patches and inputs.

function codeLine([sign, place, pieces]) {
  if (sign === "@") return el("p.file", pieces);
  return el({ "-": "div.gone", "+": "div.added" }[sign] ?? "div", el("span", place), el("span", sign === "~" ? "\u22ee" : sign),
    el("span", pieces.map((piece, n) => (n % 2 ? el("mark", piece) : piece))));
}

const code = (lines) => lines.length > 0 && el("div.code", lines.map(codeLine));

const example = ({ input, expected, actual }) =>
  el("dl", Object.entries({ Input: input, Expected: expected, Got: actual }).map(([term, text]) =>
    [el("dt", term), el("dd", text.replace(/\n$/, ""))]));

const ladder = ({ question, hints }) => el("div", question && el("p.quiet", "On ", el("code", question)), el("ol", hints.map((hint) => el("li", prose(hint)))));
