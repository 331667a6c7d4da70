import bz2
import gzip
import json
import lzma
import os
import random
import subprocess
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from gensim.test.utils import datapath

import likewise
from likewise.training.word2vec import corpus, pieces
from likewise.training.word2vec.skipgram import SkipGram
from likewise.vectors.folder import read_folder

ANIMALS = ["cat", "dog", "horse", "cow", "goat"]
TOOLS = ["saw", "drill", "hammer", "file", "café"]
SMALL = ("--dimensions", 16, "--threads", 1)


def sentences(count):
    chance = random.Random(0)
    topics = (chance.choice((ANIMALS, TOOLS)) for _ in range(count))
    return "".join(" ".join(chance.choices(topic, k=8)) + ".\n" for topic in topics)


@pytest.fixture(autouse=True)
def _every_thread_afterwards():
    yield
    likewise.set_threads(None)


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text(sentences(500), "utf-8")
    return tmp_path / "text.txt"


@pytest.fixture
def train(command, tmp_path):
    def trained(*arguments, name="model"):
        outcome = command("train", *arguments, "-o", tmp_path / name)
        assert (outcome.status, outcome.out) == (0, ""), outcome.err
        return tmp_path / name

    return trained


def vectors(folder):
    return dict(zip(*likewise.load(folder).scorer.word_vectors(), strict=True))


def counts(folder):
    return dict(zip(vectors(folder), read_folder(folder).arrays["counts"].tolist(), strict=True))


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_words_that_occur_together_become_alike(train, text, tmp_path):
    folder = train(text, "--sample", 0)
    model = likewise.load(folder)
    assert model.score("cat", "goat") > 4 > 1 > model.score("cat", "drill")
    assert counts(folder) == Counter(sentences(500).replace(".", " .").split())
    settings = json.loads((folder / "likewise.json").read_text())["training"]
    paper = {"dimensions": 200, "window": 5, "epochs": 5, "negative": 5, "min_count": 5}
    assert paper.items() <= settings.items()
    assert {path.name for path in tmp_path.iterdir()} == {"text.txt", "model"}


def test_a_folder_of_files_as_people_save_them_equals_one_clean_file(train, text, tmp_path):
    content = text.read_text("utf-8")
    forms = {
        "a.txt.GZ": gzip.compress(content.encode()),
        "b.bz2": bz2.compress(content.encode("utf-8-sig")),
        "deep/c": lzma.compress(content.replace("\n", "\r\n").encode("cp1252")),
        "deep/d.txt": content.encode("utf-16"),
        "deep/empty.txt": b"",
        ".DS_Store": b"\0\0\0\1",
    }
    (tmp_path / "corpus" / "deep").mkdir(parents=True)
    for name, form in forms.items():
        (tmp_path / "corpus" / name).write_bytes(form)
    expected = weights(train(*[text] * 4, *SMALL))
    for _ in range(2):  # The second time, the folder holds a model too.
        assert weights(train(tmp_path / "corpus", *SMALL, name="corpus/model")) == expected


@pytest.mark.parametrize("threads", [1, 2])
def test_the_end_of_a_very_long_line_is_trained(train, tmp_path, threads):
    (tmp_path / "line.txt").write_text("old words " * 5_900 + "fresh novel " * 100)
    options = ("--sample", 0, "--epochs", 1, "--threads", threads)
    # gensim starts each value within 1 / 200 of zero.
    assert np.abs(vectors(train(tmp_path / "line.txt", *options))["novel"]).max() > 2 / 200


def test_a_linked_folder_is_part_of_the_corpus_and_no_file_is_read_twice(tmp_path):
    for name in ("texts/a.txt", "texts/.git/b.txt", "elsewhere/c.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "texts/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "texts/loop").symlink_to(tmp_path / "texts")
    assert [file.name for file in corpus.corpus_files([tmp_path / "texts"])] == ["a.txt", "c.txt"]


def test_blocks_and_processes_change_no_count(train, tmp_path, monkeypatch):
    (tmp_path / "line.txt").write_text(content := sentences(300).replace(".\n", " "), "utf-8")
    monkeypatch.setattr(corpus, "BLOCK_CHARACTERS", 500)
    assert counts(train(tmp_path / "line.txt", "--threads", 2)) == Counter(content.split())


def test_rare_words_are_forgotten_when_there_are_too_many(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "MOST_WORDS", 10)
    blocks = (corpus.Block([f"the the word{number}"], False, 0) for number in range(50))
    found, _ = pieces.write_pieces(blocks, tmp_path, 1, lambda done: None)
    assert found["the"] == 100
    assert len(found) <= 10


