import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise import LikewiseWarning, leaks
from likewise.jobs.leaks import search, training
from likewise.jobs.leaks.findings import read_block
from likewise.jobs.leaks.quotes import Quotes
from likewise.text.columns import as_column, utf8

QUESTION = "Which river flows through the old city of Prague on its way north?"
PARAGRAPH = (
    "The quiz night began late, after the caterers had cleared the hall. The host read out: “{}” "
    "Nobody at our table had travelled much, so we lost that round and went home early."
)


def test_each_kind_is_told_apart():
    train = ["Owls hunt at night", "Please reset my password", PARAGRAPH.format(QUESTION)]
    test = [" owls  HUNT at night", "Please reset my pasword", QUESTION, "Copper conducts heat"]
    found = leaks(train, test)
    assert found.train_index.tolist() == [0, 1, 2, -1]
    assert found.kind.tolist() == ["exact", "near", "contained", ""]
    assert found.to_arrow()["score"].to_pylist()[::2] == [5, 5]
    assert np.isnan(found.scores[3])


@pytest.mark.parametrize(
    "quoted",
    [
        QUESTION.upper(),
        QUESTION.replace(" old ", ",\n old ").rstrip("?"),
        QUESTION.replace("through", "thruogh"),
        QUESTION.replace("the old", "old"),
        QUESTION.replace("its way", "its own way"),
    ],
)
def test_a_quote_may_differ_a_little_and_is_scored_alone(model, quoted):
    found = leaks([PARAGRAPH.format(quoted)], [QUESTION], min_score=4)
    assert found.kind.tolist() == ["contained"]
    assert found.scores[0] == model.score(QUESTION, quoted)


def test_fewer_than_six_words_are_no_quote():
    test = ["after the caterers had cleared", "after the caterers had cleared the"]
    assert leaks([PARAGRAPH], test).kind.tolist() == ["", "contained"]


@settings(max_examples=200)
@given(st.data())
def test_word_for_word_quotes_equal_a_substring_search(data):
    def texts(longest):
        words = st.lists(st.sampled_from(["a", "éé"]), max_size=longest).map(" ".join)
        return data.draw(st.lists(words, max_size=6))

    items, longer = texts(9), texts(30)
    column = as_column(longer)
    found = {
        (quote["item"], quote["train"]): utf8(column).data[quote["start"] : quote["end"]].tobytes()
        for quote in Quotes(as_column(items)).find(read_block(column))
        if not quote["edits"]
    }
    expected = {}
    for row, text in enumerate(longer):
        for number, item in enumerate(items):
            if len(item.split()) >= 6 and item != text and f" {item} " in f" {text} ":
                expected[number, row] = item.encode()
    assert found == expected


def test_a_conflict_is_reported_and_clears_nothing(model):
    train = [
        "Sam buys 12 apples and eats 3 of them. How many are left?",
        "The bridge is safe to cross",
    ]
    test = [
        "Sam buys 15 apples and eats 3 of them. How many are left?",
        "The bridge is not safe to cross",
    ]
    found = leaks(train, test)
    assert found.train_index.tolist() == [0, 1]
    assert found.conflicts.tolist() == ["number", "negation"]
    assert found.scores.tolist() == model.score(train, test).tolist()


def test_a_conflict_makes_no_leak_of_texts_that_differ_in_more():
    train = ["The 3 engineers inspected the old bridge over the river"]
    test = [
        "The 4 engineers inspected the old bridge over the river",
        "The 4 tourists photographed the old bridge over the river",
    ]
    assert leaks(train, test).train_index.tolist() == [0, -1]


def test_no_conflict_in_the_meaning_cases_clears_a_row(meaning_cases):
    for case in meaning_cases:
        if case["expect"] != "close":
            found = leaks([case["text1"]], [case["text2"]])
            assert (found.train_index[0] == -1) == (case["expect"] == "different"), case


