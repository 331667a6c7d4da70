// The slider, and the bars of what passes.
if (slider) {
  const peak = Math.max(...slider.totals, 1), every = slider.bars.length > 25 ? 10 : 2;
  const height = (count, of) => `height: ${(100 * count) / Math.max(of, 1)}%`;
  byId("peak").textContent = counted(peak);
  byId("slider").max = slider.steps.length - 1;
  byId("slider").oninput = (event) => update({ step: +event.target.value });
  byId("ticks").append(...slider.bars.map((at) => make("span", {}, Math.round(10 * at) % every ? "" : `${at}`)));
  painters.push(() => {
    const passing = slider.passing[state.step];
    byId("slider").value = state.step;
    byId("slider").ariaValueText = byId("threshold").textContent = slider.steps[state.step];
    byId("count").textContent = counted(passing.reduce((sum, count) => sum + count, 0));
    const bars = slider.totals.map((total, bar) => {
      const title = `From ${slider.bars[bar]}: ${counted(passing[bar])} ${words.passed}, ${counted(total - passing[bar])} ${words.failed}`;
      return make("div", { title, style: height(total, peak) }, make("div", { style: height(passing[bar], total) }));
    });
    byId("bars").replaceChildren(...bars);
  });
}
