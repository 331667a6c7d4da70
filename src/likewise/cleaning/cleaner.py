"""Cleans texts: by rules first, and then of what a sample of them shares."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from likewise.cleaning.message import DETAIL_HINT, HINTS, has_words, message_of
from likewise.cleaning.sampling import sample_of
from likewise.cleaning.shared import Shared, find_shared
from likewise.progress import progress
from likewise.text.columns import Column, as_column, pack

_SAMPLE = 2_000
_FEW = 50  # Up to this many texts, the rules take less time than Arrow needs to compile the hints.
_BARE_ANSWER = r"^(?:\S+\s+){0,3}\S+$"  # Up to four words.
_BLOCK = 10_000  # Arrow compiles each pattern anew for each block.


def clean(texts: Iterable[Any]) -> list[str]:
    """The texts without markup, quoted replies, greetings, signatures, shared prompts or footers.

    What a sender wrote or forwarded stays, and so does a text that would become empty.

    Args:
        texts: A list or a column of texts. Prompts and footers are learned from these.

    >>> clean(["<p>Hi Sam,</p><p>I can&#39;t log in.</p><p>Kind regards,<br>Dana</p>"])
    ["I can't log in."]
    """
    column = as_column(texts)
    cleaned: list[str] = Cleaner(column)(column).to_pylist()
    return cleaned


class Cleaner:
    """Learns the prompts and footers of each sample, and then takes them all out of any texts.

    `is_wary` is for when nobody asked for cleaning: see `find_shared`.
    """

    def __init__(self, *samples: Column, is_wary: bool = False) -> None:
        columns = (column_of(sample_of(sample, _SAMPLE)) for sample in samples)
        found = [find_shared(_by_rules(_tidy(each)).to_pylist(), is_wary) for each in columns]
        self.shared = Shared(
            [prompt for each in found for prompt in each.prompts],
            [footer for each in found for footer in each.footers],
        )

    def to_dict(self) -> dict[str, list[str]]:
        """What was learned, for JSON."""
        return self.shared._asdict()

    @classmethod
    def from_dict(cls, learned: dict[str, list[str]]) -> "Cleaner":
        cleaner = cls()
        cleaner.shared = Shared(learned["prompts"], learned["footers"])
        return cleaner

    def __call__(self, texts: Column) -> Column:
        """The message of each text."""
        return _in_blocks(texts, lambda tidy: self._without_shared(_by_rules(tidy)))

    def with_shared(self, texts: Column, cleaned: Column | None = None) -> Column:
        """The messages with all that can tell two of them apart, such as a prompt or a quote.

        Given the `cleaned` texts, it does less work, and returns those if it has nothing to add.
        """
        detailed = partial(_by_rules, keeps_details=True)
        if cleaned is None or any(self.shared):
            return _in_blocks(texts, detailed)
        may_differ = pc.and_(
            pc.not_equal(texts, cleaned), pc.match_substring_regex(texts, DETAIL_HINT)
        )
        result = _with_replaced(cleaned, may_differ, _in_blocks(texts.filter(may_differ), detailed))
        return cleaned if result.equals(cleaned) else result

    def pairs(self, lefts: Column, rights: Column) -> tuple[Column, Column]:
        """Cleans both sides, but leaves what alone tells two texts apart.

        That is two prompts before one text, or the two mails that one bare "Yes" answers.
        """
        cleaned = self(lefts), self(rights)
        is_equal = pc.and_(pc.equal(*cleaned), pc.not_equal(lefts, rights))
        body = cleaned[0].filter(is_equal)
        whole = [_in_blocks(side.filter(is_equal), _with_question) for side in (lefts, rights)]
        both_lost = pc.and_(pc.not_equal(whole[0], body), pc.not_equal(whole[1], body))
        is_kept = pc.and_(both_lost, pc.not_equal(*whole))
        lefts, rights = (
            _with_replaced(side, is_equal, pc.if_else(is_kept, each, body))
            for side, each in zip(cleaned, whole, strict=True)
        )
        return lefts, rights

    def keep_telling(self, texts: Column) -> bool:
        """Forgets the prompts, or the footers, if nothing else tells some of the texts apart.

        Without them, a search among the texts could not choose between two. True if it forgot any.
        """
        prompts, footers = before = self.shared
        if len(set(prompts)) > 1 or len(set(footers)) > 1:
            plain = _tidy(_in_blocks(texts, _by_rules))
            self.shared = Shared(
                prompts=[] if _tell_apart(plain, prompts, is_first=True) else prompts,
                footers=[] if _tell_apart(plain, footers, is_first=False) else footers,
            )
        return self.shared != before

    def _without_shared(self, texts: Column) -> Column:
        bodies = _cut(texts, self.shared.prompts, is_first=True)
        bodies = _cut(bodies, self.shared.footers, is_first=False)
        # A prompt may have stood before a greeting, or a footer after a signature.
        is_cut = pc.not_equal(bodies, texts)
        return _with_replaced(bodies, is_cut, _by_rules(bodies.filter(is_cut)))


def column_of(texts: list[str]) -> Column:
    """`pa.array` would import pandas, which takes longer than most cleaning."""
    data, offsets = pack([text.encode() for text in texts])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def _in_blocks(texts: Column, step: Callable[[Column], Column]) -> Column:
    """Runs a step on the tidied texts. A text that it does not change keeps its own spaces."""
    blocks = []
    with progress("Cleaning", len(texts)) as show:
        for start in range(0, len(texts), _BLOCK):
            block = texts[start : start + _BLOCK]
            done = step(tidy := _tidy(block))
            blocks.append(pc.if_else(pc.equal(done, tidy), block, done))
            show(start + len(block))
    return pa.concat_arrays(blocks) if blocks else texts


def _with_replaced(texts: Column, is_chosen: Column, replacements: Column) -> Column:
    return pc.replace_with_mask(texts, is_chosen, replacements) if len(replacements) else texts


def _cut(texts: Column, parts: list[str], is_first: bool) -> Column:
    """Each text without the longest of the parts that it starts, or else ends, with."""
    has, result = pc.starts_with if is_first else pc.ends_with, texts
    for part in sorted(parts, key=len):
        is_found = has(texts, part)
        start, stop = (len(part), None) if is_first else (0, -len(part))
        rests = [text[start:stop].strip() for text in texts.filter(is_found).to_pylist()]
        # Where nothing would be left, a shorter part's result stands.
        earlier = result.filter(is_found).to_pylist()
        kept = [new if has_words(new) else old for new, old in zip(rests, earlier, strict=True)]
        result = _with_replaced(result, is_found, column_of(kept))
    return result


def _with_question(texts: Column) -> Column:
    """The messages, where a bare answer keeps the mail that it answers."""
    messages = _by_rules(texts)
    is_bare = pc.match_substring_regex(messages, _BARE_ANSWER)
    return _with_replaced(messages, is_bare, _by_rules(texts.filter(is_bare), keeps_details=True))


def _tell_apart(texts: Column, parts: list[str], is_first: bool) -> bool:
    """Whether one body stands with two different parts."""
    bodies = _cut(texts, parts, is_first)
    is_cut = pc.not_equal(bodies, texts)
    return len(pc.unique(bodies.filter(is_cut))) < len(pc.unique(texts.filter(is_cut)))


def _tidy(texts: Column) -> Column:
    texts = pc.replace_substring_regex(texts, "\r\n?", "\n")
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, "[\xa0\u202f]", " "))


def _by_rules(texts: Column, keeps_details: bool = False) -> Column:
    if len(texts) <= _FEW:
        return column_of([message_of(text, keeps_details) for text in texts.to_pylist()])
    is_hinted = pc.match_substring_regex(texts, HINTS[0])
    for hint in HINTS[1:]:
        is_hinted = pc.or_(is_hinted, pc.match_substring_regex(texts, hint))
    hinted = texts.filter(is_hinted).to_pylist()
    messages = {text: message_of(text, keeps_details) for text in set(hinted)}
    return _with_replaced(texts, is_hinted, column_of([messages[text] for text in hinted]))
