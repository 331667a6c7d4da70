// The page's data, unpacked, and how the page is painted from it.
const data = JSON.parse(byId("data").textContent);
const { words, texts, slider } = data;

function unpackSide([caption, row, text, score, stretches, detail, pool]) {
  return { caption: texts[caption], row, text: texts[text], score, stretches, detail: texts[detail], pool };
}

function unpackEvidence([column, left, right, remark, weight]) {
  return { column: texts[column], left: texts[left], right: texts[right], remark: texts[remark], weight };
}

const choices = data.choices.map(unpackSide);
const items = data.items.map(([sides, value, tags, flips, note, place, listed, evidence, group, isFixed, tagsByStep], id) => ({
  id, value, flips, place, listed, group, isFixed,
  sides: sides.map(unpackSide),
  tags: tags.map((tag) => texts[tag]),
  tagsByStep: tagsByStep.map(([tag, flips]) => ({ name: texts[tag], flips })),
  note: texts[note],
  evidence: evidence.map(unpackEvidence),
}));

// Storage is by folder and title, so that the page of the next run finds this one's decisions.
const place = `likewise ${new URL(".", location.href).pathname} ${words.title}`;
let canStore = true;

function load(name) {
  try {
    return JSON.parse(localStorage.getItem(`${place} ${name}`));
  } catch {
    return null;
  }
}

function store(name, value) {
  try {
    localStorage.setItem(`${place} ${name}`, JSON.stringify(value));
  } catch {
    canStore = false;
  }
}

// What is in view. It survives a reload, but belongs to this page alone.
const view = { page: byId("data").dataset.key, step: slider?.chosen, search: "", filter: "", order: "", skipped: [] };
if (load("view")?.page === view.page) Object.assign(view, load("view"));

const isOn = (flips, step) => flips.filter((flip) => flip <= step).length % 2 === 1;
const passes = (item, step = view.step) => isOn(item.flips ?? [], step);
const isListed = (item) => !item.listed || isOn(item.listed, view.step);

// Each part of the page adds a painter. Controls are made anew, and found again by `data-focus`.
const painters = [];

function paint() {
  const focused = document.activeElement.dataset.focus, around = document.activeElement.closest("[data-home]");
  for (const painter of painters) painter();
  if (focused && document.activeElement === document.body) {
    (document.querySelector(`[data-focus="${CSS.escape(focused)}"]`) ?? around)?.focus({ preventScroll: true });
  }
}

function update(changes) {
  store("view", Object.assign(view, changes));
  paint();
}

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(name, label, onclick, properties = {}) {
  const element = make("button", { onclick, ...properties }, label);
  element.dataset.focus = name;
  return element;
}

// The second click of a double click would land on the next pair, or take the first one back.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.stopPropagation(), true);

const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const faint = (...children) => make("span", { className: "faint" }, ...children);
const tag = (text, kind = "") => make("span", { className: `tag ${kind}`, title: words.kinds[text] ?? "" }, text);

// A job's own script fills these in: how an item is decided, and how a decision reads and is saved.
const job = {
  heading: (item) => job.tagsOf(item).map((each) => tag(each)),
  buttons: (item, side) => [],
  ending: (item) => [],
  tagsOf: (item) => [...item.tags, ...item.tagsByStep.filter(({ flips }) => isOn(flips, view.step)).map(({ name }) => name)],
  fileRows: () => [...decisions.values()].map((row) => ({ ...row, version: data.version })),
  fileName: "likewise-decisions",
  needsFile: () => pendingKeys().length > 0 && decisions.size > 0,
};
