// A dialog to choose one of many. Typing only narrows the list; a click or Enter chooses.
const OFFERED = 30;

// `offer` gives the options for what has been typed: each has its `content`, and what to `choose`.
function pick(title, about, offer) {
  const input = byId("picker-search");
  const showOption = ({ content, choose }) => {
    const onclick = () => {
      byId("picker").close();
      choose();
    };
    return make("button", { onclick }, ...content);
  };
  input.oninput = () => {
    const options = offer(input.value.trim());
    byId("picker-options").replaceChildren(...options.slice(0, OFFERED).map(showOption));
    byId("picker-rest").textContent = options.length > OFFERED ? `Type to search ${number(options.length - OFFERED)} more.` : "";
    if (!options.length) byId("picker-rest").textContent = "Nothing is found.";
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || !input.value.trim()) return;
    event.preventDefault();
    byId("picker-options").firstChild?.click();
  };
  byId("picker-title").textContent = title;
  byId("picker-about").textContent = shortened(about, 200);
  input.value = "";
  input.oninput();
  byId("picker").showModal();
}

byId("picker-cancel").onclick = () => byId("picker").close();
