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

from likewise.collection import copies, thresholds
from likewise.collection.candidates.nearest import NONE
from likewise.collection.ranking import check_top_k
from likewise.errors import InputError, warn
from likewise.jobs.index import store
from likewise.jobs.index.hits import Hits
from likewise.jobs.index.segments import Entries, Segment, join_entries, tidied
from likewise.scoring.loading import ModelChoice, as_model, load
from likewise.scoring.model import Model, embed_for_search, unpack
from likewise.scoring.pickling import parcel_from, parcel_of
from likewise.scoring.results import kind_names
from likewise.scoring.scorer import Embedded
from likewise.text.columns import as_column

Id = int | str
_CHECKED_TEXTS = 16  # Embedded again on loading, to see whether the stored vectors still hold.
_lock = threading.RLock()  # Not an index's own, so that an index can be copied and pickled.


class _Saved(NamedTuple):
    """The file that holds all below the position `added`, but for those `removed` since."""

    path: Path
    added: int
    removed: list[int] | None  # None if all of it must be written again.


class Index:
    """Embeds texts once, to be asked many times. Blank texts are never found.

    `model`, `segments` and `add_rows` are for the rest of likewise, not for users.
    """

    def __init__(
        self,
        texts: Iterable[Any] = (),
        *,
        ids: Iterable[Id] | None = None,
        model: ModelChoice = None,
    ) -> None:
        self.model, self._added = as_model(model), 0
        self.segments: list[Segment] = []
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
        self, texts: Iterable[Any], ids: Iterable[Id] | None, cells: list[str] | None
    ) -> list[Id]:
        column, given = as_column(texts), None if ids is None else _as_ids(ids)
        with _lock:
            positions = np.arange(self._added, self._added + len(column))
            new: list[Id] = [*positions.tolist()] if given is None else given
            self._check_new(new, len(column))
            others = np.array(cells, object) if cells else np.full(len(new), None)
            segment = Segment(self.model, Entries(positions, np.array(new, object), column, others))
            copies.warn_of_blanks(segment.numbers == NONE, "candidates", "left out of the search")
            self._take_in(segment)
            self._added += len(new)
        return new

    def _take_in(self, segment: Segment) -> None:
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
            for segment in self.segments:
                if len(rows := np.flatnonzero(np.isin(segment.entries.positions, positions))):
                    segment.remove(rows)
            self.segments = tidied(self.model, self.segments)
            if self._saved and self._saved.removed is not None:
                self._saved.removed.extend(positions.tolist())

    def search(self, query: str, top_k: int = 5, *, min_score: float = 0) -> Hits:
        """Up to `top_k` texts that score at least `min_score` against the query."""
        if isinstance(query, Iterable) and not isinstance(query, str):
            raise InputError("search takes one text. For a list of queries, use likewise.match.")
        top_k, min_score = min(check_top_k(top_k), len(self)), thresholds.check_min_score(min_score)
        texts = as_column([query])
        asked = Embedded(texts, embed_for_search(self.model, texts))
        found: list[tuple[Any, ...]] = []
        if not (is_readable := asked.vectors.any()):
            warn("the query is blank, so nothing is found.")
        for segment in self.segments if is_readable else ():
            ranking = segment.rank(self.model, asked, top_k)
            kept = ranking.scores >= min_score
            positions, ids, hits, *_ = segment.entries.take(ranking.indices[kept])
            kinds = kind_names(ranking.conflicts[kept])
            found += zip(positions, hits.to_pylist(), ranking.scores[kept], kinds, ids, strict=True)
        found.sort(key=lambda hit: (-hit[2], hit[1] != query))
        columns: Any = enumerate((np.int64, object, np.float32, object, object))
        return Hits(*(np.array([hit[n] for hit in found[:top_k]], kind) for n, kind in columns))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, whole or not at all. To the file that it came from, only what is new."""
        file, origin, revision = _as_path(path), self.model.origin, uuid.uuid4().hex
        with _lock:
            saved = (
                self._saved if self._saved and self._saved.path == file and file.exists() else None
            )
            removed = saved.removed if saved else None
            start = saved.added if saved and removed is not None else 0
            entries = entries_of(self, start, self.model.scorer.is_slow_to_search)
            files = parcel_of(self.model.scorer).files if origin is None and removed is None else {}
            settings = {"model": origin, "signature": self.model.signature, "added": self._added}
            stored = store.Stored(settings | {"revision": revision}, entries, files)
            store.write(file, stored, removed, self._revisions.get(file))
            self._saved = _Saved(file, self._added, [])
            self._revisions[file] = revision

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, model: ModelChoice = None) -> "Index":
        """Open what `save` wrote, with its own model or another. Stale vectors are made anew."""
        file = _as_path(path)
        settings, entries, files = store.read(file)
        index = cls(model=_stored_model(settings["model"], files, file) if model is None else model)
        is_same = index.model.signature == settings["signature"]
        is_same &= model is None or list(index.model.origin or ()) == settings["model"]
        if entries.vectors is not None:
            first = entries.vectors[:_CHECKED_TEXTS]
            now = index.model.scorer.embed_for_search(entries.texts[:_CHECKED_TEXTS])[0]
            is_same = is_same and now.shape == first.shape and np.allclose(now, first, atol=1e-3)
        index._take_in(Segment(index.model, entries if is_same else entries._replace(vectors=None)))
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
