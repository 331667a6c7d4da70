"""The kernels that compare records, against plain Python."""

import numpy as np
import pyarrow as pa
import pytest

import likewise
from likewise.jobs.link import comparing
from likewise.jobs.link.fields import choose_fields
from likewise.jobs.link.records import Answered, read_records


def compare_all(cells):
    fields = choose_fields([{"name": pa.array(cells, pa.large_string())}]).fields
    records = read_records(fields, None, Answered.none())
    lefts, rights = map(np.ascontiguousarray, np.triu_indices(records.size, 1))
    return lefts, rights, comparing.compare(records, lefts, rights, likewise.load())[:, :, 0]


def test_covers_are_the_shared_share_of_rarity():
    rng = np.random.default_rng(0)
    words = ["harbour", "velvet", "quartz", "melody", "junction", "foxglove", "spindle", "kiosk"]
    sets = list(dict.fromkeys(frozenset(rng.choice(words, 3).tolist()) for _ in range(30)))
    weights = {word: np.log(301 / (sum(word in one for one in sets) + 0.5)) for word in words}
    lefts, rights, measures = compare_all([" ".join(sorted(one)) for one in sets])
    for pair, (left, right) in enumerate(zip(lefts, rights, strict=True)):
        shared = sum(map(weights.get, sets[left] & sets[right]))
        covers = sorted(shared / sum(map(weights.get, sets[at])) for at in (left, right))
        found = measures[[comparing.LESS_COVERED, comparing.MORE_COVERED], pair]
        assert found.tolist() == pytest.approx(covers, abs=0.002)


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("harbour", "harbuor", True),
        ("harbour", "harbor", True),
        ("Boulevard", "Blvd", True),
        ("Margaret", "Peggy", True),
        ("north field", "northfield", True),
        ("Jayden", "Kayden", False),
        ("room 1204", "room 1205", False),
        ("harbour", "hamburg", False),
    ],
)
def test_a_slip_or_a_short_form_leaves_no_word_over(one, other, is_same):
    measures = compare_all([one, other])[2]
    assert measures[[comparing.OTHER_WORD, comparing.OTHER_NUMBER]].any() != is_same
