// The last step: the list of decisions, their download, and the command that applies them.
const LISTED_DECISIONS = 50;
let listedDecisions = LISTED_DECISIONS;

// As run.py quotes the other arguments.
function quoted(argument) {
  if (data.isWindows && /[$`“”„]|%.+%/.test(argument)) return `'${argument.replace(/['‘’‚‛]/g, "$&$&")}'`;
  if (data.isWindows) return /^[\w.:\\/-]+$/.test(argument) ? argument : `"${argument}"`;
  return /^[\w./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", `'"'"'`)}'`;
}

// A name that begins with a dash would be read as an option.
const fileArgument = () => quoted(file.replace(/^-/, "./-"));

job.command = () => {
  const parts = [pendingKeys().length ? data.undecidedCommand : data.command];
  if (slider) parts.push(slider.option, slider.steps[view.step]);
  if (job.needsFile()) parts.push("--decisions", fileArgument());
  return parts.join(" ");
};

// For a run that no command can repeat, such as one on a DataFrame, or one that replaced its table.
job.instead = () => {
  const options = [];
  if (slider) options.push([slider.option, slider.steps[view.step], slider.steps[view.step]]);
  if (job.needsFile()) options.push(["--decisions", fileArgument(), `Path(${JSON.stringify(file)})`]);
  const shell = options.map(([option, value]) => `${option} ${value}`).join(" ");
  const python = options.map(([option, , value]) => `${option.slice(2).replace("-", "_")}=${value}`).join(", ");
  return options.length ? `Run it again on the same table as before, with ${python} in Python, or with ${shell} in a shell.` : "There is nothing new to apply.";
};

// Each download has a name of its own. Otherwise the browser would add "(1)" to the second, and
// the command would read the first.
function download() {
  const now = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset());
  const name = `${job.fileName}-${now.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}.jsonl`;
  const lines = new Blob(job.fileRows().map((row) => `${JSON.stringify(row)}\n`));
  make("a", { href: URL.createObjectURL(lines), download: name }).click();
  markSaved(name);
}

function showDecision([key, row]) {
  const back = button(`back ${key}`, "Take back", () => decide([[key, null]]));
  const round = faint(isPending(key) ? "new" : "used by this run");
  return make("div", { className: "item" }, make("div", { className: "row" }, back, round), ...job.describe(row));
}

function paintDecisions(unsaved, mustDownload) {
  const latest = byId("decided").open ? [...decisions].reverse() : [];
  byId("decided-count").textContent = `Your ${counted(decisions.size, "decision")}`;
  byId("decided-list").replaceChildren(...latest.slice(0, listedDecisions).map(showDecision));
  byId("decided-more").hidden = latest.length <= listedDecisions;
  byId("download").disabled = !decisions.size && !job.needsFile();
  byId("naming").hidden = mustDownload || !job.needsFile();
  if (document.activeElement !== byId("file")) byId("file").value = file ?? "";
  byId("undo").disabled = !undoable.length;
  byId("bar").hidden = !undoable.length && !(mustDownload && unsaved);
  let status = job.needsFile() ? "Your download is up to date." : "Nothing needs downloading.";
  if (mustDownload) status = unsaved ? `${counted(unsaved, "change")} not downloaded yet.` : "Not downloaded yet.";
  if (mustDownload && file) status = `Your download is stale: ${counted(unsaved, "change")} since.`;
  byId("status").textContent = status + (canStore ? "" : " This browser will not keep your progress.");
  byId("bar").classList.toggle("stale", mustDownload);
}

painters.push(() => {
  const unsaved = unsavedKeys().length, mustDownload = job.needsFile() && (unsaved > 0 || !file);
  if (job.describe) paintDecisions(unsaved, mustDownload);
  let obstacle = job.obstacle?.();
  if (mustDownload) obstacle ??= "Download first. The command then appears here.";
  if (!data.command) obstacle ??= job.instead();
  byId("command").textContent = obstacle ? "" : job.command();
  byId("command").parentElement.hidden = Boolean(obstacle);
  byId("obstacle").textContent = obstacle ?? "";
});

if (byId("decided")) {
  byId("download").onclick = download;
  byId("undo").onclick = () => undoable.pop()();
  byId("decided").ontoggle = paint;
  byId("decided-more").onclick = () => {
    listedDecisions *= 3;
    paint();
  };
  byId("file").oninput = ({ target }) => {
    // "Copy as path" on Windows adds quotes.
    const name = target.value.trim().replace(/^"(.*)"$/, "$1");
    if (name) markSaved(name);
  };
}