def test_a_shared_prompt_neither_makes_a_leak_nor_hides_one(model):
    prompt = (
        "You are a helpful assistant. Read the question with care, think step by step, and explain "
        "your reasoning to the user in plain English.\nQuestion: "
    )
    seen = ["How do bees make honey?", "Who wrote Hamlet?", "Why is the sky blue?"]
    train = [prompt + text for text in seen]
    train += [f"Answer briefly. {QUESTION}", f"Log 7. {prompt}Is tin soft? It is."]
    asked = [
        "How do bees make wax?",
        "Who read Hamlet?",
        "Who wrote Hamlet?",
        "why is the sky blue",
    ]
    test = [prompt + text for text in (*asked, QUESTION, "Is tin soft?")]
    found = leaks(train, test)
    assert found.train_index.tolist() == [-1, -1, 1, 2, 3, 4]
    assert found.kind[2:].tolist() == ["exact", "near", "contained", "contained"]
    assert found.scores[3] == model.score(test[3], train[2])
    unpunctuated = re.sub(r"\W+", " ", test[0])
    assert leaks([unpunctuated], test).train_index.tolist() == [0] + [-1] * 5


def test_a_prompt_that_runs_into_its_question_makes_no_leak():
    prompt = (
        "you are a helpful assistant so think step by step and then tell the user in plain English"
    )
    seen = ["how bees make honey", "who wrote Hamlet", "why the sky is blue"]
    asked = ["how bees make wax", "who read Hamlet", "why the sea is blue", "why the sky is blue"]
    for layout in (prompt + " {}", "{} " + prompt):
        found = leaks(list(map(layout.format, seen)), list(map(layout.format, asked)))
        assert found.train_index.tolist() == [-1, -1, -1, 2]


def test_a_script_without_spaces_is_quoted_but_a_short_phrase_is_no_leak():
    question = "小明有五个苹果又买了三个请问他现在一共有多少个苹果"
    train = [f"今天老师出了一道题{question}大家都答对了", "下列哪个选项是正确的关于唐朝的历史"]
    found = leaks(train, [question, "下列哪个选项是正确的描述细胞分裂", "唐朝的历史"])
    assert found.kind.tolist() == ["contained", "", ""]


def test_sentences_that_few_test_texts_share_still_count():
    story = "Sam keeps bees behind the old mill. Every spring he sells their honey at the market. "
    assert leaks([story + "He is glad."], [story + "He is happy."]).train_index.tolist() == [0]


def test_the_best_leak_is_named():
    train = [QUESTION.replace("north", "south"), PARAGRAPH.format(QUESTION), QUESTION, QUESTION]
    assert [leaks(train[:n], [QUESTION]).train_index[0] for n in (2, 3, 4)] == [1, 2, 2]


def test_training_texts_stream_and_batches_change_nothing(monkeypatch, sentences):
    train = sentences[50:] + [PARAGRAPH.format(text) for text in sentences[:20]]
    random.Random(0).shuffle(train)
    whole = leaks(train, sentences[:80])
    assert (whole.train_index[:20] >= 0).all()
    assert whole.kind[50:].tolist() == ["exact"] * 30

    monkeypatch.setattr(search, "BATCH_TEXTS", 64)
    monkeypatch.setattr(training, "_STREAMED_ROWS", 4)
    stream, unread, examine = iter(train), [], search.LeakSearch._examine

    def watching(self, *batch):
        unread.append(stream.__length_hint__())
        return examine(self, *batch)

    monkeypatch.setattr(search.LeakSearch, "_examine", watching)
    assert leaks(stream, sentences[:80]).to_arrow() == whole.to_arrow()
    assert unread[0] == len(train) - 64


def test_blanks_and_empty_sides_are_clear():
    with pytest.warns(LikewiseWarning, match="2 of 3 test texts are blank"):
        assert (
            leaks(["", None, "nan"], ["", None, "owl"], min_score=4).train_index.tolist()
            == [-1] * 3
        )
    assert leaks([], ["owl"]).train_index.tolist() == [-1]
    assert leaks(["owl"], []).train_index.tolist() == []


def test_every_track_5_sentence_in_the_benchmarks_test_split_is_found(data):
    def fields(name, columns):
        lines = (data / "test" / name).read_text("utf-8").splitlines()
        return [text for line in lines for text in line.split("\t")[columns]]

    train = fields("stsb/sts-test.csv", slice(5, 7))
    test = fields("sts2017/STS.input.track5.en-en.txt", slice(0, 2))
    copied = np.isin(test, train)
    assert copied.sum() > 200
    assert (leaks(train, test).kind[copied] == "exact").all()
