"""Where a table begins, how it is split, and which columns are meant."""

import warnings
from unittest.mock import ANY

import pytest

from likewise import InputError, LikewiseWarning
from likewise.tables.choosing import pair_columns, text_column
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table

PROSE = "the parcel never came"


@pytest.fixture
def opened(tmp_path):
    sources = []

    def open_text(name, content, **options):
        (tmp_path / name).write_text(content, "utf-8")
        sources.append(open_table(tmp_path / name, ReadOptions(**options)))
        return sources[-1]

    yield open_text
    for source in sources:
        source.resources.close()


def rows(source):
    return [list(row) for row in zip(*(c.to_pylist() for c in source.read().columns), strict=True)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", '"One\ttwo\nthree\tfour"\n', [['"One', "two"], ["three", 'four"']]),
        ("a.txt", 'One\t"two\nthree\tfour"\n', [["One", '"two'], ["three", 'four"']]),
        ("a.txt", 'One.\t"two\n', [["One.", '"two']]),
        ("a.txt", '"One\ttwo"\n', [['"One', 'two"']]),
        ("a.txt", '"Go."\tGo.\nUp.\tDown.\n', [['"Go."', "Go."], ["Up.", "Down."]]),
        ("a.txt", "A.\tB.\nC.\tD.\tnote\n", [["A.", "B.", ""], ["C.", "D.", "note"]]),
        ("a.txt", "\tB.\nC.\tD.\nE.\tF.\n", [["", "B."], ["C.", "D."], ["E.", "F."]]),
        ("a.txt", "A.\t\nC.\tD.\nE.\tF.\n", [["A.", ""], ["C.", "D."], ["E.", "F."]]),
        ("a.txt", "text 1\ttext 2\ntext 3\ttext 4\n", [["text 1", "text 2"], ["text 3", "text 4"]]),
        ("a.txt", "Yes, do\n\n\"No, don't\n", [["Yes, do"], [""], ["\"No, don't"]]),
        ("a.txt", "text\nmore\n", [["text"], ["more"]]),
        ("a.txt", "2,4\n0,2\n", [["2,4"], ["0,2"]]),
        ("a.txt", "one\ntwo\tthree\nfour\n", [["one"], ["two\tthree"], ["four"]]),
        ("a.txt", "a\u2028b\x0bc\x1fd\n", [["a\u2028b\x0bc\x1fd"]]),
        ("a.csv", 'text\nYes, do\n\n"a\nb"\n', [["Yes, do"], [""], ["a\nb"]]),
        ("a.csv", 'id,text\n1,a 5" disk\n2,"b"\n', [["1", 'a 5" disk'], ["2", "b"]]),
        ("a.csv", 'id, text\n1, "a, b"\n', [["1", "a, b"]]),
        ("a.csv", "id,text\n1,a\0b\n", [["1", "a\0b"]]),
        ("a.csv", "Made by,Jo\ntext1,text2\nA.,B.\n", [["A.", "B."]]),
        ("a.csv", "s1,s2,y\nA.,B.,1\n", [["A.", "B.", "1"]]),
        ("a.tsv", "A.\tB.\n\nquestion\tanswer\n", [["A.", "B."], ["question", "answer"]]),
        ("a.tsv", "word\tterm\t3.2\na\tb\t1\n", [["word", "term", "3.2"], ["a", "b", "1"]]),
        ("a.csv", "Timestamp,How was it?\n2024/01/02 9:10:11 AM GMT+1,Ok\n", [[ANY, "Ok"]]),
        ("a.csv", "id,text\n1,a,,\n", [["1", "a"]]),
        ("a.csv", "Ref,Was\n1,a;b;c\n2,d;e;f\n", [["1", "a;b;c"], ["2", "d;e;f"]]),
        ("a.csv", ",0,1\n0,a,b\n1,c,d\n", [["0", "a", "b"], ["1", "c", "d"]]),
        (
            "a.tsv",
            "Hi\tHello\tparaphrase\nA\tB\tnot_paraphrase\n",
            [["Hi", "Hello", "paraphrase"], ["A", "B", "not_paraphrase"]],
        ),
        (
            "a.tsv",
            "NA\tA b.\tC d.\n3\tE f.\tG h.\n",
            [["NA", "A b.", "C d."], ["3", "E f.", "G h."]],
        ),
    ],
)
def test_no_row_is_swallowed_split_or_taken_for_a_header(name, content, expected, opened):
    with warnings.catch_warnings(action="ignore"):
        assert rows(opened(name, content)) == expected


def test_a_doubtful_first_row_is_kept_with_a_word_on_the_option(opened):
    content = "cat,dog\nsun,moon\n"
    with pytest.warns(LikewiseWarning, match="--header"):
        assert len(rows(opened("a.csv", content))) == 2
    assert opened("a.csv", content, header=True).names == ["cat", "dog"]


