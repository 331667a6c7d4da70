import math

import numpy as np
import pytest

from likewise import InputError, LikewiseWarning
from likewise.tables.pairs import read_pairs, read_predictions

PAIR = "A man sings a song.\tA man is singing."
NAN = math.nan


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content, "utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("yes", "No"),
        ("TRUE", "false"),
        ("1", "0"),
        ("paraphrase", "not_paraphrase"),
        ("duplicate", "not duplicate"),
    ],
)
@pytest.mark.parametrize("header", ["", "text1\ttext2\tverdict\n"])
def test_yes_and_no_labels_are_one_and_zero(yes, no, header, file):
    path = file("pairs.tsv", f"{header}{PAIR}\t{yes}\n{PAIR}\t{no}\n{PAIR}\t\n")
    np.testing.assert_equal(read_pairs(path).gold, [1, 0, NAN])


@pytest.mark.parametrize(
    "content",
    [
        "\n2.5\n4\n",
        "\n2,5\n4\n",
        "\r\n2.5\r\n4\r\n\r\n\r\n",
        "gold\n\n2.5\n4",
        "id,gold\n1,\n2,2.5\n3,4\n",
    ],
)
def test_a_gold_file_keeps_its_unscored_lines(content, file):
    pairs = read_pairs(file("pairs.txt", f"{PAIR}\n" * 3), gold=file("gold.txt", content))
    np.testing.assert_equal(pairs.gold, [NAN, 2.5, 4])


def test_a_gold_file_of_another_length_is_refused_with_both_counts(file):
    with pytest.raises(InputError, match=r"gold.txt has 2 scores, but .*pairs.txt has 3 pairs"):
        read_pairs(file("pairs.txt", f"{PAIR}\n" * 3), gold=file("gold.txt", "1\n2\n"))


def test_a_gold_first_table_may_begin_with_many_unscored_rows(file):
    pairs = read_pairs(file("pairs.tsv", f"\t{PAIR}\n" * 1000 + f"3\t{PAIR}\n"))
    np.testing.assert_equal(pairs.gold, [NAN] * 1000 + [3])


def test_notes_after_a_semeval_pair_are_not_texts(file):
    path = file("pairs.txt", f"{PAIR}\tTaken from a web site\tTaken from a book\n")
    pairs = read_pairs(path, gold=file("gold.txt", "4\n"))
    assert [*pairs.lefts.to_pylist(), *pairs.rights.to_pylist()] == PAIR.split("\t")


def test_the_sts_benchmark_has_seven_or_nine_fields(file):
    start = "main-news\theadlines\t2015\t0001"
    path = file(
        "sts.csv", f'{start}\t4.0\t"{PAIR}\n{start}\t1.5\t{PAIR}"\tSource one\tSource two\n'
    )
    pairs = read_pairs(path)
    assert pairs.gold.tolist() == [4, 1.5]
    assert pairs.rights.to_pylist() == ["A man is singing.", 'A man is singing."']


def test_a_label_that_cannot_be_read_is_named(file):
    with pytest.raises(InputError, match=r"row 2: .*'about 3'"):
        read_pairs(file("pairs.tsv", f"{PAIR}\t1\n{PAIR}\tabout 3\n{PAIR}\t2\n"))


def test_labels_marked_as_missing_are_counted(file):
    with pytest.warns(LikewiseWarning, match="1 of its gold labels"):
        pairs = read_pairs(file("pairs.tsv", f"{PAIR}\t1\n{PAIR}\tn/a\n"))
    np.testing.assert_equal(pairs.gold, [1, NAN])


def test_a_row_of_totals_is_not_a_graded_pair(file):
    with pytest.warns(LikewiseWarning, match="totals"):
        pairs = read_pairs(file("pairs.tsv", f"{PAIR}\t3\n{PAIR}\t4\n\t\t7\n"))
    np.testing.assert_equal(pairs.gold, [3, 4, NAN])


def test_the_gold_column_is_asked_for_when_unclear(file):
    path = file("pairs.tsv", f"text1\ttext2\tann\tbob\n{PAIR}\t1.5\t2\n")
    with pytest.raises(InputError, match="--gold-column"):
        read_pairs(path)
    assert read_pairs(path, gold_column="Bob").gold.tolist() == [2]
    with pytest.raises(InputError, match="--gold"):
        read_pairs(file("pairs.txt", PAIR))


@pytest.mark.parametrize(
    "content",
    [
        "1.5\n9\n3\n",
        "1.5\n3\n",
        "1.5\t100\n9\t80\n3\t70\n",
        f"text1\ttext2\tscore\n{PAIR}\t1.5\n{PAIR}\t9\n{PAIR}\t3\n",
        f"1\t{PAIR}\t1.5\n\t{PAIR}\t9\n2\t{PAIR}\t3\n",
    ],
)
def test_predictions_line_up_with_the_scored_pairs(content, file):
    pairs = read_pairs(file("pairs.tsv", f"1\t{PAIR}\n\t{PAIR}\n2\t{PAIR}\n"))
    assert read_predictions(file("out.txt", content), pairs)[[0, 2]].tolist() == [1.5, 3]


@pytest.mark.parametrize(("content", "message"), [("1\n", "1 scores.*2 pairs"), ("\n1\n", "row 1")])
def test_missing_predictions_are_refused(content, message, file):
    pairs = read_pairs(file("pairs.tsv", f"1\t{PAIR}\n2\t{PAIR}\n"))
    with pytest.raises(InputError, match=message):
        read_predictions(file("out.txt", content), pairs)
