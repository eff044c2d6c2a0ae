// Where the reader is. It lives in the address, so that Back and reloading keep it.
// `only` and `open` name a filter and a detail with their arguments, and outlast a rerun of the batch.

const FILTERS = {}, DETAILS = {};
const START = { view: views[0].assignment, search: "", only: null, sort: null, descending: false, open: null };
let here = START;

function readAddress() {
  try {
    const given = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    return viewOf(given.view) && typeof given.search === "string" ? { ...START, ...given } : START;
  } catch {
    return START;
  }
}

function go(changes, { replace = false } = {}) {
  const next = { ...here, ...changes };
  arrive(next);
  try {
    history[replace ? "replaceState" : "pushState"](null, "", `#${encodeURIComponent(JSON.stringify(next))}`);
  } catch {
    // Safari limits how often the address may change, and a preview pane forbids it.
  }
}

// Null where the address names something that this batch no longer has.
const resolve = (table, named) => (Array.isArray(named) && Object.hasOwn(table, named[0]) && table[named[0]](...named.slice(1))) || null;
const currentView = () => viewOf(here.view);
const opens = (...open) => () => go({ open });
const opensRow = (row) => opens("submission", row.assignment, row.id);

const narrows = (...only) => () => {
  go({ only, search: "", open: null });
  $("#students").focus();
  $("#students").scrollIntoView();
};

const filterOf = (name, test) => ({ name, rows: rowsOf(currentView()).filter(test) });
