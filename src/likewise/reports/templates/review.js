// The review queue. The log holds [item, side, answer], and a pair's last answer counts.
const FEWEST_FOR_ADVICE = 10;
const pairKey = (item, side) => `${item.sides[0][2]} ${item.sides[side][2]}`;
let answers = new Map();

function decide(item, side, answer) {
  update({ log: [...state.log, [items.indexOf(item), side, answer]] });
}

function decisionButtons(item, side) {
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
    ...data.decisions.map(([left, right, isYes]) => row(left, right, isYes ? "yes" : "no")),
    ...decided().map(({ item, side, answer }) => row(textOf(item.sides[0]), textOf(item.sides[side]), answer)),
  ];
}

// The step that agrees with most answers; of several, the nearest to the run's own.
function bestStep(given) {
  const agreeing = slider.steps.map((_, step) =>
    given.filter(({ item, answer }) => item.flips.filter((flip) => flip <= step).length % 2 === +(answer === "yes")).length,
  );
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
    answers = new Map(state.log.map(([at, side, answer]) => [pairKey(items[at], side), { item: items[at], side, answer }]));
    const open = queue.filter((item) => !answers.has(pairKey(item, 1)));
    [current] = open;
    const done = "Nothing is left to review. Any pair in the list below can be decided too.";
    byId("card").replaceChildren(current ? showItem(current, false) : make("p", {}, done));
    byId("progress").textContent = `${counted(decided().length)} decided, ${counted(open.length)} to go. The closest calls come first, from both sides of the threshold.`;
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
