// The list of rows, with its search, filter and order.
const PAGE_ROWS = 20, UNFOLDED_SIDES = 4, FULL_WEIGHT = 10;
const unfolded = new Set();
const outcomeOf = (item) => (passes(item) ? words.passed : words.failed);
const titleOf = (side) => `${side.caption} ${number(side.row)}${side.score === null ? "" : ` · ${side.score.toFixed(2)}`}`;

function showSide(item, side, buttons = []) {
  const other = item.sides[side === item.sides[0] ? 1 : 0];
  const text = showText(side.stretches ?? (other ? unshared(side.text, other.text) : [[side.text, "plain"]]));
  if (side.detail) text.append(make("div", { className: "detail" }, plainText(side.detail)));
  return make("div", { className: "side" }, faint(titleOf(side)), text, make("span", { className: "row" }, ...buttons));
}

// Two records side by side, with what each column says for or against them.
function showEvidence(item) {
  const cell = (...children) => make("td", {}, ...children);
  const value = (text, other) => cell(text.trim() ? showText(unshared(text, other.trim() || text)) : faint("blank"));
  const rows = item.evidence.map(({ column, left, right, weight, remark }) => {
    const width = `width: ${Math.min((100 * Math.abs(weight)) / FULL_WEIGHT, 100)}%`;
    const verdict = weight > 0 ? "for" : weight < 0 ? "against" : "";
    const said = [verdict && `${Math.abs(weight).toFixed(1)} ${verdict}`, remark].filter(Boolean).join(": ");
    return make(
      "tr", {}, make("th", {}, column), value(left, right), value(right, left),
      cell(make("i", { className: verdict, style: width }), faint(said || "no evidence")),
    );
  });
  const titles = ["", ...item.sides.slice(0, 2).map(titleOf), "Evidence"].map((title) => make("th", {}, title));
  return make("table", { className: "evidence" }, make("tr", {}, ...titles), ...rows);
}

// `where` tells the item's controls in the list from those on the card.
function showItem(item, where) {
  const head = make("div", { className: "row" });
  if (item.value !== null) head.append(make("b", { className: "number" }, `${words.value} ${item.value.toFixed(2)}`));
  if (slider) head.append(tag(outcomeOf(item), passes(item) ? "passed" : ""));
  head.append(...job.heading(item));
  const element = make("div", { className: "item", tabIndex: -1 }, head);
  Object.assign(element.dataset, { item: item.id, focus: `${where} ${item.id}` });
  if (item.evidence.length) {
    head.append(...job.buttons(item, item.sides[1], where));
    element.append(showEvidence(item));
  } else {
    const sides = unfolded.has(item) ? item.sides : item.sides.slice(0, UNFOLDED_SIDES);
    element.append(...sides.map((side, at) => showSide(item, side, at ? job.buttons(item, side, where) : [])));
    const unfold = () => {
      unfolded.add(item);
      paint();
    };
    const hidden = item.sides.length - sides.length;
    if (hidden) element.append(button(`unfold ${item.id}`, `Show ${counted(hidden, "more row")}`, unfold));
  }
  element.append(make("div", { className: "faint" }, plainText(item.note)), ...job.ending(item, where));
  return element;
}

function matchesSearch(item, wanted) {
  item.searched ??= folded(item.sides.flatMap((side) => [side.text, side.detail]).join("\n"));
  return wanted.every((word) => item.searched.includes(word) || item.sides.some((side) => `${side.row}` === word));
}

const hasGroups = items.some((item) => item.group !== null);
const groupOf = (item) => (passes(item) ? item.group : null);
let found = [], groupSizes, limit, foundFor;

// The list is chosen anew only with the view, so a row does not jump away when it is decided.
function findItems() {
  const wanted = searchWords(view.search), listed = items.filter(isListed);
  const fits = (item) => !view.filter || job.tagsOf(item).includes(view.filter) || (slider && outcomeOf(item) === view.filter);
  groupSizes = new Map();
  for (const group of listed.map(groupOf)) if (group) groupSizes.set(group, (groupSizes.get(group) ?? 1) + 1);
  const sizeOf = (item) => groupSizes.get(groupOf(item)) ?? 0;
  const orders = {
    highest: (a, b) => b.value - a.value,
    lowest: (a, b) => a.value - b.value,
    groups: (a, b) => sizeOf(b) - sizeOf(a) || groupOf(a) - groupOf(b),
  };
  found = listed.filter((item) => fits(item) && (!wanted.length || matchesSearch(item, wanted)));
  if (view.order) found.sort(orders[view.order]);
  byId("found").textContent = `${number(found.length)} of ${number(listed.length)}`;
  limit = PAGE_ROWS;
}

function showListed(item, at) {
  const group = view.order === "groups" && groupOf(item), element = showItem(item, "list");
  if (!group || (at && groupOf(found[at - 1]) === group)) return [element];
  return [make("h3", {}, `The group of row ${number(group)}: ${counted(groupSizes.get(group), "row")}`), element];
}

const allTags = [...new Set(items.flatMap((item) => [...item.tags, ...item.tagsByStep.map(({ name }) => name)]))];
job.filters = () => [...(slider ? [words.passed, words.failed] : []), ...allTags];

painters.push(() => {
  const filters = [...new Set(job.filters())];
  if (!filters.includes(view.filter)) view.filter = "";
  const wanted = JSON.stringify([view.step, view.search, view.filter, view.order, filters]);
  if (wanted !== foundFor) {
    foundFor = wanted;
    byId("filter").replaceChildren(new Option("all", ""), ...filters.map((name) => new Option(name, name)));
    findItems();
  }
  byId("list").replaceChildren(...found.slice(0, limit).flatMap(showListed));
  byId("more").hidden = found.length <= limit;
  for (const name of ["search", "filter", "order"]) byId(name).value = view[name];
});

if (hasGroups) byId("order").append(new Option("largest groups first", "groups"));
if (data.order && load("view")?.page !== view.page) view.order = data.order;
for (const name of ["search", "filter", "order"]) byId(name).oninput = (event) => update({ [name]: event.target.value });
byId("more").onclick = () => {
  limit *= 3;
  paint();
};
