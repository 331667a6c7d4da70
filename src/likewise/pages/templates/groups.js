// What the pages of themes and labels share: the groups' sizes, the map, and moving rows.
const NO_LABEL = "(no label)";
const rowKey = (text) => `row ${text}`;
const movedTo = (item) => decisions.get((item.key ??= rowKey(item.sides[0].text)))?.label;

// The job's script says which group an item is in (`job.groupOf`), what became of each of the
// run's groups (`job.renamed`), and which may be chosen (`job.labels`).
job.tagsOf = (item) => [job.groupOf(item)];

// Counted once for each painting. Rows that the page does not hold count too.
const sizesFor = new WeakMap();

function sizesNow() {
  if (sizesFor.has(decisions)) return sizesFor.get(decisions);
  const sizes = new Map(), add = (name, count) => sizes.set(name, (sizes.get(name) ?? 0) + count);
  for (const [name, size] of data.groups) add(job.renamed(name), size);
  for (const item of decisions.size ? items : []) {
    add(job.renamed(item.tags[0]), -1);
    add(job.groupOf(item), 1);
  }
  sizesFor.set(decisions, sizes);
  return sizes;
}

job.filters = () => [...sizesNow().keys()];

// Offers the labels that have what is typed, and then what is typed as a new one.
function pickLabel(title, about, choose, offered = [...job.labels(), NO_LABEL]) {
  pick(title, about, (typed) => {
    const isTyped = (label) => folded(label) === folded(typed);
    const labels = offered.filter((label) => searchWords(typed).every((word) => folded(label).includes(word)));
    const options = labels.sort((a, b) => isTyped(b) - isTyped(a)).map((label) => ({ content: [label], choose: () => choose(label) }));
    if (typed && !labels.includes(typed)) options.push({ content: [faint("New: "), typed], choose: () => choose(typed) });
    return options;
  });
}

function move(moved, label) {
  decide(moved.map(({ sides: [{ text }] }) => [rowKey(text), { text, label: label === NO_LABEL ? "" : label }]));
}

job.heading = (item) => {
  const key = rowKey(item.sides[0].text), group = job.groupOf(item), isDecided = decisions.has(key);
  const change = () => pickLabel("Move this row to", item.sides[0].text, (label) => move([item], label));
  const heading = [tag(group, isDecided ? "passed" : "")];
  if (item.isFixed) return heading;
  heading.push(button(`${item.id} change`, "Change…", change));
  if (isDecided) heading.push(button(`${item.id} settle`, "Take back", () => decide([[key, null]])));
  else if (job.canConfirm(group)) heading.push(button(`${item.id} settle`, "Confirm", () => move([item], group)));
  return heading;
};

job.describe = (row) => [make("div", { className: "side" }, make("b", {}, row.label || NO_LABEL), plainText(row.text))];

byId("move-all").onclick = () => {
  const moved = found.filter((item) => !item.isFixed);
  pickLabel(`Move ${counted(moved.length, "row")} to`, "", (label) => move(moved, label));
};

function showGroup(name) {
  update({ filter: view.filter === name ? "" : name, search: "" });
  if (!view.filter) return;
  byId("rows").scrollIntoView();
  byId("rows").focus({ preventScroll: true });
}

const map = byId("map"), pen = map.getContext("2d"), dots = items.filter((item) => item.place);
const pointOf = ({ place: [x, y] }) => [20 + x * (map.width - 40), 20 + y * (map.height - 40)];

function nearestDot(event) {
  const scale = map.width / map.clientWidth;
  const distance = (dot) => Math.hypot(pointOf(dot)[0] - event.offsetX * scale, pointOf(dot)[1] - event.offsetY * scale);
  return dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best));
}

byId("mapped").hidden = !dots.length;
map.onpointermove = (event) => {
  const dot = nearestDot(event);
  byId("pointed").replaceChildren(make("b", {}, `${job.groupOf(dot)}: `), shortened(dot.sides[0].text, 150));
};
map.onclick = (event) => showGroup(job.groupOf(nearestDot(event)));

painters.push(() => {
  const sizes = sizesNow(), largest = Math.max(...sizes.values(), 1);
  const colours = new Map([...sizes.keys()].map((name, at) => [name, `hsl(${(at * 137.5) % 360} 62% ${at % 2 ? 42 : 56}%)`]));
  const buttons = [...sizes].map(([name, size]) => {
    const element = button(`group ${name}`, make("span", { className: "text" }, name), () => showGroup(name), { ariaPressed: name === view.filter });
    const bar = make("i", { style: `width: ${(100 * size) / largest}%; background: ${colours.get(name)}` });
    element.append(make("span", { className: "number" }, number(size)), bar);
    return element;
  });
  byId("groups").replaceChildren(...buttons);
  byId("move-all").hidden = !found.length || !(view.filter || view.search);
  byId("move-all").textContent = `Move these ${counted(found.length, "row")}…`;
  pen.clearRect(0, 0, map.width, map.height);
  for (const dot of dots) {
    pen.globalAlpha = !view.filter || job.groupOf(dot) === view.filter ? 0.85 : 0.1;
    pen.fillStyle = colours.get(job.groupOf(dot));
    pen.beginPath();
    pen.arc(...pointOf(dot), dots.length > 300 ? 5 : 10, 0, 2 * Math.PI);
    pen.fill();
  }
});
