// A term: concepts by assignment and by student, what to teach again, and one student's weeks.

const PEOPLE = 15;
const LIKELY_KNOWN = 0.5; // below it, a student more likely lacks the concept than has it
const ENOUGH_EVIDENCE = 3; // submissions; with fewer, an estimate is mostly the class's prior

const people = new Map(tally(rows, (row) => [row.person]));
const opensStudent = ([first]) => button("link", opens("student", first.assignment, first.id), first.name);

// By concept: the latest estimate, and the number of submissions behind it.
function masteryOf(weeks) {
  if (!weeks.mastery) {
    weeks.mastery = new Map();
    for (const row of weeks)
      for (const [concept, [, estimate]] of Object.entries(row.mastery))
        weeks.mastery.set(concept, { estimate, evidence: (weeks.mastery.get(concept)?.evidence ?? 0) + 1 });
  }
  return weeks.mastery;
}

const isWeak = (weeks, concept) => masteryOf(weeks).get(concept)?.estimate < LIKELY_KNOWN;

set(FILTERS, {
  concept: (assignment, concept) => filterOf(`${assignment}: ${concept}`, (row) => row.assignment === assignment && row.concepts.includes(concept)),
  own: (person, concept) => people.has(person) && filterOf(`${people.get(person)[0].name}: ${concept}`, (row) => row.person === person && row.concepts.includes(concept)),
  weak: (concept) => filterOf(`Weak in ${concept}`, (row) => row.mastery[concept]?.[0] === 0 && isWeak(people.get(row.person), concept)),
});

// Each line is a name, its rows, and the filter that a cell leads to.
function heatTable(heading, lines, describe) {
  const concepts = tally(rows, (row) => row.concepts).map(([concept]) => concept);
  const hits = lines.map(([, some]) => concepts.map((concept) => some.filter((row) => row.concepts.includes(concept)).length));
  const most = hits.reduce((top, line, n) => Math.max(top, ...line.map((hit) => hit / lines[n][1].length)), 0);
  return grid("heat", [heading, ...concepts.map(words)], lines.map(([name, some, only], n) => [name, ...hits[n].map((hit, column) =>
    hit > 0 && styled(button("cell", narrows(...only, concepts[column]), describe(hit, some.length)), "--heat", 0.06 + (0.54 * hit) / some.length / most))]));
}

const conceptsByAssignment = () => [el("p.quiet", "The share of submissions with a mistake in each concept."),
  heatTable("Assignment", assignments.map((name) => [name, rowsOf(viewOf(name)), ["concept", name]]), percent)];

function conceptsByStudent() {
  const load = (weeks) => sum(weeks.map((row) => row.concepts.length));
  const lines = [...people.values()].filter(load).sort((a, b) => load(b) - load(a));
  return [el("p.quiet", "In how many assignments each concept went wrong. Those with the most come first."),
    firstFew(PEOPLE, lines, (some) => heatTable("Student", some.map((weeks) => [opensStudent(weeks), weeks, ["own", weeks[0].person]]), number), "student")];
}

function reteach() {
  const lines = tally(people.values(), (weeks) => masteryOf(weeks).keys()).map(([concept, seen]) => {
    const evidence = seen.map((weeks) => masteryOf(weeks).get(concept).evidence);
    return { concept, seen: seen.length, weak: seen.filter((weeks) => isWeak(weeks, concept)).length, evidence: sum(evidence) / seen.length };
  }).filter(({ weak }) => weak).sort((a, b) => b.weak - a.weak);
  if (!lines.length) return el("p.quiet", "No student seems to lack a concept, on what their programs show.");
  return [el("p.quiet", "Students who more likely lack a concept than have it, estimated by knowledge tracing."),
    grid("plain", ["Concept", "Likely lack it", "Evidence"], lines.map(({ concept, seen, weak, evidence }) => [words(concept),
      button("link", narrows("weak", concept), `${number(weak)} of ${count(seen, "student")}`),
      [`${evidence.toFixed(1)} submissions each`, evidence < ENOUGH_EVIDENCE && el("span.thin", "thin")]]))];
}

function weekLine(name, row) {
  if (!row) return [name, el("span.status.missing", "Not handed in"), "", ""];
  return [button("link", opensRow(row), name), status(row), score(row), row.reason ?? row.mistakes.map(words).join(", ")];
}

DETAILS.student = (assignment, id) => {
  const weeks = people.get(rows.find((row) => row.assignment === assignment && row.id === id)?.person);
  if (!weeks) return null;
  const handedIn = assignments.map((name) => weeks.find((row) => row.assignment === name));
  const concepts = [...masteryOf(weeks)].sort(([, a], [, b]) => a.estimate - b.estimate);
  const weak = concepts.filter(([concept]) => isWeak(weeks, concept)).map(([concept]) => concept);
  const sign = (seen) => (!seen ? "" : seen[0] ? set(el("span.right", "\u2713"), { title: "Right" }) : set(el("span.problem", "\u2717"), { title: "Wrong" }));
  return {
    title: weeks[0].name,
    subtitle: `Handed in ${weeks.length} of ${count(assignments.length, "assignment")}`,
    body: [
      grid("plain", ["Assignment", "Outcome", "Points", "Mistakes"], assignments.map((name, n) => weekLine(name, handedIn[n]))),
      weak.length > 0 && el("p.note", el("b", "To teach again: "), weak.join(", ")),
      concepts.length > 0 && el("div", el("h3", "Mastery"), grid("plain.mastery", ["Concept", "Likely known", "Evidence", ...assignments], concepts.map(([concept, { estimate, evidence }]) => [
        words(concept), [styled(el("i.meter"), "--share", `${100 * estimate}%`), `${Math.min(99, Math.round(100 * estimate))}%`],
        [count(evidence, "submission"), evidence < ENOUGH_EVIDENCE && el("span.thin", "thin")], ...handedIn.map((row) => sign(row?.mastery[concept]))]))),
    ],
  };
};
