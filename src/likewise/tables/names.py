"""What column names and cells look like, in the tables that people make."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from likewise.text.labels import label_value


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


TEXT_WORDS = _set(
    "text sentence sent string phrase question query answer title subject body message content "
    "description comment summary utterance prompt response review caption headline premise "
    "hypothesis passage paragraph document tweet feedback conversation"
)
ID_WORDS = _set("id qid uid uuid guid idx index key no nr number row unnamed")
# From the surest name for gold labels to the least sure.
GOLD_WORDS = (
    _set("gold gs"),
    _set("label similarity relatedness grade rating human duplicate paraphrase same similar match"),
    _set("score sim quality target"),
)
SIDE_WORDS = _set("a b x y left right first second one two old new")
_NAME_WORDS = TEXT_WORDS.union(ID_WORDS, *GOLD_WORDS) | _set(
    "left right source reference candidate original prediction predicted name date time created "
    "updated status category type intent class genre year customer user author email ticket "
    "product item word term note priority tag topic url value col column pair input output "
    "timestamp"
)
# The columns of words that each job adds, by a column that only its results have.
_RESULTS = {
    "duplicate_of": "reason|conflicts|in_index",
    "match_row": "match_.*|conflicts|close_call",
    "partner_row": "partner_.*|evidence",
    "linked_to": "evidence|standard",
    "train_row": "train_.*|kind|conflicts",
    "typicality": "theme_name",
    "nearest_example": "label|runner_up|nearest_example|new_theme",
    "unmatched_left": "conflicts|unmatched_.*",
}
_MISSING = _set("na n/a #n/a nan null none - ?")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*")
_MONTH = (
    r"(?i:jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?)\.?"
)
_FIGURE = re.compile(
    r"[-+(]?[$€£]?[.,]?\d[\d.,:/ TZeE+-]*[%)]?(?:[AP]M ?)?(?:(?:GMT|UTC)[\d:+-]*)?"
    r"|[A-Za-z]{0,4}[-_#]?\d{3,}"
    rf"|([A-Za-z]{{3,9}},? )?(\d\d?(st|nd|rd|th)?[ -]{_MONTH}|{_MONTH} \d\d?(st|nd|rd|th)?),?[ -]"
    r"\d\d[\d:,+ ]*([AP]M|GMT|UTC)?"
)


def plain(name: str) -> str:
    """A name without its case and padding."""
    return " ".join(name.split()).casefold()


def words(name: str) -> list[str]:
    """The words of a column's name.

    `sentence_A`, `SentenceA` and `sentence a 2` all give sentence, a.
    """
    return [word.lower() for word in _WORD.findall(name[:200])]


def has_word(name: str, vocabulary: frozenset[str] = _NAME_WORDS) -> bool:
    """Whether a name holds one of these words, or its plural."""
    return any(word in vocabulary or word.removesuffix("s") in vocabulary for word in words(name))


def could_be_name(cell: str) -> bool:
    """Whether a cell is as short as a column's name, and no sentence."""
    return len(cell) <= 40 and len(cell.split()) <= 3 and not cell.rstrip().endswith((*".?!",))


def is_usual_name(cell: str) -> bool:
    """Whether a cell is a familiar name for a column, such as `Sentence 1` or `ticket_id`."""
    if not could_be_name(cell) or not has_word(cell) or is_figure(cell):
        return False
    parts = words(cell)
    if "_" in cell and " " not in cell.strip():
        return not is_label(cell)
    # "A question" and "No comment" are texts.
    if len(parts) > 1 and parts[0] in ("a", "no", "one") and " " in cell.strip():
        return False
    return parts != ["no"] and all(has_word(word) or word in SIDE_WORDS for word in parts)


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, date, time or serial number."""
    return bool(_FIGURE.fullmatch(cell.strip()))


def is_missing(cell: str) -> bool:
    """Whether a cell is a mark for no value, such as NA."""
    return len(cell) < 100 and plain(cell) in _MISSING


def grade(cell: str) -> float:
    """A number with a decimal point or comma, or yes or no; NaN if missing; else ValueError."""
    return label_value(None if is_missing(cell) else normalize("NFKC", cell).replace(",", "."))


def is_label(cell: str) -> bool:
    """Whether a cell is a grade, or a word for yes or no."""
    if len(cell) > 100:
        return False
    try:
        value = grade(cell)
    except ValueError:
        return False
    return value == value


def added_by_likewise(names: Sequence[str]) -> set[str]:
    """Those of a table's columns that an earlier run has added. They come after its own."""
    added = {name for name in names[1:] if name.startswith("likewise_")}
    for sign, pattern in _RESULTS.items():
        if sign in names:
            found = [name for name in names[1:] if re.fullmatch(pattern, name)]
            # Where a name was taken, the run's own column has the prefix.
            added.update(name for name in found if f"likewise_{name}" not in names)
    return added


def filled(cells: Iterable[str]) -> list[str]:
    """The cells that are not blank."""
    return [cell for cell in cells if cell.strip()]


def numbered(count: int) -> list[str]:
    """Names for the columns of a table that has none."""
    return ["text"] if count == 1 else [f"column_{number + 1}" for number in range(count)]


def distinct(names: Sequence[str]) -> list[str]:
    """Names that all differ, for formats that need it: the second `note` becomes `note_2`."""
    taken, result = set(names), dict[str, None]()
    for position, name in enumerate(names):
        if name in result:
            name = name or "column"
            number = 2 if names[position] else position + 1
            while f"{name}_{number}" in taken:
                number += 1
            name = f"{name}_{number}"
            taken.add(name)
        result[name] = None
    return list(result)
