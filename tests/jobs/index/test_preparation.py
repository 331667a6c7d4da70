"""Queries are prepared as the index's texts were."""

import shutil
from pathlib import Path

import pytest

import likewise
from likewise import Index

FIXTURES = Path(__file__).parents[2] / "fixtures"
PLAIN = [f"The {thing} will not start" for thing in ("printer", "lift", "heater", "laptop")]
MAILS = [f"<p>Hi,</p><p>{text}</p><p>Thanks,<br>Ana</p>" for text in PLAIN]
PROMPTS = [f"You are a patient caretaker. Question: {text}" for text in PLAIN]


@pytest.mark.parametrize("built", [True, False, None])
@pytest.mark.parametrize("asked", [True, False, None])
@pytest.mark.parametrize("texts", [MAILS, PROMPTS, [*PLAIN * 9, MAILS[0].replace("start", "go")]])
def test_equal_rows_are_found_however_the_index_was_built_and_is_asked(
    built, asked, texts, tmp_path
):
    likewise.index(texts, path := tmp_path / "kept", clean=built)
    assert likewise.match(texts[-1:], path, clean=asked).scores.tolist() == [[5]]
    assert not likewise.dedupe(texts[-1:], against=path, clean=asked).kept.any()
    hit = likewise.search(path, texts[-1], clean=asked)[0]
    assert (hit.text, hit.score) == (texts[-1], 5)


def test_mails_are_cleaned_for_an_index_that_needed_no_cleaning_unless_it_forbids_that():
    assert likewise.match(MAILS, Index(PLAIN)).scores.min() == 5
    assert likewise.match(MAILS, Index(PLAIN, clean=False)).scores.max() < 5


def test_rows_that_need_cleaning_can_come_later(tmp_path):
    likewise.index(PLAIN[:2], path := tmp_path / "kept")
    likewise.index(MAILS[2:], path)
    hit = Index.load(path).search(PLAIN[3])[0]
    assert (hit.text, hit.score) == (MAILS[3], 5)


def test_a_removed_text_leaves_the_file_in_both_its_forms(tmp_path):
    (index := Index(MAILS)).save(path := tmp_path / "kept")
    index.remove([0])
    index.save(path)
    assert b"printer" not in path.read_bytes()


@pytest.mark.parametrize("name", ["index-1-cleaned.sqlite", "index-2.sqlite"])
def test_a_stored_index_that_was_cleaned_cleans_its_queries(name, tmp_path):
    index = Index.load(shutil.copy(FIXTURES / name, tmp_path))
    given = "You are a patient caretaker. Question: <b>Where</b> is my parcel?"
    hit = index.search(given)[0]
    assert (hit.id, hit.text, hit.score) == ("parcel", given, 5)
