// Draws what the address names, and listens.

function drawOverview() {
  const view = currentView(), whole = view.assignment === null;
  document.title = `${fill($("#title"), view.assignment ?? "The whole term").textContent} \u00b7 Class report`;
  [...$("#views").children].forEach((tab, n) => (tab.ariaPressed = views[n] === view));
  const parts = { outcomes, errors, mistakes, near: nearMisses, gaps, questions: view.questions?.length > 1 && questions,
    reteach: whole && reteach, concepts: whole && conceptsByAssignment, people: whole && conceptsByStudent };
  for (const [id, draw] of Object.entries(parts)) {
    $(`#${id}`).hidden = !draw;
    fill($(`#${id} > div`), draw && draw(view));
  }
}

// Only what has changed is drawn again, so the focus stays where it is.
function arrive(next, last = here) {
  const changed = (...keys) => keys.some((key) => JSON.stringify(last[key]) !== JSON.stringify(next[key]));
  here = next;
  if ($("#search").value !== here.search) $("#search").value = here.search;
  $("#overview").hidden = here.search.trim() !== ""; // so that what is found lies just below the box
  if (changed("view")) drawOverview();
  if (changed("view", "search", "only", "sort", "descending")) drawTable((rowsShown = PAGE));
  if (changed("open")) drawDetail();
}

function drawAll(everything) {
  drawTable(everything ? Infinity : rowsShown);
  for (const list of document.querySelectorAll("main .few")) list.draw(everything ? Infinity : undefined);
}

if (!anonymous) restoreDrafts(), drawSaving();
$("#caution").hidden = !anonymous;
fill($("#views"), isTerm && views.map(({ assignment }) => button("chip", () => go({ view: assignment, only: null }), assignment ?? "Term")));
fill($("#students thead"), el("tr", COLUMNS.map(([title]) => el("th", button("sort", sortsBy(title), title)))));
$("#search").oninput = ({ target }) => go({ search: target.value }, { replace: here.search !== "" });
$("#more").onclick = showMore;
$("#detail").oncancel = (event) => (event.preventDefault(), go({ open: null }));
$("#detail").onclose = () => !$("#detail").open && resolve(DETAILS, here.open) && go({ open: null });
// A selection that is dragged out of the dialog also ends in a click on it, so it is the press that counts.
$("#detail").onpointerdown = ({ target, clientX: x, clientY: y }) => {
  const box = $("#detail").getBoundingClientRect();
  target.pressedOutside = x < box.left || x > box.right || y < box.top || y > box.bottom;
};
$("#detail").onclick = ({ target }) => {
  if (target === $("#detail") && target.pressedOutside) go({ open: null });
  $("#detail").pressedOutside = false;
};
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input, textarea, dialog")) event.preventDefault(), $("#search").focus();
});
addEventListener("popstate", () => arrive(readAddress()));
addEventListener("beforeprint", () => drawAll(true));
addEventListener("afterprint", () => drawAll(false));
arrive(readAddress(), {});
