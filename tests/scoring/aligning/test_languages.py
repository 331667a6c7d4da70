"""Texts whose words the lexicon lacks. The sentences are model-written."""

import gzip

import numpy as np
import pytest

from likewise.scoring import loading
from likewise.scoring.kinds import MULTILINGUAL_TRANSFORMER

# A text, nearly the same, and another.
TEXTS = [
    ("我的包裹到现在还没有送到", "我的包裹到现在都没有送到", "请问明天几点开门"),
    ("パスワードを忘れてしまいました", "パスワードを忘れました", "明日の天気はどうですか"),
    ("ฉันลืมรหัสผ่านของฉัน", "ฉันลืมรหัสผ่าน", "พรุ่งนี้อากาศเป็นอย่างไร"),
    ("نسيت كلمة المرور الخاصة بي", "نسيت كلمة المرور الخاصة بحسابي", "متى يفتح المتجر غدا"),
    ("비밀번호를 잊어버렸어요", "비밀번호를 잊어버렸습니다", "내일 날씨는 어떤가요"),
    ("Моя посылка задерживается", "Моя посылка задерживалась", "Когда открывается магазин"),
    (
        "Pakettini toimitus viivästyy edelleen",
        "Paketin toimitus viivästyi edelleen",
        "Milloin kauppa aukeaa huomenna",
    ),
]


@pytest.mark.parametrize(("text", "near", "other"), TEXTS)
def test_a_near_text_scores_high_and_is_found(model, text, near, other):
    assert 3.5 < model.score(text, near) < 5
    assert model.score(text, other) < 1.5
    vectors = model.scorer.embed_for_search([text, near, other])[0]
    assert vectors[0] @ vectors[1] > 0.6 > 0.3 > vectors[0] @ vectors[2]
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_spaces_change_nothing_in_a_script_that_needs_none(model):
    assert model.score("我的iPhone还没有送到", "我的 iPhone 还 没有 送到") == 5


def test_an_explanation_joins_neighbouring_characters(model):
    found = model.explain("我的包裹今天送到", "我的包裹下周送到")
    assert [link.left.text for link in found.alignment] == ["我的包裹", "送到"]
    assert [span.text for span in found.unmatched_left + found.unmatched_right] == ["今天", "下周"]


def rows_in(data, language):
    lines = gzip.decompress((data / "dev/work/sts_languages.tsv.gz").read_bytes()).decode()
    rows = (line.split("\t") for line in lines.splitlines())
    return zip(*(row[:3] for row in rows if row[3] == language), strict=True)


@pytest.mark.parametrize(("language", "floor"), [("es", 0.72), ("ru", 0.70), ("zh", 0.62)])
def test_scores_agree_with_people(model, data, language, floor):
    lefts, rights, gold = rows_in(data, language)
    assert np.corrcoef(model.score(lefts, rights), np.array(gold, float))[0, 1] >= floor


@pytest.mark.parametrize("language", ["es", "ru", "zh"])
def test_a_search_finds_what_people_call_the_same(model, data, language):
    lefts, rights, gold = rows_in(data, language)
    queries, candidates = (model.scorer.embed_for_search(list(side))[0] for side in (lefts, rights))
    cosines = queries @ candidates.T
    ranks = (cosines > cosines.diagonal()[:, None]).sum(axis=1)
    assert np.mean(ranks[np.array(gold, float) >= 4] < 10) >= 0.92


@pytest.mark.parametrize("language", ["ru", "zh"])
def test_long_texts_are_not_alike_for_their_language_alone(model, data, language):
    lefts, _, _ = rows_in(data, language)
    assert model.score(" ".join(lefts[700:760]), " ".join(lefts[1_300:1_360])) < 2


@pytest.mark.parametrize(
    ("texts", "careful", "expected"),
    [
        (["Моя посылка задерживается"], True, MULTILINGUAL_TRANSFORMER),
        (["Моя посылка задерживается"], False, None),
        (["My parcel is late"], True, None),
    ],
)
def test_careful_takes_the_multilingual_transformer_for_a_foreign_column(
    monkeypatch, texts, careful, expected
):
    monkeypatch.setattr(loading, "load", lambda name, **_: name)
    assert loading.load_for([["An English title"], texts], careful=careful) == expected
