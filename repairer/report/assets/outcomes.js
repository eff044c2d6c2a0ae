// The class in figures: outcomes, first errors, points by question, and near misses.

const CHIPS = 18, QUESTIONS = 8;

set(FILTERS, {
  status: (key) => Object.hasOwn(STATUS, key) && filterOf(STATUS[key], (row) => row.status === key),
  wrong: () => filterOf("Full marks, yet wrong", isSecretlyWrong),
  partial: () => filterOf("Partial patch", (row) => row.partial !== null),
  doubtful: () => filterOf("Doubtful patch", (row) => row.confidence === "low"),
  error: (label) => filterOf(String(label), (row) => labelOf(row) === label),
  near: () => filterOf("One small edit", (row) => row.near),
  question: (n) => {
    const [name, points] = currentView().questions?.[n] ?? [];
    return name && filterOf(`Lost points on ${name}`, (row) => row.questions[n]?.[0] < points);
  },
});

function outcomes(view) {
  const some = rowsOf(view), having = (key) => some.filter((row) => row.status === key).length;
  const [wrong, partial, doubtful] = ["wrong", "partial", "doubtful"].map((kind) => FILTERS[kind]().rows.length);
  const bands = { already_correct: having("already_correct") - wrong, wrong, repaired: having("repaired"), not_repaired: having("not_repaired"), error: having("error") };
  return [
    el("div.figures", Object.keys(STATUS).map((key) => button(key, narrows("status", key), el("b", number(having(key))), STATUS[key]))),
    el("div.stack", Object.entries(bands).map(([key, n]) => n > 0 && styled(el(`i.${key}`), "flex-grow", n))),
    el("p.quiet", `Of ${count(some.length, "submission")}, ${percent(having("already_correct"), some.length)} pass every test now,`
      + ` and ${percent(having("already_correct") + having("repaired"), some.length)} once patched.`),
    el("div.chips", wrong > 0 && button("chip", narrows("wrong"), el("span.status.wrong", `${number(wrong)} correct, yet wrong on other inputs`)),
      partial > 0 && button("chip", narrows("partial"), `${number(partial)} with a partial patch`),
      doubtful > 0 && button("chip", narrows("doubtful"), `${number(doubtful)} with a doubtful patch`)),
  ];
}

const bar = (onclick, label, share, figure) => button("bar", onclick, el("span", label), styled(el("i"), "width", `${100 * share}%`), el("b", figure));

function errors(view) {
  const found = tally(rowsOf(view), (row) => (row.label ? [labelOf(row)] : []));
  if (!found.length) return el("p.quiet", "No errors.");
  return found.map(([label, some]) => bar(narrows("error", label), label, some.length / found[0][1].length, number(some.length)));
}

function questions(view) {
  const judged = rowsOf(view).filter((row) => row.questions.length === view.questions.length);
  const lines = view.questions.map(([name, points], n) => {
    const mean = (side) => number(sum(judged.map((row) => row.questions[n][side])) / judged.length);
    const lost = judged.filter((row) => row.questions[n][0] < points).length;
    return [lost, [name, number(points), mean(0), mean(1), lost > 0 && button("link", narrows("question", n), count(lost, "student"))]];
  }).sort((a, b) => b[0] - a[0]).map(([, line]) => line);
  return firstFew(QUESTIONS, lines, (some) => grid("plain", ["Question", "Points", "Mean now", "Mean once patched", "Lost points"], some), "question");
}

function nearMisses(view) {
  const near = rowsOf(view).filter((row) => row.near).sort((a, b) => winsBack(b) - winsBack(a) || a.edits - b.edits);
  if (!near.length) return el("p.quiet", "Nobody is surely within three tokens of passing.");
  const gain = (row) => (row.points ? `${number(row.points[1])} \u2192 ${number(row.points[2])}` : `${row.passed}/${row.tests}`);
  return [
    el("p.quiet", `${count(near.length, "submission")} would pass with at most three tokens changed. ${near[0].points ? "Points now, and once patched:" : "Tests passed now:"}`),
    el("div.chips", near.slice(0, CHIPS).map((row) => button("chip", opensRow(row), row.name,
      el("span.quiet", ` \u00b7 ${gain(row)}`, view.assignment === null && ` in ${row.assignment}`)))),
    near.length > CHIPS && button("link", narrows("near"), `Show all ${number(near.length)}`),
  ];
}
