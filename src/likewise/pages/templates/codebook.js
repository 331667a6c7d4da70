// Themes as a codebook: rename, merge and drop them, and download their rows as examples.
// A decision gives one of the run's themes a label. Themes with one label are merged, and a theme
// with an empty one is dropped.
const themeKey = (theme) => `theme ${theme}`;
const describeMove = job.describe;

job.renamed = (theme) => (decisions.get(themeKey(theme))?.label ?? theme) || NO_LABEL;
job.groupOf = (item) => (movedTo(item) === undefined ? job.renamed(item.tags[0]) : movedTo(item) || NO_LABEL);
job.labels = () => [...sizesNow()].filter(([name, size]) => size && name !== NO_LABEL).map(([name]) => name);
job.canConfirm = () => false;
job.describe = (row) => {
  if (!("theme" in row)) return describeMove(row);
  return [plainText(row.label ? `The theme “${row.theme}” is now “${row.label}”.` : `The theme “${row.theme}” is dropped.`)];
};

// Rows that were moved into a theme go with it.
function relabel(from, label) {
  const themes = data.groups.map(([theme]) => theme).filter((theme) => job.renamed(theme) === from);
  const moves = [...decisions].filter(([, row]) => "text" in row && row.label === from);
  view.filter = label;
  decide([...themes.map((theme) => [themeKey(theme), { theme, label }]), ...moves.map(([key, row]) => [key, { ...row, label }])]);
  update({});
  byId("rows").focus({ preventScroll: true });
}

byId("rename").onsubmit = (event) => {
  event.preventDefault();
  if (byId("name").value.trim()) relabel(view.filter, byId("name").value.trim());
};
byId("merge").onclick = () => {
  pickLabel("Merge this theme into", view.filter, (label) => relabel(view.filter, label), job.labels().filter((label) => label !== view.filter));
};
byId("drop").onclick = () => relabel(view.filter, "");

painters.push(() => {
  byId("editor").hidden = !view.filter || view.filter === NO_LABEL;
  byId("name").value = view.filter;
});

const labelOf = (item) => (job.groupOf(item) === NO_LABEL ? "" : job.groupOf(item));
job.fileName = "likewise-examples";
job.fileRows = () => items.map((item) => ({ text: item.sides[0].text, label: labelOf(item), version: data.version }));
job.needsFile = () => true;
job.obstacle = () => (job.labels().length < 2 ? "Labelling needs two themes or more." : undefined);
job.command = () => `${data.labelCommand} ${fileArgument()}`;
job.instead = () => `Label any table with likewise.label(table, Path(${JSON.stringify(file)})) in Python, or with likewise label FILE ${fileArgument()} in a shell.`;

// The file holds this run's rows, so another run's download does not stand for it.
if (!view.hasDownloaded) file = null;
byId("download").addEventListener("click", () => update({ hasDownloaded: true }));
