// The slider, and the bars of what passes.
const peak = Math.max(...slider.totals, 1), barsPerTick = slider.bars.length > 25 ? 10 : 2;
const barWidth = slider.bars[1] - slider.bars[0];
const height = (count, of) => `height: ${(100 * count) / Math.max(of, 1)}%`;
byId("peak").textContent = number(peak);
byId("slider").max = slider.steps.length - 1;
byId("lowest").textContent = slider.steps[0];
byId("highest").textContent = slider.steps.at(-1);
byId("range").hidden = slider.steps.length === 1;
byId("slider").oninput = (event) => update({ step: +event.target.value });
byId("ticks").append(...slider.bars.map((at) => make("span", {}, Math.round(at / barWidth) % barsPerTick ? "" : `${at}`)));

painters.push(() => {
  const passing = slider.passing[view.step], pending = pendingKeys().length;
  byId("slider").value = view.step;
  byId("slider").ariaValueText = byId("threshold").textContent = slider.steps[view.step];
  byId("count").textContent = number(slider.counts[view.step]);
  byId("pending").textContent = pending ? `, not counting your ${counted(pending, "new decision")}` : "";
  const bars = slider.totals.map((total, bar) => {
    const title = `From ${slider.bars[bar]}: ${number(passing[bar])} ${words.passed}, ${number(total - passing[bar])} ${words.failed}`;
    return make("div", { title, style: height(total, peak) }, make("div", { style: height(passing[bar], total) }));
  });
  byId("bars").replaceChildren(...bars);
});
