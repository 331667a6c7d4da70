// The sizes and the map of themes or labels, and corrections of labels.
function labelChooser(item) {
  const text = item.sides[0][2], given = texts[item.tags[0]], label = state.corrected[text] ?? given;
  const options = [...new Set([given, ...data.labels])].map((value) => make("option", { value, selected: value === label }, value));
  const correct = (value) => {
    const corrected = { ...state.corrected, [text]: value };
    if (!data.labels.includes(value)) delete corrected[text];
    update({ corrected });
  };
  const chooser = make("select", { ariaLabel: "Label", onchange: () => correct(chooser.value) }, ...options);
  const status = text in state.corrected
    ? make("span", { className: "tag passed" }, "new example")
    : make("button", { onclick: () => correct(label), disabled: !data.labels.includes(label) }, "Confirm");
  return make("span", { className: "row" }, chooser, status);
}

if (data.groups) {
  const colours = new Map(data.groups.map(([name], at) => [name, `hsl(${(at * 137.5) % 360} 62% ${at % 2 ? 42 : 56}%)`]));
  const largest = Math.max(...data.groups.map(([, size]) => size), 1);
  const toggle = (name) => choose({ filter: state.filter === name ? "" : name });
  const buttons = data.groups.map(([name, size]) =>
    make(
      "button", { value: name, onclick: () => toggle(name) },
      make("span", { className: "text" }, name),
      make("span", { className: "number" }, counted(size)),
      make("i", { style: `width: ${(100 * size) / largest}%; background: ${colours.get(name)}` }),
    ),
  );
  byId("groups").append(...buttons);

  const map = byId("map"), pen = map.getContext("2d"), dots = items.filter((item) => item.place);
  const pointOf = ({ place: [x, y] }) => [20 + x * (map.width - 40), 20 + y * (map.height - 40)];
  const nearest = (event) => {
    const scale = map.width / map.clientWidth;
    const distance = (dot) => Math.hypot(pointOf(dot)[0] - event.offsetX * scale, pointOf(dot)[1] - event.offsetY * scale);
    return dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best));
  };
  byId("mapped").hidden = !dots.length;
  map.onpointermove = (event) => {
    const dot = nearest(event);
    byId("pointed").replaceChildren(make("b", {}, texts[dot.tags[0]]), showText([[textOf(dot.sides[0]).slice(0, 300), "plain"]]));
  };
  map.onclick = (event) => toggle(texts[nearest(event).tags[0]]);
  painters.push(() => {
    for (const button of buttons) button.ariaPressed = button.value === state.filter;
    pen.clearRect(0, 0, map.width, map.height);
    for (const dot of dots) {
      pen.globalAlpha = !state.filter || texts[dot.tags[0]] === state.filter ? 0.85 : 0.1;
      pen.fillStyle = colours.get(texts[dot.tags[0]]);
      pen.beginPath();
      pen.arc(...pointOf(dot), dots.length > 300 ? 5 : 10, 0, 2 * Math.PI);
      pen.fill();
    }
  });
}

if (data.labels) {
  const rows = () => Object.entries(state.corrected).map(([text, label]) => ({ text: texts[text], label }));
  byId("examples").hidden = false;
  byId("examples").onclick = () => download(examplesFile(), rows());
  painters.push(() => (byId("examples").disabled = !rows().length));
}
