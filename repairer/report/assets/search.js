// Which rows a search finds. It goes by whole fields, then by the starts of words, and never by loose substrings.

const PLAIN = { "\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u00f0": "d", "\u00fe": "th", "\u00e6": "ae", "\u0153": "oe", "\u00df": "ss", "\u0131": "i" };
const OUTCOME = /(?:^| )(not rep(?:aired|aire|air|ai|a)?|not jud(?:ged|ge|g)?|already correct|repaired|correct)(?= |$)/;
const SHORTEST_ID = 4; // digits; a shorter number must match whole

const folded = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[^\0-\x7f]/g, (c) => PLAIN[c] ?? c)
  .replace(/[^\p{L}\p{N}<>=!+*/%]+/gu, " ").replace(/[<>=!+*/%]+/g, " $& ").trim().replace(/ +/g, " ");
const foldedOnce = ((seen) => (text) => seen.get(text) ?? seen.set(text, folded(text)).get(text))(new Map());

function indexed(row) {
  if (!row.index) {
    const fields = [row.name, row.id, row.path, row.assignment, qualifier(row), row.reason, row.label, labelOf(row), ...row.notes,
      ...row.mistakes, ...row.mistakes.map(meaningOf), ...row.concepts, ...row.fixes.map(([group]) => groups[group].key)];
    const exact = fields.filter(Boolean).map(foldedOnce);
    row.index = { exact, name: exact[0], text: ` ${exact.join(" ")} ` };
  }
  return row.index;
}

function hasTerm(row, term) {
  const { name, text } = indexed(row);
  if (/^\d+$/.test(term) && term.length < SHORTEST_ID) return text.includes(` ${term} `);
  // Canvas runs a name together, and some scripts have no spaces.
  const withinName = !name.includes(" ") && (term.length > 2 || /[^\0-\x7f]/.test(term));
  return text.includes(` ${term}`) || (withinName && name.includes(term));
}

function search(some, typed) {
  const query = folded(typed), outcome = query.match(OUTCOME)?.[1];
  if (!query) return some;
  const whole = query === outcome ? [] : some.filter((row) => indexed(row).exact.includes(query));
  if (whole.length) return whole;
  if (outcome) {
    const hasOutcome = (row) => [row.status, STATUS[row.status]].some((name) => foldedOnce(name).startsWith(outcome));
    return search(some.filter(hasOutcome), query.replace(OUTCOME, ""));
  }
  const terms = query.split(" ");
  return some.filter((row) => terms.every((term) => hasTerm(row, term)));
}
