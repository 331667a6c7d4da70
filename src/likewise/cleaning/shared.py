"""Prompts and footers: the sentences that many texts start or end with, and that are no message."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow.compute as pc

from likewise.cleaning.steps import Rule, unless_empty
from likewise.text.columns import Column

_BREAK = re.compile(r"([.!?:][\"')\]]?\s+|\n\s*)")
# The words of instructions and of small print.
_FORMAL = Rule(
    r"""(?i)\byou(?:\ are|'re)\ (?:an?|the)\b | \bact\ as\b | \bstep.by.step\b | \byour\ task\b
    | \bthe\ following\ (?:\w+\ )?(?:question|text|sentence|passage|problem|review|message|ticket)s?\b
    | \b(?:question|text|passage)\ below\b | \bbelow\ is\ an?\b
    | (?:^|[.\n]\s*)(?:please\ )?
      (?:answer|respond|translate|summari[sz]e|classify|rewrite|paraphrase|solve)\ (?!me\b)
    | (?:^|[.\n]\s*)\W*(?:question|answer|instruction|input|response|user|assistant|q|a):
    | \b(?:all\ rights\ reserved|privacy\ policy|registered\ (?:in|office)|do\ not\ reply
         |(?:to|or)\ unsubscribe|automatically\ generated|follow\ us|contacting\ us)\b"""
)
_PERSONAL = Rule(r"\b(?i:i|my|me)\b")
_FEW, _MANY = 3, 10  # Texts. Two may share a sentence by chance; a file may have many prompts.
_LONG = 10  # Words, which people do not happen to write alike.


class Shared(NamedTuple):
    """Each kind is ordered with the longest first."""

    prompts: list[str]
    footers: list[str]

    def strip(self, texts: Column) -> Column:
        """A text that has nothing else stays whole."""
        for parts, has, is_first in (
            (self.prompts, pc.starts_with, True),
            (self.footers, pc.ends_with, False),
        ):
            is_cut = None
            for part in parts:
                is_found = has(texts, part)
                is_found = is_found if is_cut is None else pc.and_not(is_found, is_cut)
                is_cut = is_found if is_cut is None else pc.or_(is_found, is_cut)
                before, size = texts.filter(is_found), len(part)
                after = pc.utf8_slice_codeunits(before, *((size,) if is_first else (0, -size)))
                texts = pc.replace_with_mask(texts, is_found, unless_empty(after, before))
        return texts


def find_shared(texts: list[str]) -> Shared:
    copies = Counter(filter(None, texts))
    forward, backward = [], []
    for text in copies:
        pieces = _BREAK.split(text)
        if len(pieces) > 1:
            sentences = list(map(str.__add__, pieces[::2], [*pieces[1::2], ""]))
            forward.append(sentences)
            # A footer takes the space before it along, so that it starts with a whole word.
            backward.append(_from_the_end(sentences))
    return Shared(_parts(forward, copies, True), _parts(backward, copies, False))


def _from_the_end(sentences: list[str]) -> list[str]:
    bare = [sentence.rstrip() for sentence in sentences]
    gaps = ["", *(whole[len(part) :] for whole, part in zip(sentences, bare, strict=True))]
    return list(map(str.__add__, gaps, bare))[::-1]


def _parts(texts: list[list[str]], copies: Counter[str], is_first: bool) -> list[str]:
    def join(sentences: list[str]) -> str:
        return "".join(sentences if is_first else sentences[::-1])

    total, parts = len(copies), []
    fewest = 2 if total == 2 else min(max(total // 4, _FEW), _MANY)
    waiting = [(texts, 0)]
    while waiting:
        group, start = waiting.pop()
        for sharers, stop in _runs(group, start, fewest):
            run = join(sharers[0][start:stop])
            rests = [join(text[stop:]) for text in sharers]
            if _is_boilerplate(run.strip(), rests, total, copies[run.strip()]):
                parts.append(join(sharers[0][:stop]))
                waiting.append((sharers, stop))
            elif stop < _MANY and not start:
                # The sentence may open several longer runs, which can each be judged.
                parts += [
                    join(some[0][:end])
                    for some, end in _runs(sharers, stop, fewest)
                    if _FORMAL.pattern.search(join(some[0][stop:end]))
                    and not _PERSONAL.pattern.search(run)
                ]
    return sorted(parts, key=len, reverse=True)


def _runs(texts: list[list[str]], start: int, fewest: int) -> Iterator[tuple[list[list[str]], int]]:
    """The groups of texts that have one sentence at `start`, and where each stops agreeing."""
    groups = defaultdict(list)
    for text in texts:
        if len(text) > start + 1:
            groups[text[start]].append(text)
    for group in groups.values():
        if len(group) >= fewest:
            stop = start + 1
            while all(len(text) > stop + 1 and text[stop] == group[0][stop] for text in group):
                stop += 1
            yield group, stop


def _is_boilerplate(run: str, rests: list[str], total: int, alone: int) -> bool:
    """`alone` counts the texts that say nothing but `run`, which shows it to be a message."""
    count, words = len(rests), len(run.split())
    if _FORMAL.pattern.search(run):
        return True
    if count < _FEW or alone * 20 > count or _PERSONAL.pattern.search(run):
        return False
    # Where the rest only fills in a name or a number, the shared part is what the texts say.
    messages = {re.sub(r"\S*\d\S*", "", rest) for rest in rests if len(rest.split()) >= 3}
    if len(messages) * 2 < count:
        return False
    if words >= _LONG and not run.endswith("?"):
        return count * 50 >= total
    is_slight = words < 3 or run.endswith("?")
    return count >= _MANY // 2 and count >= total * (0.9 if is_slight else 0.5)
