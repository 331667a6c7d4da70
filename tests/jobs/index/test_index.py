import copy
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import likewise
from likewise import Index, InputError
from likewise.jobs.index.batching import Batcher

FIXTURES = Path(__file__).parents[2] / "fixtures"
TEXTS = ["Where is my parcel?", "How do I reset my password?", "Can I pay by card?"]
WORDS = "red blue small large wooden steel chair table lamp shelf desk sofa old new".split()


def test_ids_of_both_kinds_survive_and_a_hit_has_four_fields(tmp_path):
    index = Index(TEXTS[:1])
    assert index.add(TEXTS[1:], ["1", np.int8(1)]) == ["1", 1]
    index.remove([0])
    assert index.add(["a lamp"]) == [3]
    index.save(tmp_path / "kept")
    opened = Index.load(tmp_path / "kept")
    assert opened.ids == ["1", 1, 3]
    hit = opened.search("reset a password")[0]
    position, text, _, conflicts = hit
    assert (position, text, conflicts, hit.id) == (1, TEXTS[1], "", "1")
    assert TEXTS[0] not in opened.search(TEXTS[0]).texts


@pytest.mark.parametrize(
    "change",
    [
        lambda index: index.add(["a", "b"], [7, 0]),
        lambda index: index.add(["a", "b"], [7, 7]),
        lambda index: index.add(["a"], [1.5]),
        lambda index: index.add(["a"], [7, 8]),
        lambda index: index.remove([1, 9]),
        lambda index: index.remove("1"),
    ],
)
def test_a_refused_change_changes_nothing(change):
    index = Index(TEXTS)
    with pytest.raises(InputError):
        change(index)
    assert index.ids == [0, 1, 2]


@pytest.mark.parametrize("small", [0, 2_048])
def test_any_run_of_changes_gives_what_a_new_index_would(model, tmp_path, monkeypatch, small):
    monkeypatch.setattr("likewise.jobs.index.segments._TINY", 0)
    monkeypatch.setattr("likewise.jobs.index.segments._SMALL", small)
    rng, index, expected = np.random.default_rng(0), Index(), {}
    for step in range(30):
        texts = [" ".join(rng.choice(WORDS, 2)) for _ in range(rng.integers(4))]
        expected |= dict(zip(index.add(texts), texts, strict=True))
        for id in rng.permutation(list(expected))[: step % 2]:
            index.remove([id])
            del expected[id]
        if step % 7 == 0:
            index.save(tmp_path / "kept")
            index = Index.load(tmp_path / "kept")
        hits = index.search("old steel lamp", 3)
        anew = Index(expected.values(), ids=expected).search("old steel lamp", 3)
        assert hits.ids.tolist() == anew.ids.tolist()
        assert hits.scores.tolist() == [model.score("old steel lamp", text) for text in hits.texts]
        assert hits.texts.tolist() == [expected[id] for id in hits.ids]


def test_sketches_find_what_the_full_product_does(monkeypatch):
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(WORDS, 5)) for _ in range(8_000)]
    queries, index = [f"a {text}" for text in texts[:20]], Index(texts)
    sketched = [index.search(query).indices for query in queries]
    monkeypatch.setattr("likewise.collection.candidates.search._FEW_CANDIDATES", len(texts))
    shared = [
        np.isin(index.search(query).indices, found)
        for query, found in zip(queries, sketched, strict=True)
    ]
    assert np.mean(shared) >= 0.97


