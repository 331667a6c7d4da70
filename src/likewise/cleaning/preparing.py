"""Decides how a job's texts are prepared, and warns of those that would be scored badly."""

from typing import TYPE_CHECKING

from likewise.errors import warn

if TYPE_CHECKING:
    from likewise.cleaning.cleaner import Cleaner
    from likewise.text.columns import Column, Texts

_CLUTTERED = (
    "have markup, quoted replies, greetings, signatures or a shared prompt, which distort their "
    "scores. Add --clean to compare them without these."
)
_FOREIGN = (
    "are not in English, and this model reads only English. Use --model "
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --careful."
)


class Preparer:
    """Gives texts as they are to be compared. It can be pickled, with what it has learned."""

    def __init__(self, clean: bool | None, needs_english: bool) -> None:
        self._clean = clean
        self._needs_english = needs_english
        self._cleaners: dict[tuple[str, object], Cleaner | None] = {}
        self._warned: set[tuple[str, str]] = set()

    def prepare(self, texts: "Column", source_name: str, column: object = None) -> "Column":
        """Learns, and warns, from the first texts that it gets of each source and column."""
        return self._prepare([texts], source_name, column)[0]

    def prepare_pairs(
        self, lefts: "Column", rights: "Column", source_name: str
    ) -> tuple["Column", "Column"]:
        """What is learned from either side is taken out of both, so equal texts stay equal."""
        lefts, rights = self._prepare([lefts, rights], source_name, "pairs")
        return lefts, rights

    def prepare_typed(self, texts: list[str], name: str) -> list[str]:
        """For a few texts from the command line, which are not worth loading Arrow for."""
        from likewise.text.columns import utf8

        utf8(texts)  # Refuses what is not valid Unicode.
        if self._clean:
            from likewise.cleaning.cleaner import clean

            texts = clean(texts)
        self._check(texts, name)
        return texts

    def _prepare(self, columns: list["Column"], name: str, key: object) -> list["Column"]:
        if not len(columns[0]):
            return columns
        is_first = (name, key) not in self._cleaners
        if is_first:
            self._cleaners[name, key] = self._learn(columns)
        if cleaner := self._cleaners[name, key]:
            columns = list(map(cleaner, columns))
        for texts in columns if is_first else ():
            self._check(texts, name)
        return columns

    def _learn(self, columns: list["Column"]) -> "Cleaner | None":
        if not self._clean:
            return None
        from likewise.cleaning.cleaner import Cleaner

        return Cleaner(*columns)

    def _check(self, texts: "Texts", name: str) -> None:
        from likewise.cleaning.survey import count_cluttered, count_foreign, survey_sample

        sample = survey_sample(texts)
        for applies, count_of, problem in (
            (not self._clean, count_cluttered, _CLUTTERED),
            (self._needs_english, count_foreign, _FOREIGN),
        ):
            is_due = applies and (name, problem) not in self._warned
            if is_due and (count := count_of(sample)).is_much:
                self._warned.add((name, problem))
                warn(f"{count.found} of {count.checked} texts checked in {name} {problem}")
