"""The pages that decide pairs: what they show is what a run gives, and what is decided holds."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from likewise.pages.run import Run
from likewise.pages.slider import slider
from likewise.pages.work_page import Item, Side, work_page

# For each row that passes at the slider's step: its number, its partner's, and its tags.
PASSING = """items.filter((item) => isListed(item) && passes(item))
    .map((item) => [item.sides[0].row, item.sides[1].row, job.tagsOf(item)])"""
FAQ = {
    "How do I reset my password?": "Use the link on the login page.",
    "How do I change my password?": "Open your settings.",
    "Where is my parcel?": "Follow the tracking link.",
    "Where is my order?": "See your orders.",
    "Where is my card?": "It takes a week.",
    "Can I pay in instalments?": "Yes, over three months.",
}


@pytest.fixture
def faq(table):
    return table("faq.csv", text=list(FAQ), answer=list(FAQ.values()))


def press(item, name):
    item.get_by_role("button", name=name, exact=True).first.click()


def each_step(visit):
    for step in range(int(visit.page.get_attribute("#slider", "max")) + 1):
        visit.slide(step)
        passing = visit.page.evaluate(PASSING)
        assert len(passing) == int(visit.page.inner_text("#count"))
        yield passing, list(enumerate(visit.run_next(keep_page=True), 1))
    assert step > 1


@pytest.mark.parametrize("options", [[], ["--loose"], ["--keep", "longest"]])
def test_each_step_of_dedupe_shows_the_rows_and_partners_of_a_real_run(visit, tickets, options):
    visit.open("dedupe", "tickets.csv", *options)
    for passing, rows in each_step(visit):
        merged = {n: int(row["duplicate_of"]) for n, row in rows if row["duplicate_of"]}
        assert {row: partner for row, partner, _ in passing} == merged


@pytest.mark.parametrize("options", [[], ["--sure"], ["--one-to-one"]])
def test_each_step_of_match_shows_the_matches_of_a_real_run(visit, table, tickets, faq, options):
    done = visit.open("match", table("asked.csv", text=tickets[1::4]), faq, *options)
    for count, threshold in re.findall(r"(\d+) at ([\d.]*\d)", done.err):
        again = visit.command("match", "asked.csv", faq, *options, "--min-score", threshold)
        assert f"Matched {count} of" in again.err
    for passing, rows in each_step(visit):
        matched = {
            n: (int(row["match_row"]), bool(row["close_call"]))
            for n, row in rows
            if row["match_row"]
        }
        assert {row: (match, "close call" in tags) for row, match, tags in passing} == matched


def test_a_large_table_s_slider_goes_less_far_down(visit, page, tickets, monkeypatch):
    monkeypatch.setattr("likewise.jobs.dedupe.page._MANY_CLOSE_ROWS", 1)
    visit.open("dedupe", "tickets.csv")
    visit.slide(0)
    assert page.inner_text("#threshold") == page.inner_text("#lowest") == "4"
    assert int(page.inner_text("#count")) == sum(bool(x["duplicate_of"]) for x in visit.run_next())


def test_a_no_on_a_pair_that_the_slider_shows_keeps_it_apart(visit, page, tickets):
    visit.open("dedupe", "tickets.csv")
    visit.slide(0)
    row, partner = map(int, re.findall(r"[Rr]ow (\d+)", page.inner_text("#card"))[:2])
    assert "removed" in page.inner_text("#card")
    page.click("#no")
    visit.download()
    assert visit.run_next()[row - 1]["duplicate_of"] != str(partner)


def test_loose_groups_are_listed_largest_first(visit, page, tickets):
    visit.open("dedupe", "tickets.csv", "--loose")
    sizes = [int(x.split()[-2]) for x in page.locator("#list h3").all_inner_texts()]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] == max(int(row["group_size"] or 1) for row in visit.run_next())


def test_decisions_outlive_a_reload_and_a_new_page_until_they_are_downloaded(visit, page, tickets):
    visit.open("dedupe", "tickets.csv")
    press(visit.find("5521"), "yes")
    assert not page.is_visible("#command")
    visit.download()
    command = page.inner_text("#command")
    press(visit.find("pasword"), "no")
    page.reload()
    assert "stale: 1 change" in page.inner_text("#status")

    visit.command(*command.split()[1:])  # With the stale file.
    page.reload()
    assert "stale: 1 change" in page.inner_text("#status")
    assert [row["label"] for row in visit.download()] == ["yes", "no"]
    rows = visit.run_next()
    assert (rows[3]["duplicate_of"], rows[1]["duplicate_of"]) == ("3", "")
    assert not page.is_visible("#bar")
    assert visit.run_next() == rows


def test_an_earlier_round_s_decisions_are_listed_and_taken_back(visit, page, table, tickets):
    stored = shutil.copy(Path(__file__).parents[1] / "fixtures" / "decisions-1.jsonl", ".")
    texts = [*tickets, "Take 20 mg", "Take 40 mg"]
    visit.open("dedupe", table("more.csv", text=texts), "--decisions", stored)
    assert visit.run_next()[-1]["duplicate_of"] == str(len(texts) - 1)
    page.click("#decided summary")
    press(page.locator("#decided .item", has_text="40 mg"), "Take back")
    assert [row["text1"] for row in visit.download()] == ["Reset my password"]
    assert visit.run_next()[-1]["duplicate_of"] == ""
    page.click("#decided summary")
    press(page.locator("#decided .item"), "Take back")
    assert "--decisions" not in page.inner_text("#command")


def test_a_download_that_the_browser_renamed_is_applied(visit, page, tickets):
    visit.open("dedupe", "tickets.csv")
    press(visit.find("5521"), "yes")
    visit.download("Ann's likewise-decisions (1).jsonl")
    page.fill("#file", "Ann's likewise-decisions (1).jsonl")
    assert visit.run_next()[3]["duplicate_of"] == "3"


def test_match_shows_answers_and_writes_the_candidate_that_was_chosen_last(visit, page, table, faq):
    asked = ["How can I reset the password?", "Where is my parcel now?", "Where is my new card?"]
    visit.open("match", table("asked.csv", text=asked), faq)
    item = visit.find("reset the")
    assert "Use the link on the login page." in item.inner_text()
    for button in item.get_by_role("button", name="yes").all():
        button.click()
    press(visit.find("parcel now"), "Another candidate…")
    visit.pick("three months")
    press(visit.find("new card"), "None of these")
    assert len(visit.download()) == 3
    answers = [row["match_answer"] for row in visit.run_next()]
    assert answers == ["Open your settings.", "Yes, over three months.", ""]

    press(visit.find("new card"), "Another candidate…")
    visit.pick("a week")
    visit.download()
    assert visit.run_next()[2]["match_answer"] == "It takes a week."


@pytest.fixture
def made_up(page):
    """Opens a page of pairs with these scores, each of which passes from its own threshold down."""

    def open_page(scores, passes_from, decisions=()):
        scores, passes_from = np.array(scores), np.array(passes_from)
        steps = slider(scores, lambda at: passes_from >= at, chosen=4.5, lowest=3.5)
        items = [
            Item([Side("Row", n, f"a {n}"), Side("Row", n, f"b {n}")], score, [], steps.flips(n))
            for n, score in enumerate(scores)
        ]
        names = "title summary signature question counted passed failed value axis unit caption"
        words = {name: name for name in names.split()}
        run = Run(["dedupe", "rows.csv"], [])
        html = work_page(
            run, words, items, len(items), steps, queue=len(items), decisions=decisions
        )
        Path("page.html").write_text(html, "utf-8")
        page.goto(Path("page.html").resolve().as_uri())

    return open_page


@pytest.mark.parametrize(
    ("answered_pass_from", "advice"),
    [([4.49] * 10, "4.45"), ([4.2] * 10, "4.5"), ([4.49, 4.4, 4.3, 4.2, 4.1] * 2, "4.45")],
)
def test_advice_goes_no_further_than_the_answers(page, made_up, answered_pass_from, advice):
    unseen = [4.4, 4.3, 4.2, 4.1]
    made_up([4.49] * 10 + unseen, answered_pass_from + unseen)
    page.keyboard.type("y" * 10)
    assert f"Suggested threshold: {advice}." in page.inner_text("#advice")


def test_answers_that_a_run_has_applied_give_no_advice(page, made_up):
    made_up([4.49] * 12, [4.49] * 12, decisions=[(f"a {n}", f"b {n}", True) for n in range(10)])
    assert "Suggested" not in page.inner_text("#advice")


def test_a_skipped_pair_returns_and_undo_goes_back_step_by_step(page, made_up):
    made_up([4.4] * 3, [4.4] * 3)
    page.keyboard.type("syn")
    assert "a 0" in page.inner_text("#card")
    for row in "210":
        page.keyboard.press("u")
        assert f"a {row}" in page.inner_text("#card")
    assert page.inner_text("#progress") == "0 decided, 3 to go."


def test_keys_act_on_what_is_in_view_once_and_keep_the_focus(visit, page, made_up):
    made_up([4.4] * 20, [4.4] * 20)
    page.dblclick("#no")
    page.locator("#list .item").nth(15).scroll_into_view_if_needed()
    page.keyboard.press("y")  # The card is out of view, and no row has the focus.
    page.locator("#list .item").nth(15).get_by_role("button", name="no").focus()
    page.keyboard.press("y")
    assert page.evaluate("document.activeElement.dataset.focus").startswith("list 15 no")
    assert [(row["text1"], row["label"]) for row in visit.download()] == [
        ("a 0", "no"),
        ("a 15", "yes"),
    ]


def test_only_candidates_of_the_query_s_own_group_can_be_chosen(visit, page, table):
    table("asked.csv", text=["Where is my parcel?"], shop=["north"])
    texts = ["Where is the parcel?", "Opening hours", "Opening times"]
    table("faq.csv", text=texts, shop=["north", "south", "north"], answer=["A", "B", "C"])
    options = "--column", "text", "--group-by", "shop", "--answer-column", "answer"
    visit.open("match", "asked.csv", "faq.csv", *options)
    press(visit.find(""), "Another candidate…")
    visit.pick("opening")
    visit.download()
    assert visit.run_next()[0]["match_answer"] == "C"


@pytest.fixture
def people(table):
    """Thirty people, of whom twelve come again with more and more of their cells changed."""
    firsts = ["Anna", "Boris", "Clara", "David", "Elena", "Farid"]
    names = [
        f"{first} {last}"
        for last in ("Stone", "Weber", "Okafor", "Lind", "Rossi")
        for first in firsts
    ]
    streets = [f"{7 * n + 3} {('Mill', 'Park', 'Elm', 'Oak')[n % 4]} Road" for n in range(30)]
    phones = [f"0113 {(n * 7_919) % 9_000 + 1_000}" for n in range(30)]
    for n in range(12):
        names.append(names[n][:-1] if n % 2 else f"{names[n][0]}. {names[n].split()[1]}")
        streets.append(streets[n] if n < 6 else streets[n].split(" ", 1)[1] * (n < 9))
        phones.append(phones[n] if n % 3 == 0 else "")
    return table("people.csv", name=names, street=streets, phone=phones)


def test_each_step_of_link_shows_the_links_of_a_real_run(visit, page, people):
    visit.open("link", people)
    for step in range(int(page.get_attribute("#slider", "max")) + 1):
        visit.slide(step)
        shown = page.evaluate(
            "items.map((item) => [...item.sides.map((x) => x.row), passes(item)])"
        )
        entities = [None, *(row["entity"] for row in visit.run_next(keep_page=True))]
        assert all(
            (entities[one] == entities[other]) == is_linked for one, other, is_linked in shown
        )
        linked = sum(entities.count(entity) > 1 for entity in entities)
        assert int(page.inner_text("#count")) == linked
    assert step > 0


@pytest.mark.parametrize("key", "yn")
def test_an_answer_to_link_s_question_holds(visit, page, people, key):
    visit.open("link", people)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    one, other = map(int, re.findall(r"Row (\d+)", page.inner_text("#card")))
    page.keyboard.press(key)
    visit.download()
    rows = visit.run_next()
    assert (rows[one - 1]["entity"] == rows[other - 1]["entity"]) == (key == "y")


def test_advice_follows_answers_that_reach_further(visit, page, made_up):
    scores = [4.49, 4.4, 4.3, 4.2] * 5
    made_up(scores, scores)
    visit.slide(0)
    page.keyboard.type("yyyn" * 3)  # The card takes the changed steps in turn.
    page.click("#adopt")
    assert page.inner_text("#threshold") == "4.25"
