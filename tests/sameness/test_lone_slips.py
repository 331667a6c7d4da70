import random
import string

from likewise.sameness.decision import compare
from likewise.sameness.lone_slips import are_lone_slips
from likewise.sameness.usage import Usage
from likewise.sameness.wording import Wording
from likewise.text.columns import as_column

TEXTS = [
    "How do I use the network printer, and who can't?",
    "She cannot add sodium sulfate to twenty samples.",
    "Wir haben dieses Jahr keinen winter mehr gehabt",
    "open the report in folder/reports today",
    "terminal",
]


def mistyped(text, draw):
    at, letter = draw.randrange(len(text) - 1), draw.choice(string.ascii_lowercase)
    middle = draw.choice(["", letter, letter + text[at], text[at] + letter])
    turned = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
    return turned if draw.random() < 0.2 else text[:at] + middle + text[at + 1 :]


def test_the_quick_look_accepts_only_what_the_decision_does():
    draw = random.Random(0)
    pairs = [draw.sample([text, mistyped(text, draw)], 2) for text in TEXTS for _ in range(400)]
    usage = Usage([as_column(["pritner"] * 3)])
    found = are_lone_slips(*map(list, zip(*pairs, strict=True)), usage)
    accepted = [pair for pair, is_slip in zip(pairs, found, strict=True) if is_slip]
    assert len(accepted) > 150
    assert [x for x in accepted if not compare(*map(Wording, x), usage).is_respelling] == []
    assert not are_lone_slips(["the printer is off"], ["the pritner is off"], usage).any()
