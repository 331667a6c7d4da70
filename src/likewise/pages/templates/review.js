// The review queue. The log holds [item, side, answer], and a pair's last answer counts.
const FEWEST_FOR_ADVICE = 10;
const pairKey = (item, side) => `${item.sides[0][2]} ${item.sides[side][2]}`;
let answers = new Map();

// The decisions of earlier rounds: as a log, if their pair is on this page, or else as they came.
const earlierLog = [], elsewhere = new Map((data.decisions ?? []).map((each) => [JSON.stringify(each.slice(0, 2).sort()), each]));
if (elsewhere.size) {
  const keyOf = (item, side) => JSON.stringify([textOf(item.sides[0]), textOf(item.sides[side])].sort()), shown = [];
  items.forEach((item, at) => {
    for (let side = 1; side < item.sides.length; side++) {
      const found = elsewhere.get(keyOf(item, side));
      if (found) earlierLog.push([at, side, found[2] ? "yes" : "no", true]), shown.push(keyOf(item, side));
    }
  });
  for (const key of shown) elsewhere.delete(key);
}

function decide(item, side, answer) {
  update({ log: [...state.log, [items.indexOf(item), side, answer]] });
}

function decisionButtons(item, side) {
  if (item.tags.some((tag) => texts[tag] === "exact repeat")) return [];
  return ["yes", "no"].map((answer) => {
    const isGiven = answers.get(pairKey(item, side))?.answer === answer;
    const onclick = () => decide(item, side, isGiven ? "skip" : answer);
    return make("button", { ariaPressed: isGiven, onclick }, answer);
  });
}

const decided = () => [...answers.values()].filter(({ answer }) => answer !== "skip");

// With the decisions of earlier rounds, so that one file holds them all.
function decisionRows() {
  const row = (text1, text2, label) => ({ text1, text2, label, version: data.version });
  return [
    ...[...elsewhere.values()].map(([left, right, isYes]) => row(left, right, isYes ? "yes" : "no")),
    ...decided().map(({ item, side, answer }) => row(textOf(item.sides[0]), textOf(item.sides[side]), answer)),
  ];
}

// The step that agrees with most answers; of several, the nearest to the run's own.
function bestStep(given) {
  // An earlier decision has fixed its row's outcome, so only its score can tell.
  const wouldPass = ({ item, isEarlier }, step) => (isEarlier ? item.value >= slider.steps[step] : passes(item, step));
  const agreeing = slider.steps.map((_, step) => given.filter((each) => wouldPass(each, step) === (each.answer === "yes")).length);
  const order = [...agreeing.keys()].sort((a, b) => agreeing[b] - agreeing[a] || Math.abs(a - slider.chosen) - Math.abs(b - slider.chosen));
  return [order[0], agreeing[order[0]]];
}

function advise() {
  const given = decided().filter(({ side }) => side === 1), isEnough = given.length >= FEWEST_FOR_ADVICE;
  const [step, agreeing] = bestStep(given);
  byId("suggestion").textContent = isEnough
    ? `Suggested threshold: ${slider.steps[step]}. It agrees with ${agreeing} of your ${given.length} answers.`
    : `After ${FEWEST_FOR_ADVICE} answers, a threshold is suggested here.`;
  byId("adopt").hidden = !isEnough || step === state.step;
  byId("adopt").onclick = () => update({ step });
}

if (data.decisions) {
  const queue = items.slice(0, data.queue);
  let current;
  painters.unshift(() => {
    const entry = ([at, side, answer, isEarlier]) => [pairKey(items[at], side), { item: items[at], side, answer, isEarlier }];
    answers = new Map([...earlierLog, ...state.log].map(entry));
    const open = queue.filter((item) => !answers.has(pairKey(item, 1)));
    [current] = open;
    const done = "Nothing is left to review. Any pair in the list below can be decided too.";
    byId("card").replaceChildren(current ? showItem(current, false) : make("p", {}, done));
    byId("progress").textContent = `${counted(decisionRows().length)} decided, ${counted(open.length)} to go. The closest calls come first, from both sides of the threshold.`;
    for (const name of ["yes", "no", "skip"]) byId(name).disabled = !current;
    byId("undo").disabled = !state.log.length;
    byId("download").disabled = !decisionRows().length;
    advise();
  });
  for (const answer of ["yes", "no", "skip"]) byId(answer).onclick = () => decide(current, 1, answer);
  byId("undo").onclick = () => update({ log: state.log.slice(0, -1) });
  byId("download").onclick = () => download(DECISIONS_FILE, decisionRows());
  addEventListener("keydown", (event) => {
    const name = { y: "yes", n: "no", s: "skip", u: "undo" }[event.key.toLowerCase()];
    const isTyping = event.target.matches("input[type=search], select");
    if (name && !isTyping && !event.repeat && !(event.ctrlKey || event.metaKey || event.altKey)) byId(name).click();
  });
}
