"""The public `Index`."""

import os
import threading
import uuid
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from likewise.cleaning.preparing import choose_cleaner
from likewise.collection import copies, thresholds
from likewise.collection.contrast import Contrast
from likewise.collection.ranking import check_top_k
from likewise.errors import InputError, warn
from likewise.jobs.index import store
from likewise.jobs.index.batching import Batcher
from likewise.jobs.index.hits import Hits
from likewise.jobs.index.look_up import Query, look_up, no_hits
from likewise.jobs.index.preparation import Preparation, preparation_of_format_1, stored_preparation
from likewise.jobs.index.segments import Entries, Segment, join_entries, tidied
from likewise.scoring.loading import ModelChoice, as_model, load
from likewise.scoring.model import Model, embed_for_search, unpack
from likewise.scoring.pickling import parcel_from, parcel_of
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column, as_column
from likewise.text.rows import NONE

Id = int | str
_CHECKED_TEXTS = 16  # Embedded again on loading, to see whether the stored vectors still hold.
_TELLING_ADD = 20  # Texts. Fewer do not decide that a larger index is cleaned.
_lock = threading.RLock()  # Not an index's own, so that an index can be copied and pickled.


class _Saved(NamedTuple):
    """The file that holds all below the position `added`, but for those `removed` since."""

    path: Path
    added: int
    removed: list[int] | None  # None if all of it must be written again.


