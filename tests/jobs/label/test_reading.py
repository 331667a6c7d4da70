import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from likewise import label

TEXTS = ["My parcel is late", "I forgot my login"]
EXAMPLES = ["Where is my delivery?", "Reset my password", "Not labelled yet"]


@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("given", [[0, 7, 0], [0, 7, None], ["0", "007", None]])
def test_labels_from_a_table_keep_their_type(container, given):
    found = label(TEXTS, container({"text": EXAMPLES, "label": given}))
    assert list(map(repr, found.labels)) == list(map(repr, given[:2]))
    assert found.to_arrow()["label"].to_pylist() == given[:2]


def test_a_download_that_spells_a_number_as_text_adds_no_category(tmp_path):
    files = {
        tmp_path / "own.jsonl": [{"text": EXAMPLES[at], "class": at} for at in (0, 1)],
        tmp_path / "download.jsonl": [{"text": TEXTS[0], "label": "1", "version": 1}],
    }
    for path, rows in files.items():
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert label(TEXTS, list(files)).labels.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("given", "expected"), [([0.0, 1.0], [0, 1]), ([1, 2**63], ["1", str(2**63)])]
)
def test_a_label_is_a_number_if_it_is_whole_and_fits(given, expected, tmp_path):
    rows = [{"text": text, "label": x} for text, x in zip(EXAMPLES, given, strict=False)]
    (path := tmp_path / "own.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert label(TEXTS, path).to_arrow()["label"].to_pylist() == expected
