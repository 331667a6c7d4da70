"""Decides whether a job's texts are cleaned, and warns of those that the model cannot read."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from likewise.errors import warn

if TYPE_CHECKING:
    from likewise.cleaning.cleaner import Cleaner
    from likewise.text.columns import Column, Texts

_CLEANED = (
    "Cleaning %s: %d of %d texts checked have markup, quoted replies, greetings, signatures or a "
    "shared prompt, and are compared without these. --no-clean turns this off."
)
_TELLING = "The prompts or footers stay, since nothing else tells some rows of %s apart."
_FOREIGN = (
    "are not in English, so this model goes by their spelling and not by their meaning. For "
    "meaning, use --careful, with no --model or with a multilingual one."
)

_Key = tuple[str, object]  # A source's name, and one of its columns.


def needs_cleaning(texts: "Texts", name: str) -> bool:
    """Whether a sample of the texts has enough clutter to distort their scores. If so, says so."""
    from likewise.cleaning.survey import count_cluttered, survey_sample

    count = count_cluttered(survey_sample(texts))
    if count.is_much:
        logging.getLogger("likewise").info(_CLEANED, name, count.found, count.checked)
    return count.is_much


def choose_cleaner(
    named: Sequence[tuple["Column", str]], clean: bool | None, is_searched: bool = False
) -> "Cleaner | None":
    """One cleaner for columns that are compared with each other, or None to leave them all.

    `is_searched`: a query will have to choose among the texts of the last column.
    """
    if not (any(needs_cleaning(*each) for each in named) if clean is None else clean):
        return None
    from likewise.cleaning.cleaner import Cleaner

    cleaner = Cleaner(*(texts for texts, _ in named), is_wary=clean is None)
    if is_searched and clean is None and cleaner.keep_telling(named[-1][0]):
        logging.getLogger("likewise").info(_TELLING, named[-1][1])
    return cleaner


class Preparer:
    """Gives texts as they are to be compared. It can be pickled, with what it has learned.

    `clean` is True to clean always, False never, and None where a column needs it. All is decided
    and learned from the first texts that it gets of each source and column.
    """

    def __init__(self, clean: bool | None, needs_english: bool) -> None:
        self._clean = clean
        self._needs_english = needs_english
        self._cleaners: dict[_Key, Cleaner | None] = {}
        self._warned: set[str] = set()
        self._latest: dict[_Key, tuple[Column, Column]] = {}  # Given and cleaned, for with_shared.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_latest": {}}

    def prepare(self, texts: "Column", source_name: str, column: object = None) -> "Column":
        """The texts of one column, cleaned or not."""
        return self.prepare_together([(texts, source_name, column)])[0]

    def prepare_together(self, sides: Sequence[tuple["Column", str, object]]) -> list["Column"]:
        """Prepares each (texts, source_name, column) in one way, so that equal texts stay equal."""
        is_first = self._decide(sides, is_searched=len(sides) > 1)
        prepared = []
        for texts, name, column in sides:
            if cleaner := self._cleaners.get((name, column)):
                self._latest[name, column] = texts, cleaner(texts)
            prepared.append(self._latest[name, column][1] if cleaner else texts)
            if is_first:
                self.check_language(prepared[-1], name)
        return prepared

    def with_shared(self, texts: "Column", source_name: str, column: object = None) -> "Column":
        """As `prepare`, but with all that can tell two messages apart.

        That is shared prompts and footers, quoted mail, the addresses of links and images, and
        addressees. Where there is none, this is the very object that `prepare` gave.
        """
        self._decide([(texts, source_name, column)])
        if not (cleaner := self._cleaners.get((source_name, column))):
            return texts
        given, cleaned = self._latest.get((source_name, column), (None, None))
        return cleaner.with_shared(texts, cleaned if given is texts else None)

    def prepare_pairs(
        self, lefts: "Column", rights: "Column", source_name: str
    ) -> tuple["Column", "Column"]:
        """What is learned from either side is taken out of both, so equal texts stay equal."""
        is_first = len(lefts) and (source_name, "pairs") not in self._cleaners
        if not self._cleaners.get((source_name, "pairs")):
            # A pair's score depends on no other row, so cleaning can start at any batch.
            self._cleaners.pop((source_name, "pairs"), None)
        self._decide([(side, source_name, "pairs") for side in (lefts, rights)])
        if cleaner := self._cleaners.get((source_name, "pairs")):
            lefts, rights = cleaner.pairs(lefts, rights)
        for texts in (lefts, rights) if is_first else ():
            self.check_language(texts, source_name)
        return lefts, rights

    def prepare_typed(self, texts: list[str], name: str) -> list[str]:
        """For a few texts from the command line, which are not worth loading Arrow for."""
        from likewise.text.columns import utf8

        utf8(texts)  # Refuses what is not valid Unicode.
        if needs_cleaning(texts, name) if self._clean is None else self._clean:
            from likewise.cleaning.cleaner import Cleaner, column_of

            column = column_of(texts)
            texts = Cleaner(column, is_wary=self._clean is None)(column).to_pylist()
        self.check_language(texts, name)
        return texts

    def check_language(self, texts: "Texts", name: str) -> None:
        """Warns, once for each name, if the model reads only English and the texts are not."""
        from likewise.cleaning.survey import count_foreign, survey_sample

        if self._needs_english and name not in self._warned:
            count = count_foreign(survey_sample(texts))
            if count.is_much:
                self._warned.add(name)
                warn(f"{count.found} of {count.checked} texts checked in {name} {_FOREIGN}")

    def _decide(
        self, sides: Sequence[tuple["Column", str, object]], is_searched: bool = False
    ) -> bool:
        """Chooses the cleaner of sides that have none yet, and tells whether there were any."""
        new = [side for side in sides if len(side[0]) and side[1:] not in self._cleaners]
        if new:
            named = [(texts, name) for texts, name, _ in new]
            cleaner = choose_cleaner(named, self._clean, is_searched)
            self._cleaners.update({(name, column): cleaner for _, name, column in new})
        return bool(new)
