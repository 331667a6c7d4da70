"""Picks the columns that hold texts or gold labels, where that is obvious."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from likewise.errors import InputError
from likewise.tables import names
from likewise.tables.columns import describe, find_column, listing
from likewise.tables.source import Source

_PROSE_WORDS = 3  # On average. Names, places and categories have fewer.
# A column hardly varies if one value has this share of the rows, or each comes this often. Both
# are past what a table of texts with many duplicates shows, and a doubt only costs a --column.
_COMMONEST_SHARE, _MEAN_REPEATS = 0.75, 3
_PEOPLE = frozenset("customer client user author owner agent employee person assignee".split())
# The STS Benchmark: genre, file, year, number, gold, text, text, and sometimes two sources.
_STSB_GOLD, _STSB_TEXTS = 4, (5, 6)


class _Profile(NamedTuple):
    position: int
    name: str  # Empty without a header.
    cells: list[str]  # The filled ones in the sample.

    @property
    def is_id(self) -> bool:
        return any(word in names.ID_WORDS for word in names.words(self.name)[-1:])

    @property
    def is_graded(self) -> bool:
        known = [cell for cell in self.cells if not names.is_missing(cell)]
        return 2 * sum(map(names.is_label, known)) > len(known)

    @property
    def is_text(self) -> bool:
        if self.is_id:
            return False
        if names.has_word(self.name, names.TEXT_WORDS):
            return self.is_bare_name or not self._is_values
        return bool(self.cells) and not self._is_values

    @property
    def is_bare_name(self) -> bool:
        """Such as `text` or `sentence_A`, but not `question_type`."""
        stem = self.stem
        return bool(stem) and names.has_word(stem[-1], names.TEXT_WORDS)

    @property
    def is_prose(self) -> bool:
        count = sum(len(cell.split(None, 50)) for cell in self.cells)
        return self.is_text and count >= _PROSE_WORDS * max(len(self.cells), 1)

    @property
    def is_key(self) -> bool:
        """Rows that share a customer or a city are not therefore duplicates."""
        if self.is_bare_name or self.is_prose:
            return False
        words = sum(len(cell.split()) for cell in self.cells)
        is_spaced = all(cell.isascii() or len(cell) < 15 for cell in self.cells)  # Chinese is not.
        return names.has_word(self.name, _PEOPLE) or (is_spaced and words < 1.5 * len(self.cells))

    @property
    def stem(self) -> tuple[str, ...]:
        """The name without what tells one side of a pair from the other."""
        return tuple(word for word in names.words(self.name) if word not in names.SIDE_WORDS)

    @property
    def _is_values(self) -> bool:
        count = sum(names.is_figure(cell) or names.is_label(cell) for cell in self.cells[:100])
        return 2 * count > len(self.cells[:100])


def text_column(
    source: Source,
    wanted: str | None = None,
    option: str = "--column",
    no_keys: bool = False,
    taken: Sequence[int] = (),
) -> int:
    """The position of the column that is `wanted`, or else of the one that plainly holds texts.

    `no_keys`: beside other data, single words or people's names are not taken for the texts.
    `taken` are columns that have another use, as those to group by have.
    """
    if wanted is not None:
        return find_column(source, wanted, option)
    added = names.added_by_likewise(source.names)
    profiles = [profile for profile in _profiles(source) if profile.name not in added]
    texts = [profile for profile in profiles if profile.is_text]
    texts = [profile for profile in texts if profile.position not in taken] or texts
    if no_keys and sum(not profile.is_id for profile in profiles) > 1 and len(texts) == 1:
        texts = [profile for profile in texts if not profile.is_key]
    named_text = [profile for profile in texts if names.plain(profile.name) == "text"]
    for candidates in (profiles, named_text, _likeliest(texts) or texts):
        if len(candidates) == 1:
            rivals = [profile for profile in profiles if profile.position not in taken]
            _check_varied(source, candidates[0], rivals, option)
            return candidates[0].position
    raise InputError(
        f"it is not clear which column of {source.name} holds the texts. {listing(source)} "
        f"Choose one with {option}."
    )


def pair_columns(source: Source, wanted: Sequence[str] | None = None) -> tuple[int, int]:
    """The positions of the two columns that are `wanted`, or that plainly form the pairs."""
    if len(source.names) == 1 and not source.sample:
        raise InputError(f"{source.name} is empty. Give a table with two texts in each row.")
    if len(source.names) == 1:
        remedy = "Give each text a column of its own."
        if source.dialect:
            remedy = "Put a tab between the two texts, or name the separator with --separator."
        raise InputError(
            f"{source.name} has one column, but a pair needs two. {listing(source)} {remedy}"
        )
    if wanted:
        left, right = (find_column(source, name, "--columns") for name in wanted)
        return left, right
    profiles = _profiles(source)
    if _is_stsb(source, profiles):
        return _STSB_TEXTS
    texts = [profile for profile in profiles if profile.is_text]
    likeliest = _likeliest(texts)
    choices = [_twins(profiles), likeliest, texts if len(likeliest) < 2 else []]
    if _is_semeval(source):  # Two texts, perhaps after the gold score, and then any notes.
        first = 0 if profiles[0].is_text else 1
        if all(profile.is_text for profile in profiles[first : first + 2]):
            is_id = len(likeliest) > 1 and profiles[first] not in likeliest
            choices.insert(2 if is_id else 0, profiles[first : first + 2])
    if not source.has_header or not source.sample or profiles[0].stem == profiles[1].stem:
        choices.append(profiles)
    for candidates in choices:
        if len(candidates) == 2:
            return candidates[0].position, candidates[1].position
    raise InputError(
        f"it is not clear which two columns of {source.name} to compare. {listing(source)} "
        "Choose them with --columns A B."
    )


def pair_choice(source: Source, sides: tuple[int, int]) -> str | None:
    """A sentence that names the columns, unless there was nothing to choose."""
    if len(source.names) == 2 and not source.has_header:
        return None
    left, right = (describe(source, position) for position in sides)
    return f"Comparing columns {left} and {right} of {source.name}."


def gold_column(source: Source, taken: Sequence[int] = ()) -> int | None:
    """The position of the column of gold labels, or None. `taken` are the text columns."""
    profiles = _profiles(source)
    if _is_stsb(source, profiles):
        return _STSB_GOLD
    others = [p for p in profiles if p.position not in taken and not p.is_id]
    others = [p for p in others if not p.name.startswith("likewise_")]  # An earlier run's scores.
    graded = [profile for profile in others if profile.is_graded]
    by_name = [
        [profile for profile in group if names.has_word(profile.name, words)]
        for group in (graded, others)
        for words in names.GOLD_WORDS
    ]
    unnamed = [profile for profile in graded if not _counts_rows(profile)]
    if not source.has_header:
        # The sample of a SemEval table may hold unscored rows only.
        unnamed = unnamed or graded or [profile for profile in others if not profile.cells][:1]
    found = next(filter(None, [*by_name, unnamed]), [])
    if len(found) > 1:
        raise InputError(
            f"it is not clear which column of {source.name} holds the gold labels. "
            f"{listing(source)} Choose one with --gold-column."
        )
    return found[0].position if found else None


def _profiles(source: Source) -> list[_Profile]:
    return [
        _Profile(at, name * source.has_header, names.filled(row[at] for row in source.sample))
        for at, name in enumerate(source.names)
    ]


def _check_varied(source: Source, chosen: _Profile, profiles: list[_Profile], option: str) -> None:
    """Rows that share a status or a line of small print are not therefore alike."""
    rows = len(source.sample)
    counts = Counter(row[chosen.position] for row in source.sample)
    if rows < 2 or not _hardly_varies(counts):
        return
    others = [profile for profile in profiles if profile is not chosen and not profile.is_id]
    if chosen.is_bare_name:  # Such a name is only doubted for another column of texts.
        others = [x for x in others if x.is_text and not names.has_word(x.name, _PEOPLE)]
    if any(len(set(profile.cells)) > len(counts) for profile in others):
        raise InputError(
            f"it is not clear which column of {source.name} holds the texts: column "
            f"{describe(source, chosen.position)} hardly varies in the first {rows:,} rows. "
            f"{listing(source)} Choose one with {option}."
        )


def _hardly_varies(counts: Counter[str]) -> bool:
    rows, most = counts.total(), max(counts.values())
    return most >= _COMMONEST_SHARE * rows or rows >= _MEAN_REPEATS * len(counts)


def _likeliest(texts: list[_Profile]) -> list[_Profile]:
    return [profile for profile in texts if profile.is_prose or profile.is_bare_name]


def _twins(profiles: list[_Profile]) -> list[_Profile]:
    """The columns that are named as two sides of one thing, like question1 and question2."""
    groups = defaultdict(list)
    for profile in profiles:
        if (
            names.words(profile.name)
            and not profile.is_id
            and (profile.is_text or not profile.cells)
        ):
            groups[profile.stem].append(profile)
    twins = [group for group in groups.values() if len(group) > 1]
    likely = [group for group in twins if _likeliest(group)]
    if not likely and len(_likeliest(profiles)) > 1:
        return []
    return [profile for group in likely or twins for profile in group]


def _is_semeval(source: Source) -> bool:
    return not source.has_header and source.dialect is not None and source.dialect.separator == "\t"


def _is_stsb(source: Source, profiles: list[_Profile]) -> bool:
    return (
        not source.has_header
        and len(profiles) > max(_STSB_TEXTS)
        and not any(profile.is_prose for profile in profiles[:_STSB_GOLD])
        and profiles[_STSB_GOLD].is_graded
        and all(profiles[position].is_text for position in _STSB_TEXTS)
    )


def _counts_rows(profile: _Profile) -> bool:
    """Whole numbers that rise row by row."""
    if len(profile.cells) < 3 or not all(cell.strip().isdecimal() for cell in profile.cells):
        return False
    numbers = list(map(float, profile.cells))
    return numbers == sorted(set(numbers))
