"""Prompts and footers: the sentences that many texts start or end with, and that are no message."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from likewise.cleaning.rule import Rule
from likewise.text.sentences import sentences_of

_INSTRUCTION = Rule(
    r"""(?i)\byou(?:\ are|'re)\ an?\b | \bact\ as\b | \bthink\ step.by.step\b | \byour\ task\b
    | \bthe\ following\ (?:\w+\ )?(?:question|text|sentence|passage|problem|review)s?\b
    | \b(?:question|text|passage)\ below\b | \bbelow\ is\ an?\b"""
)
# These words can also be what a customer asks for.
_FORMAL = Rule(
    r"""(?i)(?:^|[.\n]\s*)(?:please\ )?
      (?:answer|respond|translate|summari[sz]e|classify|rewrite|paraphrase|solve)\b(?!:)
    | \b(?:all\ rights\ reserved|privacy\ policy|registered\ (?:in|office)|do\ not\ reply
         |(?:to|or)\ unsubscribe|automatically\ generated|follow\ us|for\ contacting)\b"""
)
_TASK = Rule(
    r"""(?i)(?:please\ )?(?:read|write|given|decide|extract|identify|explain|generate|determine
        |label|rate|choose|describe|analy[sz]e|evaluate|convert|correct|in\ this\ task
        |you\ will)\b"""
)
_LABEL = Rule(r"(?i)\W*(?:question|answer|instruction|input|response|user|assistant|q|a):\s*")
_PERSONAL = Rule(r"\b(?i:i|my|me)\b")
# Code and logs repeat lines too, but not sentences.
_WORD = Rule(r"(?<!\S)[^\W\d_]+(?:['’-]\w+)*[.,:;!?]?(?!\S)")
_STOP = Rule(r"[.!?:](?:\s|$)|^[A-Z][a-z]*\ ")
_FEW, _MANY = 3, 10  # Texts. Two may share a sentence by chance; a file may have many prompts.
_LONG = 10  # Words, which people do not happen to write alike.


class Shared(NamedTuple):
    prompts: list[str]
    footers: list[str]


def find_shared(texts: list[str], is_wary: bool) -> Shared:
    """The prompts and footers of some texts.

    If `is_wary`, a sentence that could be a message counts only where nearly every text has it, so
    that it tells none apart.
    """
    copies = Counter(filter(None, texts))
    forward, backward = [], []
    for text in copies:
        if len(sentences := sentences_of(text)) > 1:
            forward.append(sentences)
            # A footer takes the space before it along, so that it starts with a whole word.
            backward.append(_from_the_end(sentences))
    return Shared(
        prompts=_parts(forward, copies, is_first=True, is_wary=is_wary),
        footers=_parts(backward, copies, is_first=False, is_wary=is_wary),
    )


def _from_the_end(sentences: list[str]) -> list[str]:
    bare = [sentence.rstrip() for sentence in sentences]
    gaps = ["", *(whole[len(part) :] for whole, part in zip(sentences, bare, strict=True))]
    return list(map(str.__add__, gaps, bare))[::-1]


def _parts(
    texts: list[list[str]], copies: Counter[str], is_first: bool, is_wary: bool
) -> list[str]:
    def join(sentences: list[str]) -> str:
        return "".join(sentences if is_first else sentences[::-1])

    total, parts = len(copies), []
    fewest = 2 if total == 2 else min(max(total // 4, _FEW), _MANY)
    waiting = [(texts, 0)]
    while waiting:
        group, start = waiting.pop()
        for sharers, stop in _runs(group, start, fewest):
            if is_first and len(sharers) < _MANY:
                stop = _end_of_prompt(sharers[0], start, stop)
            run = join(sharers[0][start:stop]).strip()
            rests = [join(text[stop:]) for text in sharers]
            if _is_boilerplate(run, rests, total, copies[run], is_wary):
                parts.append(join(sharers[0][:stop]))
                waiting.append((sharers, stop))
            elif not start and not _PERSONAL.pattern.search(run):
                # Too slight by itself, it may open longer runs that are plainly no message.
                parts += [
                    join(some[0][:end])
                    for some, end in _runs(sharers, stop, fewest)
                    if _is_formal(join(some[0][stop:end]).strip())
                ]
    return parts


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


def _end_of_prompt(sentences: list[str], start: int, stop: int) -> int:
    """A few texts may share the start of their message as well as their prompt."""
    for place in range(stop - 1, start - 1, -1):
        if _LABEL.pattern.fullmatch(sentences[place]):
            return place + 1
    personal = (x for x in range(start + 1, stop) if _PERSONAL.pattern.search(sentences[x]))
    return next(personal, stop)


def _is_formal(run: str) -> bool:
    if _INSTRUCTION.pattern.search(run) or _LABEL.pattern.fullmatch(run):
        return True
    return bool(_FORMAL.pattern.search(run)) and not ("?" in run or _PERSONAL.pattern.search(run))


def _is_boilerplate(run: str, rests: list[str], total: int, alone: int, is_wary: bool) -> bool:
    """`alone` counts the texts that say nothing but `run`, which shows it to be a message."""
    count, words = len(rests), len(run.split())
    if _is_formal(run) and (words >= _LONG or not alone):
        return True
    is_prose = words >= 3 and len(_WORD.pattern.findall(run)) >= 0.7 * words
    if count < _FEW or alone * 20 > count or not (is_prose and _STOP.pattern.search(run)):
        return False
    # Where the rest only fills in a name or a number, the shared part is what the texts say.
    messages = {re.sub(r"\S*\d\S*", "", rest) for rest in rests if len(rest.split()) >= 3}
    if len(messages) * 2 < count:
        return False
    # The more it reads like a message, the more of the file must have it.
    if _PERSONAL.pattern.search(run):
        return words >= _LONG and "?" not in run and count >= max(2 * _MANY, 0.9 * total)
    if "?" in run:
        return count >= max(_MANY, 0.9 * total)
    if is_wary and not (words >= _LONG and _TASK.pattern.match(run)):
        return count >= max(_MANY / 2, 0.8 * total)
    return count >= (0.02 * total if words >= _LONG else max(_MANY / 2, 0.5 * total))
