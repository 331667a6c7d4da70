// Decisions on pairs: the buttons, the queue of close calls, and the keys.
const pairKey = (one, other) => JSON.stringify([one, other].sort());
const NO_CANDIDATE = "";  // A no to this is a no to every candidate.
const firstKey = (item) => (item.key ??= pairKey(item.sides[0].text, item.sides[1].text));
const answerTo = (item, text) => decisions.get(pairKey(item.sides[0].text, text))?.label;
const canDecide = (item) => !item.isFixed && item.sides.length > 1;

for (const [text1, text2, isYes] of data.decisions) {
  earlier.delete(pairKey(text1, text2));
  earlier.set(pairKey(text1, text2), { text1, text2, label: isYes ? "yes" : "no" });
}

// Where a row chooses among candidates, a yes settles it, and so does "none of these".
const settles = (row) => choices.length > 0 && (row.label === "yes" || row.text2 === NO_CANDIDATE);
const settling = (item) => [...decisions].filter(([, row]) => row.text1 === item.sides[0].text && settles(row));

function answer(item, text2, label) {
  const text1 = item.sides[0].text, isNone = text2 === NO_CANDIDATE;
  const isReplaced = (row) => isNone || (label === "yes" && (data.mostYeses === 1 || row.text2 === NO_CANDIDATE));
  const replaced = settling(item).filter(([, row]) => isReplaced(row)).map(([key]) => [key, null]);
  decide([...replaced, [pairKey(text1, text2), { text1, text2, label }]]);
}

// A pressed button takes its decision back.
function answerButton(item, text, label, caption, where) {
  const isGiven = answerTo(item, text) === label;
  const onclick = () => (isGiven ? decide([[pairKey(item.sides[0].text, text), null]]) : answer(item, text, label));
  return button(`${where} ${item.id} ${caption} ${text}`, caption, onclick, { ariaPressed: isGiven });
}

// Before anything is typed, the candidates that share most words with the row come first.
function pickCandidate(item) {
  const own = folded(item.sides[0].text).split(WORD).filter((word, at) => at % 2 && word.length > 2);
  for (const side of choices) side.searched ??= folded(`${side.text}\n${side.detail}`);
  const shared = new Map(choices.map((side) => [side, own.filter((word) => side.searched.includes(word)).join("").length]));
  const ranked = choices.filter((side) => side.pool === item.sides[0].pool).sort((a, b) => shared.get(b) - shared.get(a));
  const option = (side) => ({
    get content() {
      return [faint(`${titleOf(side)} `), shortened(side.text, 200), make("div", { className: "faint" }, shortened(side.detail, 200))];
    },
    choose: () => answer(item, side.text, "yes"),
  });
  pick("Choose the right candidate", item.sides[0].text, (typed) => {
    const wanted = searchWords(typed);
    return ranked.filter((side) => wanted.every((word) => side.searched.includes(word) || `${side.row}` === word)).map(option);
  });
}

job.buttons = (item, side, where) => {
  if (!canDecide(item) || (where === "card" && !choices.length)) return [];
  return ["yes", "no"].map((label) => answerButton(item, side.text, label, label, where));
};

job.ending = (item, where) => {
  if (!choices.length || item.isFixed) return [];
  const shown = item.sides.slice(1).map((side) => side.text);
  const picked = settling(item).flatMap(([, row]) => (!shown.includes(row.text2) && choices.find((side) => side.text === row.text2)) || []);
  const other = button(`${where} ${item.id} other`, "Another candidate…", () => pickCandidate(item));
  return [
    ...picked.map((side) => showSide(item, side, [answerButton(item, side.text, "yes", "yes", where)])),
    make("div", { className: "row" }, other, answerButton(item, NO_CANDIDATE, "no", "None of these", where)),
  ];
};

job.describe = ({ text1, text2, label }) => {
  const line = (caption, text) => make("div", { className: "side" }, faint(caption), plainText(text));
  if (text2 === NO_CANDIDATE) return [line("No candidate for", text1)];
  return [line(label === "yes" ? "Yes:" : "No:", text1), line("with", text2)];
};

// With the slider moved, the pairs that the move changes come first, from each step in turn.
function queued() {
  const changed = new Map(), turns = new Map();
  for (const item of view.step === slider?.chosen ? [] : items) {
    if (!isListed(item) || passes(item) === passes(item, slider.chosen)) continue;
    const step = item.flips.find((flip) => flip > Math.min(view.step, slider.chosen));
    turns.set(step, (turns.get(step) ?? 0) + 1);
    changed.set(item, turns.get(step));
  }
  const first = [...changed.keys()].sort((a, b) => changed.get(a) - changed.get(b));
  return [...new Set([...first, ...items.slice(0, data.queue).filter(isListed)])].filter(canDecide);
}

let current;
painters.push(() => {
  const settled = new Set([...decisions.values()].filter(settles).map((row) => row.text1));
  const open = queued().filter((item) => !settled.has(item.sides[0].text) && !decisions.has(firstKey(item)));
  // A skipped pair goes to the back of the queue.
  const turns = new Map(view.skipped.map((id, at) => [id, at + 1]));
  open.sort((a, b) => (turns.get(a.id) ?? 0) - (turns.get(b.id) ?? 0));
  [current] = open;
  const done = "Nothing is left to review. Any pair in the list below can be decided too.";
  byId("card").replaceChildren(current ? showItem(current, "card") : make("p", {}, done));
  const again = view.skipped.includes(current?.id) ? " You skipped this one before." : "";
  byId("progress").textContent = `${number(decisions.size)} decided, ${number(open.length)} to go.${again}`;
  for (const name of ["yes", "no", "skip"]) byId(name).disabled = !current;
});

for (const label of ["yes", "no"]) byId(label).onclick = () => answer(current, current.sides[1].text, label);
byId("skip").onclick = () => {
  const { skipped } = view;
  undoable.push(() => update({ skipped }));
  update({ skipped: [...skipped.filter((id) => id !== current.id), current.id] });
};

// Whether enough of an element is on the screen to read: half of it, or half a screen.
function isInView(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= Math.min(height, innerHeight) / 2;
}

// A key acts on the row of the list that has the focus, or else on the card; never out of view.
addEventListener("keydown", (event) => {
  const name = { y: "yes", n: "no", s: "skip", u: "undo" }[event.key.toLowerCase()];
  const isTyping = event.target.closest("input:not([type=range]), select, dialog");
  if (!name || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const row = event.target.closest("#list .item");
  if (row && isInView(row)) {
    const item = items[row.dataset.item];
    if (name === "undo") byId("undo").click();
    else if (name !== "skip" && canDecide(item)) answer(item, item.sides[1].text, name);
  } else if (isInView(byId("card"))) {
    byId(name).click();
  }
});
