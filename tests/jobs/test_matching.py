from itertools import permutations

import numpy as np
import pytest

import likewise
from likewise import Index, InputError, LikewiseWarning


def match(queries, candidates, top_k=1, min_score=0, **options):
    """However poor the match."""
    return likewise.match(queries, candidates, top_k, min_score, **options)


def test_every_row_finds_its_twin(sentences):
    texts = sentences + [text.upper() for text in sentences[:20]]
    found = match(texts, texts)
    assert found.indices[:, 0].tolist() == list(range(len(texts)))
    assert (found.scores == 5).all()


def test_twins_are_found_through_sketches_too(given_vectors, cosines_computed):
    vectors = np.random.default_rng(0).standard_normal((20_000, 8))
    model = given_vectors({f"t{row}": vector for row, vector in enumerate(vectors)})
    texts = list(model.scorer.vectors)
    assert match(texts, texts, model=model).indices[:, 0].tolist() == list(range(20_000))
    assert sum(cosines_computed) < 20_000**2 / 2


def test_scores_are_the_pairs_own(model, sentences):
    queries, candidates = sentences[:15], sentences[15:]
    found = match(queries, candidates, top_k=3, min_score=0)
    for row, query in enumerate(queries):
        scores = model.score([query] * 3, [candidates[x] for x in found.indices[row]])
        assert found.scores[row].tolist() == scores.tolist()
        assert found.runner_up_scores[row, :2].tolist() == scores[1:].tolist()


def test_a_query_has_a_match_whenever_a_candidate_reaches_the_minimum(model, sentences):
    queries, candidates = sentences[:150], sentences[150:180]
    highest, outranked = model.matrix(queries, candidates).max(axis=1), 0
    first = match(queries, candidates, min_score=0).indices[:, 0]
    for least in np.quantile(highest, [0.2, 0.5, 0.8]).tolist():
        found = match(queries, candidates, min_score=least)
        is_matched = found.indices[:, 0] >= 0
        assert (is_matched == (highest >= least)).all()
        assert (found.scores[is_matched] >= least).all()
        is_stand_in = is_matched & (found.indices[:, 0] != first)
        assert found.close_calls[is_stand_in].all()
        outranked += is_stand_in.sum()
    assert outranked


@pytest.mark.parametrize(
    "options",
    [{}, {"sure": True}, {"one_to_one": True, "sure": True}, {"answers": list("abcde") * 12}],
    ids=str,
)
def test_other_thresholds_give_what_a_run_at_them_does(sentences, options):
    queries, candidates = sentences[:80], sentences[80:140]
    found = match(queries, candidates, min_score=3, **options)
    for least in (2, 3.5, 4):
        anew = match(queries, candidates, min_score=least, **options)
        assert found.at(least).table().equals(anew.table())
        assert f"{(anew.indices >= 0).sum()} at {least}" in found.summary()


def test_what_all_candidates_share_counts_for_little():
    topics = ["warranty", "battery", "weight", "price", "colours", "manual", "charger", "repairs"]
    faq = [f"Tell me about the Zephyr Quantum Deluxe 3000 {topic}" for topic in topics]
    faq += ["Tell me about the Zephyr Quantum Deluxe 3000", "Can I get a refund?"]
    query = "Zephyr Quantum Deluxe 3000 refund"
    assert Index(faq).search(query, 1)[0].position == 9
    assert match([query], faq, min_score=0).indices.tolist() == [[9]]


def test_an_equal_text_comes_first_among_many_with_its_words():
    texts = [" ".join(words) for words in permutations(["red", "fox", "bites", "old", "dog"])]
    assert match(texts, texts).indices[:, 0].tolist() == list(range(120))
    assert Index(texts).search(texts[-1], 1)[0].position == 119


def test_texts_without_spaces_are_found_by_their_characters():
    random = np.random.default_rng(0)
    texts = ["".join(map(chr, 0x4E00 + random.integers(0, 60, 12))) for _ in range(1_000)]
    found = match([text[2:] + "吗" for text in texts[::10]], texts, min_score=0)
    assert found.indices[:, 0].tolist() == list(range(0, 1_000, 10))


