// A card for each named mistake, with the fixes that mend it, and for each shared fix that has no name.

const CARDS = 6, FIXES = 3;

const isUnnamed = (row) => isFailing(row) && (!row.mistakes.length || row.fixes.some(([, mistakes]) => !mistakes.length));

set(FILTERS, {
  mistake: (name) => findCard(name) && { name: meaningOf(name), rows: rowsAt(findCard(name).rows) },
  fix: (assignment, key) => ((group) => group && { name: prose(groupTitle(group)), rows: rowsAt(group.rows) })(findGroup(assignment, key)),
  unnamed: () => filterOf("With a mistake that has no name", isUnnamed),
});

const fixList = (some) => el("ul.fixes", some.map(({ assignment, key, rows: members }) => el("li", el("b", number(members.length)),
  el("span", prose(key), here.view === null && el("span.quiet", ` \u00b7 ${assignment}`)),
  button("link", opens("fix", assignment, key), writeLabel({ assignment, fix: key })))));

function card({ name, concept, rows: members, groups: indexes, example }, failing) {
  const fixes = indexes.map((n) => groups[n]), [{ assignment, key }] = fixes, named = name !== "unknown";
  const target = named ? ["mistake", name] : ["fix", assignment, key];
  // With one fix under the name, the note goes on that fix, and a later program with another does not get it.
  const onFix = !named || (fixes.length === 1 && fixes[0].rows.length === members.length && isBlank(notes.get(noteKey({ assignment: here.view ?? "", mistake: name }))));
  const kind = named ? words(concept) : dotted(fixes[0].patched && "The same fix, with no name", here.view === null && assignment, doubtNote(members));
  return el("article.card",
    el("div.lead", el("b", number(members.length)), el("div", el("h3", named ? meaningOf(name) : prose(groupTitle(fixes[0]))),
      el("p.quiet", dotted(kind, `${percent(members.length, failing)} of failing programs`)))),
    code(example.lines),
    named && (onFix ? el("p.quiet", "Fix: ", prose(key)) : firstFew(FIXES, fixes, fixList, "group")),
    el("p.links",
      onFix ? button("link", opens("fix", assignment, key), writeLabel({ assignment, fix: key }))
        : button("link", opens(...target), writeLabel({ assignment: here.view ?? "", mistake: name }), !anonymous && " for all"),
      button("link", narrows(...target), "Who made it")));
}

function mistakes(view) {
  const failing = rowsOf(view).filter(isFailing), unnamed = failing.filter(isUnnamed).length;
  return [
    view.cards.length ? firstFew(CARDS, view.cards, (some) => el("div.pair", some.map((one) => card(one, failing.length))), "mistake")
      : el("p.quiet", failing.length ? "No mistake could be named or grouped." : "No program fails."),
    unnamed > 0 && el("p.unnamed", button("link", narrows("unnamed"), `${number(unnamed)} of ${count(failing.length, "failing program")}`),
      ` ${unnamed === 1 ? "has" : "have"} a mistake that we could not name for sure.`),
  ];
}