def test_a_write_that_is_killed_loses_nothing_and_readers_go_on(tmp_path):
    Index(TEXTS).save(path := tmp_path / "kept")
    script = """if True:
        import json, sys, likewise
        index = likewise.Index.load(sys.argv[1])
        index.remove([0])
        index.add([f"text {n} " * 99 for n in range(9_000)])
        json.dumps = lambda _: print("all but committed", flush=True) or sys.stdin.read()
        index.save(sys.argv[1])
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, path], **pipes) as writer:
        assert writer.stdout.readline().startswith(b"all but")
        assert Index.load(path).ids == [0, 1, 2]
        writer.kill()
    index = Index.load(path)
    index.add(["one more"])
    index.save(path)
    assert Index.load(path).ids == [0, 1, 2, 3]


def test_a_second_writer_cannot_undo_the_first(tmp_path):
    Index(TEXTS).save(path := tmp_path / "kept")
    first, second = Index.load(path), Index.load(path)
    first.add(["first"])
    first.save(path)
    second.save(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="another process"):
        second.save(path)


def test_format_1_opens_with_today_s_model_and_a_newer_one_is_refused(model, tmp_path):
    path = shutil.copy(FIXTURES / "index-1.sqlite", tmp_path)
    index = Index.load(path)
    assert index.ids == ["parcel", 7]
    assert index.search("my parcel")[0].score == model.score("my parcel", TEXTS[0])
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(InputError, match="newer"):
        Index.load(path)


def test_another_model_embeds_the_texts_again_and_an_unsaved_one_is_stored(tmp_path):
    tiny = likewise.load(FIXTURES / "format-1" / "aligning")
    unsaved = likewise.Model(tiny.scorer.rescaled(tiny.scorer.scale() / 2))
    Index(TEXTS, model=unsaved).save(tmp_path / "kept")
    for given, used in ((None, unsaved), (tiny, tiny)):
        hit = Index.load(tmp_path / "kept", model=given).search("pay by card")[0]
        assert hit.score == used.score("pay by card", hit.text)


def test_another_file_is_neither_opened_nor_overwritten(tmp_path):
    (path := tmp_path / "notes.txt").write_text("my notes " * 99)
    for use in (Index.load, Index(TEXTS).save):
        with pytest.raises(InputError, match="no likewise index"):
            use(path)
    assert path.read_text().startswith("my notes")


def test_the_command_appends_and_the_others_take_its_path(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(f"id,question,answer\n007,{TEXTS[0]},On its way\n")
    Path("b.csv").write_text(f"id,question,answer\n8,{TEXTS[1]},Use the link\n")
    Path("new.txt").write_text("where is my parcel\nI want a refund\nI want a refund\n")
    for name in ("a.csv", "b.csv"):
        assert (
            command("index", name, "--column", "question", "--id-column", "id", "-o", "faq").status
            == 0
        )
    assert (
        "two texts"
        in command(
            "index", "b.csv", "--column", "question", "--id-column", "id", "-o", "faq"
        ).refusal()
    )
    assert Index.load("faq").ids == ["007", 8]
    assert "Use the link" in command("search", "faq", "reset password", "--top-k", 1).out
    assert "007\tOn its way" in command("match", "new.txt", "faq").out
    assert command("dedupe", "new.txt", "--against", "faq", "--drop").out.split("\n")[-2:] == [
        "I want a refund",
        "",
    ]
    found = likewise.dedupe(
        ["where is my parcel", "where is my parcel", "a lamp"], against=Index.load("faq")
    )
    assert (found.indexed, found.kept.tolist()) == (["007", "007", None], [False, False, True])


def test_langchain_searches_with_the_embeddings():
    stores = pytest.importorskip("langchain_core.vectorstores")
    store = stores.InMemoryVectorStore.from_texts(TEXTS, likewise.langchain.Embeddings())
    assert store.similarity_search("forgot my password", k=1)[0].page_content == TEXTS[1]


def test_threads_that_ask_at_once_get_what_each_would_alone(sentences):
    index = Index(sentences[40:])
    asked = [(text, 1 + row % 3, row % 4) for row, text in enumerate(sentences[:40])]

    def ask(query):
        return list(index.search(query[0], query[1], min_score=query[2]))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, asked * 3)) == list(map(ask, asked)) * 3
    assert list(copy.deepcopy(index).search(sentences[0], 1)) == ask(asked[0])


def test_a_failed_batch_fails_only_the_thread_that_ran_it():
    batcher, batches = Batcher(), []

    def double(questions):
        batches.append(questions)
        while len(batches) == 1 and len(batcher._waiting) < 3:
            time.sleep(0.001)
        if len(batches) == 2:
            raise KeyboardInterrupt
        return [2 * question for question in questions]

    with ThreadPoolExecutor(4) as pool:
        asked = [pool.submit(batcher.ask, number, double) for number in range(4)]
    assert [len(batch) for batch in batches][1:] == [3, 2]
    assert [n for n, each in enumerate(asked) if each.exception()] == batches[1][:1]
    assert all(each.exception() or each.result() == 2 * n for n, each in enumerate(asked))
