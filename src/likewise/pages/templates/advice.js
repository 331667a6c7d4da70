// The threshold that the answers speak for, as far as they reach.
const FEWEST_FOR_ADVICE = 10;

// The answers on items' first partners, with the steps at which each pair would pass.
function answersBySteps() {
  const given = new Map();
  for (const item of decisions.size ? items.filter(canDecide) : []) {
    const key = firstKey(item);
    if (!decisions.has(key) || given.has(key)) continue;
    // An earlier decision has fixed its row's outcome, so only its value can tell.
    const passing = slider.steps.map((at, step) => (earlier.has(key) ? item.value >= at : passes(item, step)));
    given.set(key, { passing, isYes: decisions.get(key).label === "yes" });
  }
  return [...given.values()];
}

// From the run's step outwards, while each step changes a pair that has an answer.
function coveredSteps(given) {
  const covered = [slider.chosen];
  for (const direction of [-1, 1]) {
    for (let step = slider.chosen + direction; step in slider.steps; step += direction) {
      const changesRows = slider.counts[step] !== slider.counts[step - direction];
      if (changesRows && given.every(({ passing }) => passing[step] === passing[step - direction])) break;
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
    ? `Suggested threshold: ${slider.steps[best]}. It agrees with ${agreeing(best)} of your ${given.length} answers. ` +
      "To go further than they reach, move the slider and answer the pairs that it changes."
    : `After ${FEWEST_FOR_ADVICE} answers, a threshold is suggested here.`;
  byId("adopt").hidden = !isEnough || best === view.step;
  byId("adopt").onclick = () => {
    byId("slider").focus();
    update({ step: best });
  };
});