class Index:
    """Embeds texts once, to be asked many times. Blank texts are never found.

    Its public methods are `add`, `remove`, `search`, `save` and `load`. `likewise.index` makes one
    of a table, with the rest of each row.

    Args:
        texts: The first texts.
        ids: A whole number or a text for each. By default, its position.
        model: A model, or what `likewise.load` takes.
        clean: Whether texts and queries are compared without markup, quoted mail, signatures and
            shared prompts. By default they are where they need it. The index keeps this setting.

    >>> Index(["Refund my order", "Reset my password"]).search("forgot my password")[0].text
    'Reset my password'
    """

    def __init__(
        self,
        texts: Iterable[Any] = (),
        *,
        ids: Iterable[Id] | None = None,
        model: ModelChoice = None,
        clean: bool | None = None,
    ) -> None:
        self.model, self._added = as_model(model), 0
        self.segments: list[Segment] = []
        self.preparation = Preparation(clean)
        self._originals: dict[int, str] = {}  # By position, of the texts that cleaning changed.
        self._contrast: Contrast | None = None
        self._batcher: Batcher[Query, Hits] = Batcher()
        self._positions: dict[Id, int] = {}
        self._saved: _Saved | None = None
        self._revisions: dict[Path, str] = {}  # Of every file that it has been in.
        self.add(texts, ids)

    def __len__(self) -> int:
        return len(self._positions)

    def __contains__(self, id: object) -> bool:
        return id in self._positions

    def __repr__(self) -> str:
        return f"<likewise.Index of {len(self):,} texts>"

    @property
    def ids(self) -> list[Id]:
        """In the order in which they were added."""
        return list(self._positions)

    def add(self, texts: Iterable[Any], ids: Iterable[Id] | None = None) -> list[Id]:
        """Returns the ids. By default a text's id is its position: how many were added before."""
        return self.add_rows(texts, ids, None)

    def add_rows(
        self,
        texts: Iterable[Any],
        ids: Iterable[Id] | None,
        cells: list[str] | None,
        name: str = "the texts",
    ) -> list[Id]:
        """`cells` hold the rest of each row, as JSON. `name` is for messages."""
        column, given = as_column(texts), None if ids is None else _as_ids(ids)
        with _lock:
            positions = np.arange(self._added, self._added + len(column))
            new: list[Id] = [*positions.tolist()] if given is None else given
            self._check_new(new, len(column))
            others = np.array(cells, object) if cells else np.full(len(new), None)
            self._decide_cleaning(column, name)
            entries = self._cleaned(Entries(positions, np.array(new, object), column, others))
            segment = Segment(self.model, entries)
            copies.warn_of_blanks(segment.numbers == NONE, "candidates", "left out of the search")
            self._take_in(segment)
            self._added += len(new)
        return new

    def _decide_cleaning(self, new: Column, name: str) -> None:
        """The first texts that need cleaning decide for all, those that are there included."""
        clean, cleaner = self.preparation
        if cleaner is None and len(new) >= (1 if clean else max(min(len(self), _TELLING_ADD), 1)):
            cleaner = choose_cleaner([(new, name)], clean, is_searched=True)
            self.preparation = Preparation(clean, cleaner)
            if cleaner and len(self):
                entries, self.segments = self._cleaned(entries_of(self)), []
                self._contrast = None
                self._take_in(Segment(self.model, entries))
                self._saved = self._saved and self._saved._replace(removed=None)

    def _cleaned(self, given: Entries) -> Entries:
        """The entries as they are compared. Notes the texts that this changes."""
        if not self.preparation.cleaner:
            return given
        texts = self.preparation.cleaner(given.texts)
        rows = np.flatnonzero(pc.not_equal(texts, given.texts))
        originals = given.texts.take(rows).to_pylist()
        self._originals.update(zip(given.positions[rows].tolist(), originals, strict=True))
        return given._replace(texts=texts, vectors=None)

    def as_given(self, entries: Entries) -> Column:
        """The texts of some entries, as they were before any cleaning."""
        if not self._originals:
            return entries.texts
        both = zip(entries.positions.tolist(), entries.texts.to_pylist(), strict=True)
        return as_column([self._originals.get(position, text) for position, text in both])

    def prepare(
        self, texts: Column, clean: bool | None = None, name: str = "the queries"
    ) -> Column:
        """Queries as they are compared with this index's texts.

        `clean` counts only if the index has no setting of its own and its texts needed no cleaning,
        as when mails are matched to an FAQ.
        """
        own, cleaner = self.preparation
        if cleaner or own is False:
            return cleaner(texts) if cleaner else texts
        cleaner = choose_cleaner([(texts, name)], own or clean)
        return self._unless_there(texts, cleaner(texts)) if cleaner else texts

    def prepare_with_shared(self, texts: Column, clean: bool | None = None) -> Column:
        """As `prepare`, but with all that can tell two messages apart: see `Preparer`."""
        from likewise.cleaning.cleaner import Cleaner

        own, cleaner = self.preparation
        if cleaner:
            return cleaner.with_shared(texts)
        is_left = own is False or clean is False
        return texts if is_left else self._unless_there(texts, Cleaner().with_shared(texts))

    def _unless_there(self, given: Column, cleaned: Column) -> Column:
        """A query that an index of uncleaned texts has, to the letter, stays as it is."""
        changed = given.filter(pc.not_equal(given, cleaned))
        if not (len(changed) and self.segments):
            return cleaned
        own = (segment.entries.texts for segment in self.segments)
        there = pa.concat_arrays([texts.filter(pc.is_in(texts, changed)) for texts in own])
        return pc.if_else(pc.is_in(given, there), given, cleaned)

    def _take_in(self, segment: Segment) -> None:
        if self._contrast is not None:
            segment.count_in(self._contrast)
        self.segments = tidied(self.model, [*self.segments, segment])
        self._positions.update(
            zip(segment.entries.ids, segment.entries.positions.tolist(), strict=True)
        )

    def _check_new(self, ids: list[Id], count: int) -> None:
        if len(ids) != count:
            raise InputError(f"got {count:,} texts but {len(ids):,} ids. Give one for each text.")
        if len(set(ids)) < count or not self._positions.keys().isdisjoint(ids):
            seen = set(self._positions)
            repeated = next(id for id in ids if id in seen or seen.add(id))  # type: ignore[func-returns-value]
            raise InputError(
                f"the id {repeated!r} would stand for two texts. Give each its own id; to replace "
                "a text, remove its id first."
            )

    def remove(self, ids: Iterable[Id]) -> None:
        """If one of the ids is not there, none is removed."""
        gone = dict.fromkeys(_as_ids(ids))
        with _lock:
            for id in gone:
                if id not in self:
                    raise InputError(
                        f"the index has no id {id!r}. Name ids that it has, as in .ids."
                    )
            positions = np.array([self._positions.pop(id) for id in gone], np.int64)
            for position in positions.tolist():
                self._originals.pop(position, None)
            for segment in self.segments:
                if len(rows := np.flatnonzero(np.isin(segment.entries.positions, positions))):
                    if self._contrast is not None:
                        segment.count_in(self._contrast, rows, times=-1)
                    segment.remove(rows)
            self.segments = tidied(self.model, self.segments)
            if self._saved and self._saved.removed is not None:
                self._saved.removed.extend(positions.tolist())

    def search(self, query: str, top_k: int = 5, *, min_score: float = 0) -> Hits:
        """Up to `top_k` texts that score at least `min_score` against the query."""
        if isinstance(query, Iterable) and not isinstance(query, str):
            raise InputError("search takes one text. For a list of queries, use likewise.match.")
        return self.search_prepared(query, self.prepare(as_column([query])), top_k, min_score)

    def search_prepared(self, query: str, texts: Column, top_k: int, min_score: float) -> Hits:
        """`texts` is what `prepare` made of the query."""
        top_k, min_score = min(check_top_k(top_k), len(self)), thresholds.check_min_score(min_score)
        asked = Embedded(texts, embed_for_search(self.model, texts))
        if not asked.vectors.any():
            warn("the query is blank, so nothing is found.")
            return no_hits()
        hits = self._batcher.ask(Query(asked, top_k, min_score), self._look_up)
        for rank, position in enumerate(hits.indices.tolist()):
            hits.texts[rank] = self._originals.get(position, hits.texts[rank])
        return hits

    def _look_up(self, queries: list[Query]) -> list[Hits]:
        """The statistics are counted for the first search, and kept up to date from then on."""
        if (contrast := self._contrast) is None:
            with _lock:
                contrast = Contrast()
                for segment in self.segments:
                    segment.count_in(contrast)
                self._contrast = contrast
        return look_up(self.model, self.segments, contrast, queries)

    def expect_vacant(self, path: Path) -> None:
        """Have `save` refuse to replace an index that another process makes there meanwhile."""
        self._revisions[_as_path(path)] = store.NO_REVISION

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, whole or not at all. To the file that it came from, only what is new."""
        file, origin, revision = _as_path(path), self.model.origin, uuid.uuid4().hex
        with _lock:
            is_vacant = store.is_vacant(file)
            saved = None if is_vacant else self._saved
            removed = saved.removed if saved and saved.path == file else None
            start = saved.added if saved and removed is not None else 0
            entries = entries_of(self, start, self.model.scorer.is_slow_to_search)
            originals = {at: text for at, text in self._originals.items() if at >= start}
            files = parcel_of(self.model.scorer).files if origin is None and removed is None else {}
            settings = self.preparation.to_settings() | {
                "model": origin,
                "signature": self.model.signature,
                "added": self._added,
                "revision": revision,
            }
            expected = store.NO_REVISION if is_vacant else self._revisions.get(file)
            store.write(file, store.Stored(settings, entries, originals, files), removed, expected)
            self._saved = _Saved(file, self._added, [])
            self._revisions[file] = revision

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, model: ModelChoice = None) -> "Index":
        """Open what `save` wrote, with its own model or another. Stale vectors are made anew."""
        file = _as_path(path)
        settings, entries, originals, files = store.read(file)
        index = cls(model=_stored_model(settings["model"], files, file) if model is None else model)
        is_same = index.model.signature == settings["signature"]
        is_same &= model is None or list(index.model.origin or ()) == settings["model"]
        if entries.vectors is not None:
            first = entries.vectors[:_CHECKED_TEXTS]
            now = index.model.scorer.embed_for_search(entries.texts[:_CHECKED_TEXTS])[0]
            is_same = is_same and now.shape == first.shape and np.allclose(now, first, atol=1e-3)
        if "clean" in settings:
            index.preparation, index._originals = stored_preparation(settings), originals
            given = entries.texts if is_same else index.as_given(entries)
        else:
            index.preparation, given = preparation_of_format_1(entries)
            is_same = is_same and not index.preparation.cleaner
        if not is_same:  # Another release may also clean by other rules.
            index._originals = {}
            entries = index._cleaned(entries._replace(texts=given, vectors=None))
        index._take_in(Segment(index.model, entries))
        index._added = settings["added"]
        index._saved = _Saved(file, index._added, [] if is_same else None)
        index._revisions[file] = settings["revision"]
        return index


def entries_of(index: Index, start: int = 0, vectors: bool = False) -> Entries:
    """All from the position `start` on."""
    nothing = Entries(
        np.empty(0, np.int64), np.empty(0, object), as_column([]), np.empty(0, object)
    )
    return join_entries([each.live(start, vectors) for each in index.segments] or [nothing])


def entries_at(index: Index, positions: Any) -> Entries:
    parts = [
        each.entries.take(np.flatnonzero(np.isin(each.entries.positions, positions)))
        for each in index.segments
    ]
    found = join_entries(parts) if parts else entries_of(index)
    return found.take(found.positions.searchsorted(positions))


def _stored_model(origin: list[Any] | None, files: dict[str, bytes], path: Path) -> Model:
    if origin is None:
        return unpack(parcel_from(files))
    try:
        return load(origin[0], recipe=origin[1], careful=origin[2])
    except InputError as error:
        raise InputError(
            f"the index {path} needs its model, or another as --model: {error}"
        ) from error


def _as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{path!r} is no path. Give that of the index's file.")
    return Path(path).expanduser().resolve()


def _as_ids(ids: Any) -> list[Id]:
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise InputError(f"got {ids!r:.60} as the ids. Give a list, even of one.")
    found: list[Id] = []
    for id in ids.to_pylist() if isinstance(ids, pa.Array | pa.ChunkedArray) else ids:
        is_whole = isinstance(id, Integral) and not isinstance(id, bool) and abs(int(id)) < 2**63
        if not (is_whole or isinstance(id, str)):
            raise InputError(
                f"the id {id!r:.60} is no text and no whole number of 64 bits. Give those."
            )
        found.append(int(id) if is_whole else str(id))
    return found
