// Showing, cutting and searching texts.
const SHOWN_CHARACTERS = 600, KEPT_CHARACTERS = 120, WORD = /([\p{L}\p{N}][\p{L}\p{N}\p{M}]*)/u;
const graphemes = new Intl.Segmenter();

// The place at or before `at` where a cut splits no emoji, and no letter from its accent.
const boundary = (text, at) => graphemes.segment(text).containing(at)?.index ?? text.length;
const shortened = (text, most) => (text.length > most ? `${text.slice(0, boundary(text, most))}…` : text);

// As a search sees it: without case, accents, curly quotes, or the commas of a number.
function folded(text) {
  return text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f]|(?<=\d),(?=\d)/g, "")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"');
}

const searchWords = (text) => folded(text).split(/\s+/).filter(Boolean);

function unshared(text, other) {
  const theirs = new Set(other.toLowerCase().split(WORD));
  const mark = (part, at) => (at % 2 && !theirs.has(part.toLowerCase()) ? "unmatched" : "plain");
  const stretches = [];
  text.split(WORD).forEach((part, at) => {
    if (stretches.at(-1)?.[1] === mark(part, at)) stretches.at(-1)[0] += part;
    else stretches.push([part, mark(part, at)]);
  });
  return stretches;
}

// A long text loses the middles of its long stretches, until it is opened.
const opened = new Set();

function showText(stretches) {
  const whole = stretches.map(([text]) => text).join("");
  const isCut = whole.length > SHOWN_CHARACTERS && !opened.has(whole);
  const element = make("div", { className: "text" });
  for (let [text, mark] of stretches) {
    if (isCut && element.textContent.length > SHOWN_CHARACTERS) break;
    if (isCut && text.length > 2 * KEPT_CHARACTERS) {
      text = `${text.slice(0, boundary(text, KEPT_CHARACTERS))} […] ${text.slice(boundary(text, text.length - KEPT_CHARACTERS))}`;
    }
    element.append(mark === "plain" ? text : make("mark", { className: mark }, text));
  }
  const open = () => {
    opened.add(whole);
    paint();
  };
  if (isCut) element.append(" ", button("show all", "Show all", open));
  return element;
}

const plainText = (text) => showText([[text, "plain"]]);