def test_training_and_scoring_have_the_same_tokens(train, tmp_path):
    (tmp_path / "text.txt").write_text(line := "A 3D printer in 2019 isn't for HTML5.")
    folder = train(tmp_path / "text.txt", "--min-count", 1)
    tokens = ["A", "3D", "printer", "in", "2019", "is", "n't", "for", "HTML5", "."]
    assert list(vectors(folder)) == tokens
    assert likewise.load(folder, recipe="run3").scorer.steps(line)[-1][1] == tokens[:-1]


def test_a_wikipedia_dump_gives_its_prose_without_markup(train):
    dump = datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")
    found = counts(train(dump, "--epochs", 1, "--dimensions", 4, "--negative", 1))
    assert found["anarchism"] > 50
    assert not {"REDIRECT", "ref", "accessdate", "timestamp", "nbsp", "quot"} & set(found)


def test_one_seed_and_one_thread_give_the_same_vectors_in_another_process(train, text, tmp_path):
    arguments = ["train", "-", "-o", tmp_path / "other", *SMALL]
    subprocess.run(
        [sys.executable, "-m", "likewise", *map(str, arguments)],
        input=gzip.compress(text.read_bytes()),
        env=os.environ | {"PYTHONHASHSEED": "77"},
        check=True,
    )
    assert weights(tmp_path / "other") == weights(train(text, *SMALL))
    assert weights(tmp_path / "other") != weights(train(text, *SMALL, "--seed", 2))


def test_training_resumes_after_the_last_finished_epoch(
    command, train, text, tmp_path, monkeypatch
):
    expected, epochs, real = weights(train(text, *SMALL, name="whole")), [], SkipGram.train_epoch

    def interrupted_once(self, epoch, *rest):
        real(self, epoch, *rest)
        epochs.append(epoch)
        if len(epochs) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(SkipGram, "train_epoch", interrupted_once)
    arguments = ("train", text, "-o", tmp_path / "model", *SMALL)
    assert command(*arguments).status == 130
    assert not (tmp_path / "model").exists()
    assert "other options" in command(*arguments, "--window", 2).refusal()
    assert "Resuming after epoch 2 of 5" in command(*arguments).err
    assert epochs == [0, 1, 2, 2, 3, 4]
    assert weights(tmp_path / "model") == expected
    assert not (tmp_path / "model.checkpoint").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "no words"),
        (b"too few words", "--min-count"),
        (b"PK\x03\x04\0\0\x08", "not text"),
        (gzip.compress(b"word " * 999, mtime=0)[:-9], "cut short"),
        (b"<mediawiki><page><title>A", "not a whole XML dump"),
        (b"word\n" * 300_000 + b"caf\xe9", "--encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_corpus_is_refused_and_leaves_nothing(command, tmp_path, content, message):
    (tmp_path / "corpus").write_bytes(content)
    assert message in command("train", tmp_path / "corpus", "-o", tmp_path / "model").refusal()
    assert [path.name for path in tmp_path.iterdir()] == ["corpus"]


@pytest.mark.parametrize("taken", ["model", "model.checkpoint"])
def test_a_folder_of_other_files_is_left_alone(command, text, tmp_path, taken):
    (tmp_path / taken).mkdir()
    (tmp_path / taken / "notes").write_text("mine")
    assert taken in command("train", text, "-o", tmp_path / "model").refusal()
    assert (tmp_path / taken / "notes").read_text() == "mine"


def test_without_gensim_the_error_gives_the_install_command(command, text, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    assert '".[train]"' in command("train", text, "-o", tmp_path / "model").refusal()


@pytest.mark.parametrize("damage", [Path.unlink, lambda piece: piece.write_text("cat\n")])
def test_a_piece_that_is_lost_or_changed_is_an_error(command, text, tmp_path, monkeypatch, damage):
    real = SkipGram.train_epoch

    def damaging(self, epoch, folder, *rest):
        damage(pieces.piece_path(folder, 0))
        real(self, epoch, folder, *rest)

    monkeypatch.setattr(SkipGram, "train_epoch", damaging)
    assert "0.txt" in command("train", text, "-o", tmp_path / "model").refusal()
    assert not (tmp_path / "model").exists()


def test_the_folder_may_have_any_name(train, text):
    assert weights(train(text, *SMALL, name="modèle 模型")) == weights(train(text, *SMALL))


def test_windows_is_asked_for_no_more_processes_than_it_allows(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(pieces, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(pieces, "ProcessPoolExecutor", lambda n, *_: nullcontext(asked.append(n)))
    pieces.write_pieces([], tmp_path, 128, lambda done: None)
    assert asked == [61]