def test_long_texts_are_scored_by_their_passages(sentences, monkeypatch):
    texts = [". ".join(sentences[start : start + 20]) for start in range(0, 200, 20)]
    monkeypatch.setattr("likewise.collection.row_scores.judge_rows", None)
    found = match([f"Forwarded. {text}" for text in texts], texts)
    assert found.indices[:, 0].tolist() == list(range(10))
    assert (found.scores >= 4.5).all()
    assert (found.runner_up_scores < 4).all()


def test_nothing_matches_below_the_minimum(model):
    found = match(["volcano"], ["refund"], min_score=4)
    assert found.indices.tolist() == [[-1]]
    assert found.scores[0, 0] == model.score("volcano", "refund")
    assert match(["volcano"], ["refund"]).indices.tolist() == [[0]]


@pytest.mark.parametrize(
    ("candidates", "expected"),
    [(["tax law", "a small cat"], [1, 0, -1]), (["tax law"], [0, -1, -1]), ([], [-1, -1, -1])],
)
def test_too_few_candidates_give_what_there_is(candidates, expected):
    assert match(["a cat"], candidates, top_k=3).indices.tolist() == [expected]
    assert (
        Index(candidates).search("a cat", top_k=3).indices.tolist() == expected[: len(candidates)]
    )


def test_no_queries_give_no_rows():
    assert match([], ["a"], top_k=2).indices.shape == (0, 2)


def test_equal_candidates_take_a_rank_each():
    found = match(["cat", "cat"], ["tax", "cat", "cat", "tax", "cat"], top_k=4)
    assert found.indices.tolist() == [[1, 2, 4, 0]] * 2


def test_blanks_match_nothing():
    with pytest.warns(LikewiseWarning) as caught:
        found = match([None, "cat"], [" ", "cat"], top_k=2)
    assert found.indices.tolist() == [[-1, -1], [1, -1]]
    assert ["1 of 2" in str(warning.message) for warning in caught] == [True, True]
    with pytest.warns(LikewiseWarning, match="query is blank"):
        assert not Index(["cat"]).search("")


def test_the_row_with_the_same_number_is_found_among_a_templates_rows():
    texts = [f"Where is my parcel with the tracking number {n}?" for n in range(70_000, 75_000)]
    queries = [f"tracking number {n}: where is the parcel" for n in range(70_000, 75_000, 50)]
    assert match(queries, texts).indices[:, 0].tolist() == list(range(0, 5_000, 50))


def test_an_index_agrees_with_match_and_reads_its_texts_once(model, sentences, monkeypatch):
    expected = match(sentences[:3], sentences[3:], top_k=5)
    searched, embed, embedded = Index(sentences[3:], model=model), model.scorer.embed_for_search, []
    monkeypatch.setattr(
        model.scorer, "embed_for_search", lambda texts: embedded.append(len(texts)) or embed(texts)
    )
    for row, query in enumerate(sentences[:3]):
        hits = searched.search(query)
        assert [hit.position for hit in hits] == expected.indices[row].tolist()
        assert [hit.score for hit in hits] == expected.scores[row].tolist()
        assert hits[0].text == sentences[3 + hits[0].position]
    assert embedded == [1, 1, 1]


def test_results_convert_to_tables():
    hits = Index(["the door is not open", "tax"]).search("the door is open", top_k=1).to_pandas()
    assert hits.loc[0, ["position", "conflicts"]].tolist() == [0, "negation"]
    table = match(["cat", "tax"], ["tax", "cat"], top_k=2).to_arrow().to_pydict()
    assert table["query_index"] == [0, 0, 1, 1]
    assert table["match_index"] == [1, 0, 0, 1]
    assert table["rank"] == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: match(["a"], ["a"], top_k=0), "1 or more"),
        (lambda: match(["a"], ["a"], min_score=90), "scores run from 0 to 5"),
        (lambda: match("a", ["a"]), "Put it in a list"),
        (lambda: Index(["a"]).search(["a", "b"]), "use likewise.match"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_hits_can_be_sliced():
    hits = Index(["owls hunt", "copper pipes", "owls sleep"]).search("owls hunt")
    assert list(hits[:2]) == list(hits)[:2]
