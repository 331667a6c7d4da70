import gzip
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import likewise
from likewise.jobs.dedupe import cluster_lists as lists


@pytest.fixture
def tickets(save, sentences):
    customers = [("X", "Y", None)[n % 3] for n in range(600)]
    subjects = [("Help", "help!", "Invoice", None)[n % 4] for n in range(600)]
    return save("tickets", {"customer": customers, "subject": subjects, "text": sentences(600)})


@pytest.mark.parametrize(
    "options",
    [
        ("--column", "text"),
        ("--column", "text", "--drop", "--keep", "last"),
        ("--column", "text", "--column", "subject", "--group-by", "customer"),
    ],
)
def test_with_exact_the_result_is_one_machines(command, on_cluster, tickets, tmp_path, options):
    outcomes = [
        run("dedupe", tickets, *options, "--exact", "-o", f"{path}.parquet", "--report", path)
        for run, path in ((command, tmp_path / "alone"), (on_cluster, tmp_path / "spread"))
    ]
    assert outcomes[1].status == 0
    alone, spread = ([x for x in each.err.splitlines() if "Kept:" in x] for each in outcomes)
    assert spread == alone != []
    assert pq.read_table(tmp_path / "spread.parquet") == pq.read_table(tmp_path / "alone.parquet")
    page, kept = (tmp_path / "spread").read_text("utf-8"), pq.read_table(tmp_path / "alone.parquet")
    assert spread[0] in page
    assert any(text in page for text in kept["text"].drop_null().to_pylist() if text)


def assert_keeps_the_rules(model, texts, marked):
    """Returns which rows were removed."""
    kept_as = marked["duplicate_of"].fill_null(0).to_numpy() - 1
    rows = np.flatnonzero(kept_as >= 0)
    assert marked["text"].to_pylist() == texts
    assert (kept_as[rows] < rows).all()
    assert (kept_as[kept_as[rows]] == -1).all()
    for row in rows:
        explained = model.explain(texts[row], texts[kept_as[row]])
        assert not explained.conflicts
        assert 4 <= explained.score == pytest.approx(marked["score"][row].as_py(), abs=1e-5)
    return kept_as >= 0


@pytest.mark.filterwarnings("ignore:.*blank")
def test_over_several_lists_the_rules_hold(on_cluster, model, tickets, tmp_path):
    assert on_cluster("dedupe", tickets, "--column", "text", "-o", tmp_path / "out").status == 0
    marked = pq.read_table(tmp_path / "out")
    texts = marked["text"].to_pylist()
    removed = assert_keeps_the_rules(model, texts, marked)
    np.testing.assert_array_equal(removed, ~likewise.dedupe(texts, exact=True).kept)
    assert any("number" in cell for cell in marked["conflicts"].drop_null().to_pylist())


def test_it_removes_97_percent_of_what_exact_removes(on_cluster, model, data, save, tmp_path):
    with gzip.open(data / "train/sentences/tatoeba_opus.txt.gz", "rt", encoding="utf-8") as file:
        texts = [line.strip() for line in islice(file, 20_000)]
    on_cluster("dedupe", save("sentences", {"text": texts}), "-o", tmp_path / "out")
    removed = assert_keeps_the_rules(model, texts, pq.read_table(tmp_path / "out"))
    assert removed[~likewise.dedupe(texts, exact=True).kept].mean() >= 0.97


@pytest.mark.parametrize(
    ("texts", "duplicate_of"),
    [
        ([], []),
        (["thanks"], [None]),
        ([None, ""] * 150, [None] * 300),
        (["thanks"] * 3000, [None] + [1] * 2999),
    ],
)
def test_tables_with_little_in_them(on_cluster, save, tmp_path, texts, duplicate_of):
    folder = save("rows", {"text": pa.array(texts, pa.string())})
    done = on_cluster("dedupe", folder, "-o", tmp_path / "out", "--report", tmp_path / "page.html")
    assert done.status == 0, done.err
    assert pq.read_table(tmp_path / "out")["duplicate_of"].to_pylist() == duplicate_of


def test_a_row_goes_to_its_nearest_list_and_to_those_almost_as_near():
    vectors = np.array([[1, 0, 0], [0.7, 0.71, 0], [0, 0.6, 0.8]], np.float32)
    found = zip(*lists.probed(vectors, np.eye(3, dtype=np.float32)), strict=True)
    assert sorted(found) == [(0, 0), (1, 0), (1, 1), (2, 2)]
