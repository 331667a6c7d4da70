"""The pages of themes and labels, from this month's messages to next month's."""

from collections import Counter
from pathlib import Path

import pytest

TOPICS = {
    "parcel": ["parcel", "package", "delivery", "shipment"],
    "password": ["password", "login", "username", "passcode"],
    "soup": ["soup", "recipe", "pasta", "sauce"],
    "guitar": ["guitar", "piano", "violin", "drums"],
}
FORMS = ["a question about the {}", "{} problem", "help with my {}", "the {} again"]
TEXTS = [form.format(word) for words in TOPICS.values() for word in words for form in FORMS]


def choose_theme_of(visit, words):
    name = visit.find(words).locator(".tag").inner_text()
    visit.page.locator("#groups button", has_text=name).click()
    return name


def change(visit, words, label):
    visit.find(words).get_by_text("Change…").click()
    visit.pick(label)


@pytest.fixture
def labelling(visit, table):
    labels = [topic for topic in TOPICS for _ in range(16)]
    table("examples.csv", text=TEXTS, category=labels)
    visit.open("label", table("rows.csv", text=[TEXTS[0], "my courier is late"]), "examples.csv")


def test_choosing_a_theme_shows_its_rows(visit, page, table):
    visit.open("themes", table("rows.csv", text=TEXTS), "--count", 4)
    page.click("#groups button >> nth=2")
    rows = page.locator("#list .item")
    assert rows.count() == int(page.inner_text("#groups .number >> nth=2"))
    assert 0 < rows.first.bounding_box()["y"] < 600


@pytest.mark.parametrize("width", [390, 1200])
def test_edited_themes_label_this_month_and_the_next(visit, page, table, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit.open("themes", table("may.csv", text=TEXTS), "--count", 4)
    page.select_option("#filter", "")
    for words, name in {"parcel problem": "Delivery", "soup problem": "Leisure"}.items():
        choose_theme_of(visit, words)
        page.fill("#name", name)
        page.press("#name", "Enter")
        page.select_option("#filter", "")
    choose_theme_of(visit, "guitar problem")
    page.click("#merge")
    visit.pick("leis")
    page.select_option("#filter", "")
    change(visit, "login problem", "Delivery")
    choose_theme_of(visit, "password problem")
    page.click("#drop")
    page.reload()
    assert Counter(row["label"] for row in visit.download("themes.jsonl")) == {
        "Delivery": 17,
        "Leisure": 32,
        "": 15,
    }
    page.fill("#file", "themes.jsonl")
    labels = {row["text"]: row["label"] for row in visit.run_next()}
    assert (labels["login problem"], labels["piano problem"]) == ("Delivery", "Leisure")
    assert labels["password problem"] == ""
    assert "theme_name" in Path("out.csv").read_text()
    visit.open("label", table("june.csv", text=["my courier is late", "jazz"]), "themes.jsonl")
    assert [row["label"] for row in visit.run_next()] == ["Delivery", "Leisure"]


def test_one_theme_offers_no_command(visit, page, table):
    visit.open("themes", table("rows.csv", text=TEXTS), "--count", 1)
    visit.download()
    assert not page.is_visible("#command")


@pytest.mark.usefixtures("labelling")
def test_the_last_correction_of_any_round_decides_its_row_even_if_it_is_an_example(visit, page):
    for label in ("soup", "guitar"):
        change(visit, TEXTS[0], label)
        assert page.evaluate("document.activeElement.textContent") == "Change…"
        assert len(visit.download()) == 1
        assert visit.run_next()[0]["label"] == label
    change(visit, "courier", "Freight")
    visit.find(TEXTS[0]).get_by_text("Take back").click()
    visit.download()
    assert [row["label"] for row in visit.run_next()] == ["parcel", "Freight"]


@pytest.mark.usefixtures("labelling")
def test_typing_in_the_menu_of_labels_saves_nothing(visit, page):
    visit.find("courier").get_by_text("Change…").click()
    page.keyboard.type("so")
    page.keyboard.press("Escape")
    assert page.is_disabled("#download")
    assert visit.run_next()[1]["label"] == "parcel"


def test_a_new_theme_becomes_a_label(visit, page, table):
    table("examples.csv", text=TEXTS[:32], label=["parcel"] * 16 + ["password"] * 16)
    rows = [*TEXTS[:4], "Cooking a soup", "Soup recipes", "Lentil soup"]
    visit.open("label", table("rows.csv", text=rows), "examples.csv", "--new-themes")
    page.click("#groups button:has-text('(new theme)')")
    page.click("#move-all")
    visit.pick("Food")
    visit.download()
    assert [row["label"] for row in visit.run_next()] == ["parcel"] * 4 + ["Food"] * 3


def test_corrections_are_read_as_written_whatever_the_table_s_encoding(visit, table):
    Path("rows.csv").write_text("text\nI lost my card in a café\n", "cp1252")
    table("labels.csv", label=["cards", "passwords"])
    visit.open("label", "rows.csv", "labels.csv", "--encoding", "cp1252")
    change(visit, "card", "passwords")
    visit.download("renamed.jsonl")
    for way in (["--decisions", "renamed.jsonl"], ["renamed.jsonl"]):
        visit.command(
            "label", "rows.csv", "labels.csv", *way, "--encoding", "cp1252", "-o", "x.jsonl"
        )
        assert '"label":"passwords"' in Path("x.jsonl").read_text("utf-8").replace(": ", ":")
