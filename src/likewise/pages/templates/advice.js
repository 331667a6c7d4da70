// The threshold that the answers speak for, as far as they reach.
const FEWEST_FOR_ADVICE = 10;

// The answers on items' first partners, with the steps at which each pair would pass. Those that
// the run was given are left out: they have fixed their pairs' outcomes, and most noes have left
// the page, so the rest would speak for too low a threshold.
function answersBySteps() {
  const given = new Map();
  for (const item of decisions.size ? items.filter(canDecide) : []) {
    const key = firstKey(item);
    if (!decisions.has(key) || earlier.has(key) || given.has(key)) continue;
    const passing = slider.steps.map((_, step) => passes(item, step));
    given.set(key, { passing, value: item.value, isYes: decisions.get(key).label === "yes" });
  }
  return [...given.values()];
}

// Whether a move changes an answered pair that lies as far out as the others that it changes. A
// pair at 4.49 that is held back until 4.2 says nothing of the pairs at 4.2.
function speaksFor({ passing, value }, from, to) {
  return passing[from] !== passing[to] && (to < from ? value < slider.steps[from] : value >= slider.steps[from]);
}

// From the run's step outwards, while an answer speaks for each move.
function coveredSteps(given) {
  const covered = [slider.chosen];
  for (const direction of [-1, 1]) {
    for (let step = slider.chosen + direction; step in slider.steps; step += direction) {
      const changesRows = slider.counts[step] !== slider.counts[step - direction];
      if (changesRows && !given.some((each) => speaksFor(each, step - direction, step))) break;
      covered.push(step);
    }
  }
  return covered;
}

painters.push(() => {
  const given = answersBySteps(), covered = coveredSteps(given);
  const agreeing = (step) => given.filter(({ passing, isYes }) => passing[step] === isYes).length;
  const distance = (step) => Math.abs(step - slider.chosen);
  const [best] = covered.sort((a, b) => agreeing(b) - agreeing(a) || distance(a) - distance(b));
  const isEnough = given.length >= FEWEST_FOR_ADVICE;
  byId("suggestion").textContent = isEnough
    ? `Suggested threshold: ${slider.steps[best]}. It agrees with ${agreeing(best)} of your ${given.length} new answers. ` +
      "To go further than they reach, move the slider and answer the pairs that it changes."
    : `After ${FEWEST_FOR_ADVICE} new answers, a threshold is suggested here.`;
  byId("adopt").hidden = !isEnough || best === view.step;
  byId("adopt").onclick = () => {
    byId("slider").focus();
    update({ step: best });
  };
});
