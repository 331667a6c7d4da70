"""The constants that decide scores. A model folder holds its own, and kernels read those."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK_WORDS = 64  # The workspace has room for no larger `block_words`.

# Frozen: what a folder that does not name a constant is scored with. Format 1 names none.
# A new rule may add a line. To tune a value for new models, override it in `CURRENT`.
FORMAT_1: dict[str, float] = {
    # Splitting a word that has no row. These three count bytes.
    "longest_spelled": 40,
    "longest_start": 18,
    "longest_ending": 10,
    # A correction takes hundreds of look-ups, so it is made only for a word with this share of
    # its text's squared weight. The word keeps some of its own vector, since it may be a name.
    "corrected_share": 0.125,
    "own_share": 0.3,
    # Below this cosine, aligning texts that share no content word gains nothing on dev;
    "far": 0.2,
    "fewest_words": 3,  # but with fewer content words in both, a typo can bring it that low.
    # How well a word is covered, from 0 to 1, by:
    "form_cover": 0.92,  # another form of it,
    "repeat_cover": 0.6,  # a twin that is already taken,
    "typo_cover": 0.95,  # a misspelling,
    "negated_cover": 0.95,  # and its negated opposite.
    "phrase_cover": 0.85,  # The same, for a phrase and its synonym,
    "like_phrase_cover": 0.72,  # for one that no dictionary lists,
    "initial_cover": 0.9,  # and for a name and its initial.
    "emoticon_weight": 0.4,
    "firm": 0.6,  # A word with at least this cover says the same as its partner.
    "twins_tried": 8,  # How many repeats of a word are looked at for the best company.
    "reach": 32,  # How far from its expected place, in words, a counterpart is looked for.
    "shortest_guess": 5,  # A shorter unknown word is only ever a typo of a common one,
    "shortest_blind_guess": 8,  # and only from this length on, of another unknown one.
    "shortest_root": 4,  # What must be left of two words after their opposed prefixes.
    "block_words": 64,  # Leftover words are compared each with each, in blocks of this many.
    "related": 0.2,  # Below this cosine, a listed relation is taken to be of another sense,
    "few_loose": 2,  # unless it is an opposite, and just this many pairs of words differ.
    "linked": 0.4,  # From this cosine on, a match is shown as a link.
    "synonym_lift": 0.6,  # A listed relation closes this share of the gap from a cosine to 1.
    "kin_lift": 0.4,
    "opposite_rank": 0.7,  # Only a closer match than this outranks a word's opposite.
    "rival_share": 0.4,  # Of their cosine, for two words that exclude each other.
    "scope": 12,  # A negation reaches to the end of its clause, or over this many words.
    "lead": 4,  # How many words before an opposite its negation or its verb may stand.
    "role_reach": 8,  # How many words may part a verb from its subject or object,
    "trade_reach": 24,  # and two words that trade roles from each other.
    # A missing word weighs at least this, unless it only holds the sentence together.
    "least_weight": 0.8,
    # A feature that counts something reaches one half at this amount.
    "half_missing": 2.0,
    "half_length": 6.0,
    "half_crossings": 2.0,
    "half_other": 1.0,
    "ceiling": 4.99,  # Only texts with the very same words score 5.
    # With a conflict, scores from 3 to 5 are squeezed into 3 to 3.9, which keeps their order.
    "squeeze_from": 3.0,
    "squeeze": 0.45,
    # Which edition of the rules reads the texts. The constants below belong to the second.
    "rules": 1,
    # Two codes conflict in one place if this share of the other words' weight is the same,
    "alike_in_place": 0.5,
    "alike_anywhere": 0.75,  # and from this share on, wherever they stand.
    # Characters start to count where this share of a text's letters is in unknown words,
    "known_below": 0.2,
    "foreign_span": 0.55,  # and count alone where it is this much more.
    "overlap_power": 0.85,  # Brings the share of common runs of characters onto the scale.
}
# What a model that is built now gets.
CURRENT = FORMAT_1 | {"rules": 2}
# The second edition reads rates, grouped digits and other languages, and lets codes conflict only
# in texts that are otherwise alike.
SECOND_RULES = 2

# Beginnings that make opposites of any root,
SURE_PREFIXES = (
    ("", "un"), ("", "non"), ("", "anti"), ("hyper", "hypo"), ("over", "under"), ("up", "down"),
    ("pre", "post"), ("endo", "exo"), ("intra", "extra"), ("micro", "macro"), ("homo", "hetero"),
)  # fmt: skip
# and those that mislead in old words (display, income, intend), but not in new ones.
LIKELY_PREFIXES = (
    *(("", prefix) for prefix in ("dis", "de", "in", "im", "ir", "il", "a")),
    ("in", "ex"), ("in", "out"), ("en", "de"), ("en", "dis"), ("on", "off"), ("pro", "anti"),
)  # fmt: skip
FORMAT_1_PREFIXES = SURE_PREFIXES + LIKELY_PREFIXES
_LONGEST_PREFIX = 7

_SINGLE = ("own_share", "least_weight", *(name for name in FORMAT_1 if name.startswith("half_")))
CONSTANTS = np.dtype(
    [
        (name, "i8" if isinstance(value, int) else "f4" if name in _SINGLE else "f8")
        for name, value in FORMAT_1.items()
    ],
    align=True,
)


def constants_of(settings: dict[str, Any]) -> dict[str, float]:
    """Kernels index with the whole numbers and divide by the rest, so each is checked."""
    constants = FORMAT_1 | settings.get("constants", {})
    for name, value in constants.items():
        if name not in FORMAT_1:
            raise ValueError(f'this likewise knows no constant "{name}"')
        is_count = isinstance(FORMAT_1[name], int)
        if not isinstance(value, int if is_count else int | float) or not 0 < value <= BLOCK_WORDS:
            raise ValueError(f'the constant "{name}" is out of range')
    return constants


def constant_record(settings: dict[str, Any]) -> NDArray[Any]:
    """One CONSTANTS record."""
    return np.array([tuple(constants_of(settings).values())], CONSTANTS)


def prefixes_of(settings: dict[str, Any]) -> list[list[str]]:
    return [[one, other] for one, other in settings.get("prefixes", FORMAT_1_PREFIXES)]


def prefix_table(settings: dict[str, Any]) -> NDArray[np.int64]:
    """Flat: for each pair either way round, each prefix's bytes as a number and its length."""
    ways = [way for pair in prefixes_of(settings) for way in (pair, pair[::-1])]
    encoded = [str(prefix).encode() for way in ways for prefix in way]
    if any(len(prefix) > _LONGEST_PREFIX for prefix in encoded):
        raise ValueError("a prefix is too long")
    return np.array([n for prefix in encoded for n in (int.from_bytes(prefix), len(prefix))], "i8")
