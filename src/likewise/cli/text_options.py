"""--clean, and the warnings about texts that would be scored badly."""

from typing import TYPE_CHECKING, Annotated

import typer

from likewise.errors import warn

if TYPE_CHECKING:
    from likewise.cleaning.cleaner import Cleaner
    from likewise.cleaning.survey import Count
    from likewise.scoring.model import Model
    from likewise.text.columns import Column

CleanOption = Annotated[
    bool,
    typer.Option(
        "--clean",
        help="Compare texts without markup, quoted replies, greetings, signatures, or a prompt or "
        "footer that many rows share.",
    ),
]
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Preparer:
    """Gives texts as they are to be compared. It can be pickled, with what it has learned."""

    def __init__(self, clean: bool, model: "Model | None") -> None:
        self._clean = clean
        self._needs_english = model is not None and model.scorer.english_only
        self._cleaners: dict[tuple[str, object], Cleaner | None] = {}
        self._warned: set[tuple[str, str]] = set()

    def prepare(self, texts: "Column", source_name: str, column: object = None) -> "Column":
        """Learns, and warns, from the first texts that it gets of each source and column."""
        from likewise.cleaning.cleaner import Cleaner
        from likewise.cleaning.survey import count_cluttered, count_foreign

        if not len(texts):
            return texts
        key = source_name, column
        is_first = key not in self._cleaners
        if is_first:
            self._cleaners[key] = Cleaner(texts) if self._clean else None
        if cleaner := self._cleaners[key]:
            texts = cleaner(texts)
        elif is_first:
            self._warn(
                count_cluttered(texts),
                source_name,
                "have markup, quoted replies, greetings, signatures or a shared prompt, which "
                "distort their scores. Add --clean to compare them without these.",
            )
        if is_first and self._needs_english:
            self._warn(
                count_foreign(texts),
                source_name,
                "are not in English, and this model reads only English. "
                f"Use --model {_MULTILINGUAL} --careful.",
            )
        return texts

    def _warn(self, count: "Count", source_name: str, problem: str) -> None:
        if count.is_much and (source_name, problem) not in self._warned:
            self._warned.add((source_name, problem))
            warn(f"{count.found:,} of {count.checked:,} texts checked in {source_name} {problem}")
