// The instructor's notes: which apply to a row, their drafts in this browser, and the file that holds them.
// The rules are those of feedback/saved.py, which has the last word.

const DRAFTS = `repairer drafts ${location.pathname}`;
const noteKey = (note) => JSON.stringify([note.assignment, note.fix ?? "", note.mistake ?? "", note.id ?? ""]);
const amountOf = (note) => note?.credit ?? note?.mark ?? null;
const isBlank = (note) => !note || (!note.text.trim() && note.hints && amountOf(note) === null);
const gist = (note) => (isBlank(note) ? "" : JSON.stringify([note.text, note.hints, amountOf(note), note.program]));
const published = new Map([...feedback.groups, ...feedback.students].map((note) => [noteKey(note), note]));
const notes = new Map(published);
const unsaved = () => [...notes].filter(([key, note]) => gist(note) !== gist(published.get(key)));

// A draft lasts until the file's own note changes, by taking it in or by an edit.
function restoreDrafts() {
  try {
    for (const [key, note, base] of JSON.parse(localStorage.getItem(DRAFTS)) ?? [])
      if (base === gist(published.get(key))) notes.set(key, note);
  } catch {
    // With no storage there are no drafts.
  }
  storeDrafts();
}

function storeDrafts() {
  try {
    localStorage.setItem(DRAFTS, JSON.stringify(unsaved().map(([key, note]) => [key, note, gist(published.get(key))])));
    window.onbeforeunload = null;
  } catch {
    window.onbeforeunload = (event) => (unsaved().length ? event.preventDefault() : undefined);
  }
}

function writeNote(note) {
  notes.set(noteKey(note), note);
  storeDrafts();
  for (const node of document.querySelectorAll(".live")) node.draw();
}

// An element that is drawn again whenever a note changes.
function live(spec, content) {
  const node = el(`${spec}.live`);
  node.draw = () => fill(node, content());
  return node.draw();
}

const notesOn = (assignment, about) => [assignment, ""].map((scope) => notes.get(noteKey({ ...about, assignment: scope }))).filter((note) => !isBlank(note));

function chosenFor(row) {
  const byFix = row.fixes.map(([group, mistakes]) =>
    [{ fix: groups[group].key }, ...mistakes.map((mistake) => ({ mistake }))].flatMap((about) => notesOn(row.assignment, about)));
  const [personal] = notesOn(row.assignment, { id: row.id });
  const own = personal && ["", row.digest].includes(personal.program) ? personal : null;
  const held = byFix.map((some) => some.some((note) => !note.hints));
  const credits = byFix.filter((_, n) => groups[row.fixes[n][0]].patched).map((some) => some.find((note) => note.credit !== null)?.credit ?? 0);
  return {
    stale: own ? null : personal,
    texts: [...new Set([own, ...byFix.flat()].map((note) => note?.text.trim()).filter(Boolean))],
    ladders: row.ladders.filter(({ fixes }) => own?.hints !== false && (!held.includes(true) || fixes.some((n) => !held[n]))),
    mark: own?.mark ?? (row.points && row.points[1] + ((row.points[2] - row.points[1]) * sum(credits)) / (100 * credits.length || 1)),
  };
}

function tomlValue(value) {
  if (typeof value !== "string") return String(value);
  const escaped = (text) => JSON.stringify(text.replace(/\p{Cs}/gu, "\ufffd")).slice(1, -1).replaceAll("\x7f", "\\u007f");
  return value.includes("\n") ? `"""\n${value.split("\n").map(escaped).join("\n")}"""` : `"${escaped(value)}"`;
}

function feedbackFile() {
  const tables = [...notes.values()].filter((note) => !isBlank(note)).map((note) => [`[[${"id" in note ? "student" : "group"}]]`,
    ...Object.entries(note).filter(([, value]) => !["", null, true].includes(value)).map(([key, value]) => `${key} = ${tomlValue(value)}`)].join("\n"));
  return ["# Feedback for `repair batch`, `repair export` and `repair hook`.\nformat_version = 1", ...tables.sort()].join("\n\n") + "\n";
}
