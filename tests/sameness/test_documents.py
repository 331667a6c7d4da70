import gzip
import json
import random
import textwrap
import unicodedata

import numpy as np
import pytest

from likewise import dedupe
from likewise.collection.passages.scores import is_long, long_scores
from likewise.sameness.documents import Documents, Kind
from likewise.text.columns import as_column


def prose(seed, sentences=15):
    """Made-up words, ten to a sentence."""
    chance = random.Random(seed)

    def sentence():
        words = ("".join(chance.choices("abdegiklmnoprstu", k=5)) for _ in range(10))
        return " ".join(words).capitalize() + "."

    return " ".join(sentence() for _ in range(sentences))


def chinese(seed, sentences=12):
    chance = random.Random(seed)
    return "".join(
        "".join(chr(0x4E00 + chance.randrange(900)) for _ in range(15)) + "。"
        for _ in range(sentences)
    )


def around(middle):
    return f"{prose(1, 8)} {middle} {prose(2, 8)}"


def judged(left, right):
    documents, pair = Documents(as_column([right, left])), (np.array([1]), np.array([0]))
    verdicts = documents.judge(*pair)
    return Kind(verdicts.kinds[0]), verdicts.fuller[0], documents.reasons(*pair)[0]


def found(texts, others=None, groups=None, loose=False):
    documents = Documents(as_column(texts), others and as_column(others), groups)
    lefts, rights = documents.propose()
    merges = documents.judge(lefts, rights).merges(loose)
    return set(zip(lefts[merges].tolist(), rights[merges].tolist(), strict=True))


TEXT, ADVERT, CHINESE = prose(0), prose(3, 6), chinese(0)


@pytest.mark.parametrize(
    ("fuller", "shorter", "kind"),
    [
        (f"Home | News\n\n{TEXT}\n\nReprinted with permission.", TEXT, Kind.FRAMED),
        (f"{ADVERT}\nShare this job", ADVERT, Kind.FRAMED),
        (f"{ADVERT} Share this job", ADVERT, Kind.FRAMED),
        (f"{TEXT.split()[0]} Daily\n{TEXT}", TEXT, Kind.FRAMED),
        (around(prose(9, 3)), around(""), Kind.SHORTENED),
        (around(prose(2, 1)[:17] + " and so on."), around(""), Kind.SHORTENED),
        (TEXT, " ".join(TEXT.split()[:97]), Kind.CUT),
        (TEXT, TEXT[:700] + "...", Kind.CUT),
        (TEXT, TEXT[:702] + "…", Kind.CUT),
        (TEXT, TEXT[:702] + "… Read more", Kind.CUT),
        (TEXT, TEXT[:700] + " [...] Continue reading »", Kind.CUT),
        (TEXT, TEXT[:700] + "...\n\n(See the full story)", Kind.CUT),
        (TEXT, TEXT[:700] + " […]", Kind.CUT),
        (TEXT, prose(0, 10) + "\nShow more", Kind.SHORTENED),
        (f"首页｜新闻\n{CHINESE}", CHINESE, Kind.FRAMED),
        (f"{TEXT} In 1931 {ADVERT}", f"{TEXT} In 19", Kind.CUT),
        (CHINESE, CHINESE[:150], Kind.CUT),
        (CHINESE, CHINESE[:32] + CHINESE[48:], Kind.SHORTENED),
    ],
)
def test_a_text_that_another_holds_is_a_copy_and_the_fuller_is_named(fuller, shorter, kind):
    assert judged(fuller, shorter)[:2] == (kind, 1)
    assert judged(shorter, fuller)[:2] == (kind, -1)
    assert found([prose(7), shorter, fuller]) == {(2, 1)}


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (TEXT, textwrap.fill(TEXT, 40)),
        (TEXT, textwrap.indent(textwrap.fill(TEXT, 60), "> ")),
        (TEXT, TEXT.upper()),
        (around("It isn’t “new” – at all."), around('It isn\'t "new" - at all.')),
        (around("A café."), around(unicodedata.normalize("NFD", "A café."))),
        (around("A well-known agreement."), around("A well-\nknown agree-\nment.")),
        (around("See a.b.c(Main.java:17) there."), around("See a.b.\nc(Main.java:\n17) there.")),
        (CHINESE, textwrap.fill(CHINESE, 30)),
    ],
)
def test_layout_is_no_difference(left, right):
    assert judged(left, right)[:2] == (Kind.REFORMATTED, 0)


