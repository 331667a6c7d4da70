// The list of rows, with its search, filter and order.
const PAGE_ROWS = 40, SHOWN_CHARACTERS = 600, WORD = /([\p{L}\p{N}\p{M}]+)/u;
let limit = PAGE_ROWS, lowered;

const passes = (item, step = state.step) => item.flips.filter((flip) => flip <= step).length % 2 === 1;
const outcomeOf = (item) => (passes(item) ? words.passed : words.failed);

function unshared(text, other) {
  const theirs = new Set(other.toLowerCase().split(WORD));
  const mark = (part, at) => (at % 2 && !theirs.has(part.toLowerCase()) ? "unmatched" : "plain");
  return text.split(WORD).map((part, at) => [part, mark(part, at)]);
}

// A long text loses the middles of its unmarked stretches, until it is opened.
function showText(stretches, whole) {
  const isLong = !whole && stretches.reduce((sum, [text]) => sum + text.length, 0) > SHOWN_CHARACTERS;
  const element = make("div", { className: "text" });
  for (let [text, mark] of stretches) {
    if (isLong && element.textContent.length > SHOWN_CHARACTERS) break;
    if (isLong && text.length > 240) text = `${text.slice(0, 120)} […] ${text.slice(-120)}`;
    element.append(mark === "plain" ? text : make("mark", { className: mark }, text));
  }
  const onclick = () => element.replaceWith(showText(stretches, true));
  if (isLong) element.append(" […] ", make("button", { onclick }, "Show all"));
  return element;
}

function showSide(item, at, withButtons) {
  const [caption, row, , score, stretches] = item.sides[at], text = textOf(item.sides[at]);
  const other = item.sides[at ? 0 : 1];
  const title = `${texts[caption]} ${counted(row)}${score === null ? "" : ` · ${score.toFixed(2)}`}`;
  const buttons = at && withButtons && data.decisions ? decisionButtons(item, at) : [];
  return make(
    "div", { className: "side" },
    make("span", { className: "faint" }, title),
    showText(stretches ?? (other ? unshared(text, textOf(other)) : [[text, "plain"]])),
    make("span", { className: "row" }, ...buttons),
  );
}

function showItem(item, withButtons = true) {
  const tag = (text, more = "") => make("span", { className: `tag ${more}` }, text);
  const head = make("div", { className: "row" });
  if (item.value !== null) head.append(make("b", { className: "number" }, `${words.value} ${item.value.toFixed(2)}`));
  if (slider) head.append(tag(outcomeOf(item), passes(item) ? "passed" : ""));
  head.append(...(data.labels ? [labelChooser(item)] : item.tags.map((each) => tag(texts[each]))));
  const sides = item.sides.map((_, at) => showSide(item, at, withButtons));
  const note = make("div", { className: "faint text" }, texts[item.note]);
  return make("div", { className: "item" }, head, ...sides, note);
}

function chosenItems() {
  const wanted = state.search.toLowerCase().split(/\s+/).filter(Boolean);
  if (wanted.length) lowered ??= texts.map((text) => text.toLowerCase());
  const has = (item, word) => item.sides.some((side) => lowered[side[2]].includes(word) || `${side[1]}` === word);
  const fits = (item) =>
    !state.filter ||
    item.tags.some((tag) => texts[tag] === state.filter) ||
    (slider && outcomeOf(item) === state.filter);
  const found = items.filter((item) => fits(item) && wanted.every((word) => has(item, word)));
  return +state.order ? found.sort((a, b) => state.order * (a.value - b.value)) : found;
}

painters.push(() => {
  const found = chosenItems();
  byId("list").replaceChildren(...found.slice(0, limit).map((item) => showItem(item)));
  byId("found").textContent = `${counted(found.length)} of ${counted(items.length)}${byId("found").dataset.unsaved ?? ""}`;
  byId("more").hidden = found.length <= limit;
  for (const name of ["search", "filter", "order"]) byId(name).value = state[name];
});

function choose(changes) {
  limit = PAGE_ROWS;
  update(changes);
}

const tagNames = data.groups?.map(([name]) => name) ?? [...new Set(items.flatMap((item) => item.tags))].map((tag) => texts[tag]);
const filters = [...(slider ? [words.passed, words.failed] : []), ...tagNames];
byId("filter").append(make("option", { value: "" }, "all"), ...filters.map((value) => make("option", { value }, value)));
for (const name of ["search", "filter", "order"]) byId(name).oninput = (event) => choose({ [name]: event.target.value });
byId("more").onclick = () => {
  limit *= 3;
  update({});
};