@pytest.mark.parametrize(
    "content", [f"2023,2024\n{PROSE},{PROSE}\n", f"Why was that?,How did we do?\n{PROSE},4\n"]
)
def test_a_first_row_unlike_the_others_is_not_kept_in_silence(content, opened):
    with pytest.warns(LikewiseWarning, match="--header"):
        assert len(rows(opened("a.csv", content))) == 2


def test_a_guessed_header_comes_with_a_word_on_the_option(opened):
    content = f"Before,After\n{PROSE},{PROSE}\n"
    with pytest.warns(LikewiseWarning, match="--no-header"):
        assert opened("a.csv", content).names == ["Before", "After"]
    assert len(rows(opened("a.csv", content, header=False))) == 2


ORDERS = "".join(f"{number},{number}.50,{PROSE}\n" for number in range(4))


def test_names_of_groups_above_the_header_are_a_title(opened):
    with pytest.warns(LikewiseWarning, match="1 row of title.*Details"):
        source = opened("a.csv", f"Details,Values,\nRef,Amount,What happened\n{ORDERS}")
    assert (source.names, len(rows(source))) == (["Ref", "Amount", "What happened"], 4)


@pytest.mark.parametrize("second", [",EUR,", "Your order?,How much?,What went wrong?"])
def test_units_or_more_names_below_the_header_are_not_data_in_silence(second, opened):
    with pytest.warns(LikewiseWarning, match="row below the header"):
        source = opened("a.csv", f"id,amount,text\n{second}\n{ORDERS}")
    assert (source.names, len(rows(source))) == (["id", "amount", "text"], 5)


def test_the_questions_of_a_survey_name_its_columns(opened):
    content = "What went wrong for you?,What should we do?\n" + f"{PROSE},{PROSE}\n" * 3
    with pytest.warns(LikewiseWarning, match="--no-header"):
        assert len(rows(opened("a.csv", content))) == 3


def test_a_skipped_title_is_reported(opened):
    with pytest.warns(LikewiseWarning, match="1 row of title.*Tickets"):
        assert rows(opened("a.csv", "Tickets\nid,text\n1,a\n")) == [["1", "a"]]


def test_a_first_text_longer_than_a_block_does_not_hide_the_separator(opened):
    text = "word " * 500_000
    assert rows(opened("a.txt", f"{text}\tB.\nC.\tD.\n")) == [[text, "B."], ["C.", "D."]]


def test_the_separator_can_be_named(opened):
    assert rows(opened("a.txt", "A.~B.\n", separator="~")) == [["A.", "B."]]
    assert rows(opened("a.txt", "A.\tB.\n", separator="none")) == [["A.\tB."]]
    with pytest.raises(InputError, match="one character"):
        opened("a.txt", "A.\n", separator="~~")


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("id,qid1,qid2,question1,question2,is_duplicate", "1,2,3,P,P,0", (3, 4)),
        ("note,sentence_A,sentence_B", "P,P,P", (1, 2)),
        ("genre,premise,hypothesis,label", "news,P,P,neutral", (1, 2)),
        ("Quality,#1 ID,#2 ID,#1 String,#2 String", "1,70,71,P,P", (3, 4)),
        ("id,left,right", "1,cat,dog", (1, 2)),
        ("id,text1,text2", "1,12,13", (1, 2)),
        ("first_name,second_name,asked,answered", "Jo,Ann,P,P", (2, 3)),
    ],
)
def test_obvious_pairs_are_picked(header, row, expected, opened):
    assert pair_columns(opened("a.csv", f"{header}\n{row.replace('P', PROSE)}\n")) == expected


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("id,subject,text", "1,P,P", 2),
        ("ticket_id,customer,complaint,created", "T-1001,Jo Doe,P,2024-01-02 10:00", 2),
        ("id,name", "1,kettle", 1),
        ("id,message,theme,theme_name,typicality", "1,P,2,P,0.5", 1),
        ("id,message,match_row,match_text,match_answer", "1,P,2,P,P", 1),
        ("id,reason,duplicate_of,likewise_reason", "1,P,2,P", 1),
        ("id,opened,closed,complaint", '1,10 Mar 2024,"Monday, March 11th, 2024 9:30 AM",P', 3),
        ("id,subject,body", "1,P,P", None),
    ],
)
def test_one_text_column_is_picked_only_if_obvious(header, row, expected, opened):
    source = opened("a.csv", f"{header}\n{row.replace('P', PROSE)}\n")
    if expected is None:
        with pytest.raises(InputError, match=r"id, subject, body\. Choose one with --column"):
            text_column(source)
    else:
        assert text_column(source) == expected


def test_a_repeated_name_must_be_chosen_by_number(opened):
    with pytest.raises(InputError, match="2 or 3"):
        text_column(opened("a.csv", "id,text,text\n1,a,b\n"), "text")
