// The page's data, and all that a person has done on it. That survives a reload, and Back.
const data = JSON.parse(byId("data").textContent);
const { words, texts, slider } = data;
const items = data.items.map(([sides, value, tags, flips, note, place]) => ({
  sides, value, tags, flips, note, place,
}));
const DECISIONS_FILE = "likewise-decisions.jsonl", EXAMPLES_FILE = "likewise-examples.jsonl";
const storeKey = `likewise-${byId("data").dataset.key}`;
const fresh = { step: slider?.chosen, search: "", filter: "", order: "0", log: [], corrected: {} };
const state = { ...fresh, ...stored() };
const painters = [];

function stored() {
  try {
    return JSON.parse(localStorage.getItem(storeKey));
  } catch {
    return {};
  }
}

function update(changes) {
  Object.assign(state, changes);
  try {
    localStorage.setItem(storeKey, JSON.stringify(state));
  } catch {
    byId("found").dataset.unsaved = " This browser will not keep your progress: download it.";
  }
  for (const paint of painters) paint();
  const parts = [words.command];
  if (slider) parts.push(`--min-score ${slider.steps[state.step]}`);
  if (data.decisions && decisionRows().length) parts.push(`--decisions ${DECISIONS_FILE}`);
  if (Object.keys(state.corrected).length) parts.push(examplesFile());
  byId("command").textContent = parts.join(" ");
}

// A second round must not take the name of the first one's file.
function examplesFile() {
  const round = words.command.split("likewise-examples").length;
  return round > 1 ? EXAMPLES_FILE.replace(".", `-${round}.`) : EXAMPLES_FILE;
}

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function download(name, rows) {
  const lines = new Blob(rows.map((row) => `${JSON.stringify(row)}\n`));
  make("a", { href: URL.createObjectURL(lines), download: name }).click();
}

const counted = (count) => count.toLocaleString("en");
const textOf = (side) => texts[side[2]];

addEventListener("pageshow", (event) => event.persisted && update(stored() ?? {}));
addEventListener("storage", (event) => event.key === storeKey && update(stored() ?? {}));