@pytest.mark.parametrize(
    ("left", "right", "reason"),
    [
        ("The rent is $1,200 a month.", "The rent is $1,500 a month.", '"$1,200" / "$1,500"'),
        ("Pets are not allowed.", "Pets are allowed.", '"not" in this row only'),
        ("Not all may enter.", "All may enter.", '"Not" in this row only'),
        ("Keep it at -5 degrees.", "Keep it at 5 degrees.", '"-5" / "5"'),
        ("It costs €40 now.", "It costs £40 now.", '"€40" / "£40"'),
        ("Take 1.5 mg daily.", "Take 15 mg daily.", '"1.5" / "15"'),
        ("Take 1,5 mg daily.", "Take 15 mg daily.", '"1,5" / "15"'),
        ("Stop if x < y holds.", "Stop if x > y holds.", '"<" / ">"'),
        ("It gives 5 mW there.", "It gives 5 MW there.", '"mW" / "MW"'),
        ("Es ist schön hier.", "Es ist schon hier.", '"schön" / "schon"'),
        ("Pay now unless it is late.", "Pay now.", '"unless it is late" in this row only'),
        ("We have no table here.", "We have notable here.", '"no table" / "notable"'),
        ("Verdict 👍 today.", "Verdict 👎 today.", '"👍" / "👎"'),
    ],
)
def test_a_change_in_place_is_held_with_its_words(left, right, reason):
    assert judged(around(left), around(right)) == (Kind.EDITED, 0, f"changed: {reason}")
    assert found([around(left), around(right)]) == set()
    assert found([around(left), around(right)], loose=True) == {(1, 0)}


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (f"{TEXT} You may leave.", f"{TEXT} You may leave if the owner agrees."),
        (f"{TEXT} Total 100", f"{TEXT} Total 1000"),
        (f"{TEXT} Total 100", f"{TEXT} Total 100.50 in all"),
        (
            f"Home | News\n\n{TEXT}\n\nShare this page.",
            f"Our daily paper\n\n{TEXT}\n\nAll rights reserved.",
        ),
        (f"Ship it. {TEXT}", f"Please do not ship it. {TEXT}"),
        (f"A header here.\n{TEXT}", f"{TEXT}\nA footer here."),
        (f"Updated 3 March 2021.\n\n{TEXT}", f"Updated 9 June 2024.\n\n{TEXT}"),
        (CHINESE, f"{CHINESE[:40]}不{CHINESE[40:]}"),
    ],
)
def test_nothing_is_a_copy_if_dropping_it_would_lose_words(left, right):
    assert judged(left, right)[0] == Kind.EDITED


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Translate into French: {}", "Translate into German: {}"),
        ("{}\n\nTranslate this into French.", "{}\n\nTranslate this into German."),
        ("Summarise the text.\n{}", "Proofread the text.\n{}"),
        ("Summarise the text.\n{}", "{}"),
        ("Ins Französische, bitte.\n\n{}", "Ins Spanische, bitte.\n\n{}"),
        ("Target language: French\n\n{}", "Target language: German\n\n{}"),
        ("{}\nMy card is lost.", "{}\nCancel my order."),
        ("{} Who won the war?", "{} Who lost the war?"),
        ("{} " + prose(4, 2), "{} " + prose(5, 2)),
    ],
)
def test_a_shared_text_under_two_instructions_never_merges(left, right):
    assert judged(left.format(TEXT), right.format(TEXT))[0] == Kind.TEMPLATE


def test_a_line_of_code_in_another_block_is_a_change():
    code = "".join(f"for row in rows_{n}:\n    total += row\n    show(total)\n" for n in range(9))
    changed = code.replace("    show", "show", 1)
    assert judged(code, changed) == (Kind.EDITED, 0, 'indentation: "show(total)"')
    assert judged(code, code.replace("    ", "\t"))[0] == Kind.REFORMATTED


def test_paragraphs_in_another_order_are_an_edited_copy():
    paragraphs = [prose(seed, 4) for seed in range(6)]
    assert judged("\n".join(paragraphs), "\n".join(paragraphs[::-1]))[0] == Kind.EDITED


def contracts(count):
    chance = random.Random(0)
    return [
        f"{prose(1, 8)} The tenant {prose(row + 99)[:11]} lives here. {prose(2, 8)} "
        f"The rent is {chance.randrange(10**6)} in all. {prose(3, 8)}"
        for row in range(count)
    ]


def test_copies_are_found_among_many_fillings_of_one_template_which_never_merge():
    texts = contracts(300)
    texts += [texts[7] + "\nScanned by the office.", textwrap.fill(texts[150], 70)]
    assert found(texts) == {(300, 7), (301, 150)}
    texts.append(texts[200].replace("The rent is ", "The rent is 1"))
    assert found(texts, loose=True) == {(300, 7), (301, 150), (302, 200)}
    assert len(Documents(as_column(texts)).propose()[0]) <= 4 * len(texts)


