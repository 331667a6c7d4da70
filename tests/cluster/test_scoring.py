import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from likewise.cluster import partitions


@pytest.fixture
def pairs(save, sentences):
    ids, tags = [f"{n:05}" for n in range(900)], [[n, None] for n in range(900)]
    columns = {"id": ids, "text1": sentences(900), "text2": sentences(900, 1), "score": tags}
    return save("pairs", columns)


def test_scores_equal_one_machines_row_for_row(command, on_cluster, pairs, tmp_path, monkeypatch):
    monkeypatch.setattr(partitions, "_ROWS", 200)
    alone = command("score", pairs, "--explain", "-o", tmp_path / "alone.parquet")
    spread = on_cluster("score", pairs, "--explain", "-o", tmp_path / "out")
    assert (spread.status, spread.err.splitlines()[-1]) == (0, alone.err.splitlines()[-1])
    assert len(list((tmp_path / "out").iterdir())) == 6
    assert pq.read_table(tmp_path / "out") == pq.read_table(tmp_path / "alone.parquet")


def test_one_file_or_standard_output_can_take_the_result(command, on_cluster, pairs, tmp_path):
    assert on_cluster("score", pairs).out == command("score", pairs).out
    command("score", pairs, "-o", tmp_path / "alone.jsonl")
    on_cluster("score", pairs, "-o", tmp_path / "spread.jsonl")
    assert (tmp_path / "spread.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()


def test_workers_get_the_model_and_report_what_it_missed(command, on_cluster, pairs, tmp_path):
    (tmp_path / "vectors.txt").write_text("the 1 1\npiano 3 0\ntent 2 1\n")
    arguments = ("score", pairs, "--model", tmp_path / "vectors.txt")
    alone, spread = command(*arguments), on_cluster(*arguments)
    assert spread.out == alone.out
    assert spread.err.splitlines()[-1] == alone.err.splitlines()[-1]
    assert "have no vector" in spread.err


def test_files_may_be_empty_or_differ_in_type(on_cluster, save, tmp_path):
    folder = save("pairs", {"a": ["a cat"], "b": ["a cat"], "n": pa.array([1], pa.int8())})
    pq.write_table(pa.table({"a": [None], "b": ["a dog"], "n": [1000]}), folder / "z.parquet")
    on_cluster("score", folder, "--columns", "a", "b", "-o", tmp_path / "out")
    found = pq.read_table(tmp_path / "out").to_pydict()
    assert (found["n"], found["score"]) == ([1, 1000], [5, 0])


def test_a_failed_run_leaves_an_earlier_result_and_nothing_else(on_cluster, pairs, tmp_path):
    on_cluster("score", pairs, "-o", tmp_path / "out")
    before = pq.read_table(tmp_path / "out")
    last = pairs / "part.11.parquet"
    last.write_bytes(b"PAR1" + bytes(2000) + last.read_bytes()[2004:])
    for output in ("out", "new", "new.csv"):
        assert "part.11.parquet" in on_cluster("score", pairs, "-o", tmp_path / output).refusal()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "pairs"]
    assert pq.read_table(tmp_path / "out") == before


def test_a_second_run_leaves_no_part_of_the_first(on_cluster, pairs, tmp_path):
    on_cluster("score", pairs, "-o", tmp_path / "out")
    on_cluster("score", pairs / "part.9.parquet", "-o", tmp_path / "out")
    assert len(pq.read_table(tmp_path / "out")) == 300


def test_other_files_are_never_replaced(on_cluster, pairs, tmp_path):
    assert "holds other files" in on_cluster("score", pairs, "-o", pairs).refusal()
    assert "part of the input" in on_cluster("score", pairs, "-o", pairs / "out").refusal()
    assert "missing" in on_cluster("score", pairs, "-o", tmp_path / "no" / "out").refusal()


def test_workers_clean_by_what_the_first_rows_teach(on_cluster, save, monkeypatch):
    monkeypatch.setattr(partitions, "_ROWS", 1)
    texts = [f"Lamp {number} is broken" for number in range(7)]
    prompted = [f"Summarise the following text. <b>{text}</b>" for text in texts]
    folder = save("prompted", {"text1": prompted, "text2": texts})
    assert on_cluster("score", folder, "--clean").out.split() == ["5.000000"] * 7
    by_default = on_cluster("score", folder)
    assert by_default.out.split() == ["5.000000"] * 7
    assert by_default.err.count("--no-clean") == 1
