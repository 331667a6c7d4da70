import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import likewise
from likewise.text.recipes import RECIPES
from likewise.text.tagging import tagger
from likewise.vectors.folder import write_folder
from likewise.vectors.word_table import WordTable, packed

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "word-vectors"
WORDS = ["the", ".", "is", "be", "The", "cat", "cats", "dog", "Paris", "runs", "run", "new york"]
COUNTS = np.array([9000, 8000, 3000, 1000, 900, 40, 30, 20, 10, 9, 8, 7])
VECTORS = np.random.default_rng(0).normal(1, 1, (len(WORDS), 70)).astype(np.float32)

texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=6).map(" ".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors")
    write_folder(path, {"kind": "word-vectors"}, WordTable(packed(WORDS), VECTORS, COUNTS).arrays())
    return path


def from_text(tmp_path, content, recipe=None):
    (tmp_path / "vectors.txt").write_text(content)
    return likewise.load(tmp_path / "vectors.txt", recipe=recipe)


def unit(vector):
    return vector / np.linalg.norm(vector)


def rows(*words):
    return [WORDS.index(word) for word in words]


@pytest.mark.parametrize(
    ("recipe", "summed"),
    [
        ("run1", "cats is runs Paris"),
        ("run2", "cat be run Paris"),
        ("run3", "The cats is the runs Paris"),
        ("run3-lemma", "the cat be the run Paris"),
        ("run1-nostop", "cats runs Paris"),
        ("run2-nostop", "cat run Paris"),
        ("run3-nostop", "cats runs Paris"),
        ("run3-lemma-nostop", "cat run Paris"),
    ],
)
def test_a_paper_recipe_embeds_the_plain_sum_of_its_known_words(folder, recipe, summed):
    model, text = likewise.load(folder, recipe=recipe), "The cats is the zorb that runs Paris."
    assert np.allclose(model.embed([text]), unit(VECTORS[rows(*summed.split())].sum(0)), atol=1e-6)
    assert model.scorer.steps(text)[-1] == ("with a vector", summed.split())


def test_sif_is_the_default_and_follows_its_formula(folder):
    model, chosen = likewise.load(folder), rows("the", "cat", "runs", "Paris")
    in_any_case = np.array([9000 + 900, 40, 9, 10])
    weights = 1e-4 / (1e-4 + in_any_case / COUNTS.sum())
    centre = VECTORS.sum(0) / (len(WORDS) + 1)
    expected = unit(weights @ (VECTORS[chosen] - centre))
    assert model.recipe == "sif"
    assert np.allclose(model.embed(["The CAT runs Paris."]), expected, atol=1e-6)


def table_of(path, vectors):
    """Equally frequent words w0, w1 and so on."""
    words = packed([f"w{n}" for n in range(len(vectors))])
    table = WordTable(words, vectors.astype(np.float32), np.ones(len(vectors), np.int64))
    write_folder(path, {"kind": "word-vectors"}, table.arrays())
    return likewise.load(path)


def test_sif_undoes_an_offset_and_a_stretch_that_all_words_of_a_large_table_share(tmp_path):
    random = np.random.default_rng(0)
    meanings = random.normal(size=(5000, 20))
    turn = np.linalg.qr(random.normal(size=(20, 20)))[0]
    model = table_of(tmp_path / "model", meanings * np.linspace(1, 4, 20) @ turn + 3)
    texts = [f"w{n} w{n + 1}" for n in range(50)]
    embedded = model.embed(texts)
    sums = np.array([unit(unit(meanings[n]) + unit(meanings[n + 1])) for n in range(50)])
    assert np.allclose(embedded @ embedded.T, sums @ sums.T, atol=0.07)
    assert embedded.tolist() == [model.embed([text])[0].tolist() for text in texts]
    assert not model.embed(["zorb"]).any()


@pytest.mark.parametrize(("row", "score"), [([0, 0], 0), ([1, 0], 5)])
def test_sif_bears_a_large_table_with_no_spread(tmp_path, row, score):
    assert table_of(tmp_path / "model", np.array([row] * 100)).score("w0", "w1") == score


def test_without_counts_later_words_weigh_more(tmp_path):
    model = from_text(tmp_path, "the 1 0 0\ncat 0 1 0\nzebra 0 0 1")
    assert model.score("the zebra", "zebra") > model.score("the zebra", "the")


def test_rank_is_not_trusted_in_an_alphabetical_file(tmp_path):
    table = np.eye(200, dtype=int)
    lines = (f"w{n:03} {' '.join(map(str, row))}" for n, row in enumerate(table))
    model = from_text(tmp_path, "\n".join(lines))
    with pytest.warns(likewise.LikewiseWarning, match="alphabetical"):
        first, last = model.score(["w000 w199"] * 2, ["w000", "w199"])
    assert first == pytest.approx(last)


def test_the_score_is_five_times_the_cosine_and_never_negative(tmp_path):
    model = from_text(tmp_path, "cat 1 0\ndog 3 4\nanti -1 0", "run3")
    assert model.score(["cat"] * 3, ["dog", "anti", "Cat"]).tolist() == pytest.approx([3, 0, 0])


def test_the_only_word_of_a_table_equals_itself(tmp_path):
    assert from_text(tmp_path, "1 2\ncat 1 0 \n").score("cat", "Cat") == 5


def test_a_key_of_several_words_is_found_within_one_text(tmp_path):
    model = from_text(tmp_path, "3 2\nnew york 1 0\nroute 66 0 1\nnew 0 -1", "run3")
    embedded = model.embed(["new york", "on route 66", "new", "york"])
    assert embedded.tolist() == [[1, 0], [0, 1], [0, -1], [0, 0]]


@given(st.sampled_from(list(RECIPES)), st.lists(st.tuples(texts, texts), min_size=1, max_size=4))
@pytest.mark.filterwarnings("ignore::likewise.errors.LikewiseWarning")
def test_scores_are_bounded_symmetric_and_independent_of_other_rows(folder, recipe, pairs):
    model, (lefts, rights) = likewise.load(folder, recipe=recipe), zip(*pairs, strict=True)
    scores = model.score(lefts, rights)
    assert ((scores >= 0) & (scores <= 5)).all()
    assert scores.tolist() == [model.score(right, left) for left, right in pairs]


@pytest.mark.parametrize("text", ["", "  ", None, "zorb"])
def test_a_text_with_no_known_word_scores_zero(folder, text):
    assert likewise.load(folder).score([text, text], [text, "cat"]).tolist() == [0, 0]


def test_a_high_share_of_unknown_words_is_warned_of_once(folder):
    model = likewise.load(folder)
    with pytest.warns(likewise.LikewiseWarning, match=r"100 of 200 words \(50.0%\)") as caught:
        [model.embed(["cat, zorb!"] * 100) for _ in range(2)]
    assert len(caught) == 1


def test_a_fitted_scale_holds_only_for_its_recipe(folder, tmp_path):
    fitted = likewise.load(folder, recipe="run3").scorer.rescaled(np.array([1, 2], np.float32), 2.5)
    fitted.save(tmp_path / "fitted")
    again = likewise.load(tmp_path / "fitted")
    assert (again.recipe, again.threshold, again.score("cat", "cat")) == ("run3", 2.5, 3)
    with pytest.warns(likewise.LikewiseWarning, match="fitted with run3"):
        other = likewise.load(tmp_path / "fitted", recipe="sif")
    assert (other.threshold, other.score("cat", "cat")) == (None, 5)


def test_the_model_survives_being_sent(folder):
    model = likewise.load(folder, recipe="run2")
    sent = pickle.loads(pickle.dumps(model))
    assert (sent.signature, sent.score("cats", "dog")) == (
        model.signature,
        model.score("cat", "dog"),
    )


def test_only_recipes_that_tag_need_the_extra(folder, monkeypatch):
    tagger.cache_clear()
    monkeypatch.setitem(sys.modules, "HanTa.HanoverTagger", None)
    assert likewise.load(folder, recipe="run3-nostop").score("the cat", "cat") == 5
    with pytest.raises(likewise.InputError, match=r"pip install .*\[paper\]"):
        likewise.load(folder, recipe="run2")


def test_the_tagger_ignores_a_model_file_in_the_working_folder(folder, tmp_path, monkeypatch):
    (tmp_path / "morphmodel_en.pgz").write_text("not HanTa's")
    monkeypatch.chdir(tmp_path)
    tagger.cache_clear()
    assert likewise.load(folder, recipe="run2").score("cats", "cat") == 5


def test_a_folder_of_format_1_opens_and_scores():
    """It holds the (1, 1, 0), cat (3, 4, 0), dog (4, 3, 0) and car (0, 0, 1), with counts."""
    assert likewise.load(FORMAT_1, recipe="run3").score("cat", "dog") == pytest.approx(5 * 24 / 25)
    model = likewise.load(FORMAT_1)
    assert model.score("The cat", "the dog") > 4 > 1 > model.score("the cat", "the car")


def test_a_folder_whose_arrays_disagree_is_refused(tmp_path):
    table = WordTable(packed(WORDS[:3]), VECTORS)
    write_folder(tmp_path / "model", {"kind": "word-vectors"}, table.arrays())
    with pytest.raises(likewise.InputError, match="damaged"):
        likewise.load(tmp_path / "model")
