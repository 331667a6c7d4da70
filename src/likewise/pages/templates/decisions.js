// The one model of what a person has decided, on any page. A decision is a row of the file that
// is downloaded, under a key that says what it is about. Null stands for no decision.
const earlier = new Map();  // The run's own.
let decisions;  // The same, with the changes. The latest comes last.

// For each key: its `row` now, the row that was last `saved`, and the run's when it was changed.
let changes = new Map(load("changes"));
let file = load("file");  // The name of the last download.
const undoable = [];

const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);
const isSaved = (change) => same(change.row, change.saved);

// Once a saved change has been through a run, the run's file has the say: it may have been edited.
function liveChanges() {
  return [...changes].filter(([key, change]) => !isSaved(change) || same(change.base, earlier.get(key)));
}

const unsavedKeys = () => liveChanges().filter(([, change]) => !isSaved(change)).map(([key]) => key);
const isPending = (key) => !same(decisions.get(key), earlier.get(key));
const pendingKeys = () => [...changes.keys()].filter(isPending);

painters.push(() => {
  decisions = new Map(earlier);
  for (const [key, { row }] of liveChanges()) {
    decisions.delete(key);
    if (row) decisions.set(key, row);
  }
});

function write(entries) {
  const live = new Map(liveChanges());
  for (const [key, row] of entries) {
    const base = earlier.get(key) ?? null;
    changes.delete(key);
    changes.set(key, { row, base, saved: live.has(key) ? live.get(key).saved : base });
  }
  store("changes", [...changes]);
  paint();
}

// Makes decisions, or takes them back. `entries` are keys with their rows, and are undone as one.
function decide(entries) {
  const before = entries.map(([key]) => [key, decisions.get(key) ?? null]);
  undoable.push(() => write(before));
  write(entries);
}

function markSaved(name) {
  for (const [key, { row }] of liveChanges()) changes.set(key, { row, saved: row, base: earlier.get(key) ?? null });
  store("changes", [...changes]);
  store("file", (file = name));
  paint();
}

// Another tab, or Back, may bring newer decisions.
function reload() {
  if (canStore) [changes, file] = [new Map(load("changes")), load("file")];
  paint();
}

addEventListener("pageshow", (event) => event.persisted && reload());
addEventListener("storage", (event) => event.key?.startsWith(place) && reload());
addEventListener("beforeunload", (event) => !canStore && unsavedKeys().length && event.preventDefault());
