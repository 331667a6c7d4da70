from itertools import product

from likewise.sameness.decision import compare
from likewise.sameness.screening import surely_differ
from likewise.sameness.usage import Usage
from likewise.sameness.wording import Wording

FRAMES = ["Why {} my card blocked?", "I think {} is in the shop.", "We sent it {} the bank", "{}"]
WORDS = (
    "is was does did has had he him she her we us me it this that a the any to for from by with "
    "not never also very just and or but can will get receive shop store shops sohp"
).split()


def test_the_quick_looks_dismiss_only_what_the_decision_does():
    usage, dismissed = Usage(), 0
    for frame, one, other in product(FRAMES, WORDS, [*WORDS, ""]):
        texts = frame.format(one), frame.format(other)
        is_copy = compare(*map(Wording, texts), usage).cost == 0
        assert (compare(*map(Wording, texts), usage, roughly=True).cost == 0) == is_copy, texts
        assert not (is_copy and surely_differ(*texts)), texts
        dismissed += surely_differ(*texts)
    assert dismissed > 3_000