def test_a_disclaimer_does_not_make_one_mail_hold_another():
    mails = [f"Hello.\n{prose(row + 50, 1)}\n{TEXT}" for row in range(20)]
    assert found([*mails, f"Hello.\n{TEXT}"], loose=True) == set()


def test_many_edited_copies_of_one_text_are_no_template():
    words = prose(0, 30).split()
    copies = [" ".join([*words[:at], "changed", *words[at + 1 :]]) for at in range(62, 230, 7)]
    assert {row for pair in found(copies, loose=True) for row in pair} == set(range(len(copies)))


def test_two_collections_and_groups():
    texts = [prose(5), TEXT, "A short one."]
    assert found(texts, [f"{TEXT}\nA footer here.", prose(6), "", texts[0]]) == {(0, 3), (1, 0)}
    copies = [TEXT, f"{TEXT}\nOne footer here.", f"A header here.\n{TEXT}"]
    assert found(copies, groups=np.array([0, 1, 0])) == {(2, 0)}


@pytest.mark.parametrize("texts", [[], [""], ["One.", "One"], ["!" * 500, "?" * 500]])
def test_collections_without_documents_give_no_pairs(texts):
    assert found(texts) == set()


def test_a_merge_never_loses_a_word_whatever_the_edits():
    chance, vocabulary = random.Random(0), ["a", "b", "c", "d.", "\nE", "7", "-"]
    lefts = [chance.choices(vocabulary, k=chance.randrange(60, 120)) for _ in range(400)]
    rights = [words.copy() for words in lefts]
    for words in rights:
        for _ in range(chance.randrange(1, 3)):
            at = chance.randrange(len(words))
            words[at : at + chance.randrange(9)] = chance.choices(vocabulary, k=chance.randrange(2))
    sides, rows = [as_column(map(" ".join, side)) for side in (lefts, rights)], np.arange(400)
    verdicts = Documents(*sides).judge(rows, rows)
    assert verdicts.merges().sum() > 10
    for row in np.flatnonzero(verdicts.merges()):
        fuller, shorter = (lefts[row], rights[row])[:: verdicts.fuller[row] or 1]
        remaining = iter(fuller)
        assert all(word in remaining for word in shorter)
    assert (Documents(*sides[::-1]).judge(rows, rows).kinds == verdicts.kinds).all()


def test_long_scores_rank_a_copy_an_edit_a_part_and_a_stranger():
    half = TEXT[: len(TEXT) // 2] + prose(8, 7)
    others = as_column(
        [TEXT, f"{TEXT}\nA footer here.", TEXT.replace(" ", " not ", 1), half, prose(9)]
    )
    texts, zeros, rows = as_column([TEXT]), np.zeros(5, np.int64), np.arange(5)
    cosines = np.full(5, 0.8, np.float32)
    scores = long_scores(texts, others, zeros, rows, cosines)
    assert scores[0] == 5 > scores[1] > 4.5 > 4 > scores[2] > scores[3] > scores[4]
    assert (long_scores(others, texts, rows, zeros, cosines) == scores).all()
    assert is_long(as_column([TEXT, ADVERT, CHINESE, ""])).tolist() == [True, False, True, False]


def test_dedupe_tells_the_planted_copies_from_edits_and_templates(data):
    with gzip.open(data / "dev/work/documents.jsonl.gz") as lines:
        rows = list(map(json.loads, lines))
    families, kinds = (np.array([row[key] for row in rows]) for key in ("family", "kind"))
    whole = set(families[np.isin(kinds, ["framed", "rewrapped", "shortened", "cut"])])
    changed = set(families[np.isin(kinds, ["edited", "redated"])])

    def joined(partners):
        assert (families[partners] == families)[partners >= 0].all()
        return set(families[partners >= 0])

    strict, loose = (dedupe([row["text"] for row in rows], loose=x) for x in (False, True))
    assert (joined(strict.duplicate_of), joined(strict.review_with)) == (whole, changed)
    assert joined(loose.duplicate_of) == whole | changed


@pytest.mark.parametrize("ending", ["the full amount.", "the rest.", "all."])
def test_a_last_line_is_not_taken_for_the_mark_of_a_cut(ending):
    assert dedupe([f"{TEXT}\n{verb} {ending}" for verb in ("Keep", "Refund")]).kept.all()
