"""What holds for every page."""

import re
import shlex
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import likewise
from likewise.pages import work_page
from likewise.pages.run import Run
from likewise.pages.slider import slider
from likewise.running.wording import shortened

JOBS = {
    "dedupe": ["tickets.csv", "--no-clean"],
    "match": ["tickets.csv", "others.csv", "--no-clean"],
    "leaks": ["others.csv", "tickets.csv"],
    "themes": ["tickets.csv", "--no-clean"],
    "label": ["tickets.csv", "labels.csv", "--no-clean"],
    "evaluate": ["pairs.csv"],
}
FAMILY, FLAG = "👩🏽‍👩🏽‍👧", "🇩🇪"


@pytest.fixture
def opened(page, command, table, tickets):
    table("others.csv", text=tickets[:12:2])
    table("labels.csv", label=["delivery", "payments", "passwords"])
    lefts, rights = zip(*pairwise(tickets), strict=True)
    table("pairs.csv", text1=lefts, text2=rights, gold=[n % 6 for n in range(len(lefts))])

    def open_page(job, *more):
        done = command(job, *JOBS[job], *more, "--report", "page.html")
        assert done.status < 2, done.err
        page.goto(Path("page.html").resolve().as_uri())
        return done

    return open_page


@pytest.mark.parametrize("job", JOBS)
def test_a_page_fits_a_phone_runs_no_text_and_needs_no_network(page, opened, job):
    opened(job)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.title() != "ran"
    assert not re.search(r'(src|href)="[^#]|url\(|@import', Path("page.html").read_text("utf-8"))
    assert page.locator("h2").last.evaluate("heading => heading.parentElement.className") == "next"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 31)"


def test_a_ring_opens_its_own_pair(page, opened):
    opened("evaluate")
    ring = page.locator(".worst").first
    ring.click(force=True)
    assert f"#{page.locator('.item:target').get_attribute('id')}" == ring.get_attribute("href")


def test_a_page_says_what_it_leaves_out_and_still_counts_it(page, opened, monkeypatch):
    monkeypatch.setattr(work_page, "MOST_ROWS", 2)
    done = opened("dedupe")
    assert "holds 2 of" in page.inner_text(".warning")
    assert f"{page.inner_text('#count')} duplicates" in done.err


def test_a_value_before_the_first_bar_is_counted_but_not_drawn():
    values = np.array([0.5, 3.2, 3.55, 4.3, np.nan], np.float32)
    steps = slider(values, lambda at: ~(values < at), chosen=4.5, lowest=3.5)
    assert (steps.below, steps.totals[0], steps.totals[8], sum(steps.totals)) == (2, 1, 1, 2)
    assert steps.counts == [3, 2, 1]


def test_the_leaks_slider_tells_what_the_next_run_does_also_after_back(visit, page, opened):
    visit.open("leaks", *JOBS["leaks"])
    before = page.inner_text("#count")
    page.press("#slider", "ArrowRight")
    count, threshold = page.inner_text("#count"), page.inner_text("#threshold")
    assert count != before
    page.goto("about:blank")
    page.go_back()
    assert (page.inner_text("#count"), page.inner_text("#threshold")) == (count, threshold)
    assert sum(bool(row["kind"]) for row in visit.run_next()) == int(count)


def test_a_leak_is_placed_in_its_own_file(visit, opened, table, tickets):
    opened("leaks", table("more.csv", text=["Owls hunt mice at night", tickets[2]]))
    visit.find("5512")
    assert "Test file more.csv, row 2" in visit.page.inner_text("#list")


def test_a_quote_is_marked_in_its_training_text(page, opened, table):
    quote = "Which of the moons of Jupiter has an ocean under its ice?"
    table("others.csv", text=[f"A long lesson about space came first. {quote} Nobody knew."])
    table("tickets.csv", text=[quote, " ", "Hello there"])
    done = opened("leaks")
    assert page.inner_text("#list mark") in quote
    assert re.search("contained.*came first.*Nobody knew", page.inner_text("#list"), re.S)
    assert page.inner_text(".warning").removeprefix("Warning: ") in done.err


def test_search_finds_numbers_apostrophes_and_accents_however_they_are_written(visit, table):
    texts = ["I paid 5,913 twice", "It doesn’t work", "Lost in a café", "Soup", "Tyres"]
    visit.open("themes", table("rows.csv", text=texts + ["More soup"] * 1_000))
    for typed, wanted in {"5,913": 0, "5913": 0, "doesn't": 1, "DOESN’T": 1, "cafe": 2}.items():
        assert texts[wanted] in visit.find(typed).inner_text()
    assert "Row 1,002" in visit.find("1,002").inner_text()


def test_a_long_text_is_cut_between_emoji_and_opens_in_a_card_that_grows(visit, page, table):
    long = f"My parcel is late {FAMILY * 150} and nobody answers"
    visit.open("match", table("a.csv", text=[long]), table("b.csv", text=[f"{long}.", f"{long}!"]))
    item = visit.find("")
    assert not re.search("[\u200d👩👧\ufffd]", item.inner_text().replace(FAMILY, ""))
    item.get_by_text("Show all").first.click()
    assert long in item.inner_text()
    assert page.evaluate("byId('card').scrollHeight <= byId('card').clientHeight")


@pytest.mark.parametrize("symbol", [FAMILY, FLAG, "e\u0301", "1\ufe0f\u20e3"])
def test_a_cut_in_python_splits_no_symbol(symbol):
    for most in range(10, 30):
        assert shortened(symbol * 40, most) == symbol * (most // len(symbol)) + "..."


def test_a_run_that_no_command_can_repeat_offers_none(visit, page, tickets):
    likewise.dedupe([{"text": text} for text in tickets]).report("page.html")
    page.goto(Path("page.html").resolve().as_uri())
    visit.find("5521").get_by_role("button", name="yes").click()
    visit.download()
    assert not page.is_visible("#command")
    name = re.search(r'decisions=Path\("(.*?)"\)', page.inner_text("#obstacle"))[1]
    assert likewise.dedupe(tickets, decisions=Path(name)).duplicate_of[3] == 2


def test_a_command_is_quoted_for_windows():
    arguments = ["dedupe", r"C:\data\R&D (1).csv", "--column", 'the "text"', "-o", "my out\\"]
    assert Run(arguments, [], is_windows=True).command() == (
        r'likewise dedupe "C:\data\R&D (1).csv" --column "the ""text""" -o "my out\\"'
    )
    assert shlex.split(Run(arguments, [], is_windows=False).command())[1:] == arguments


@pytest.mark.parametrize(
    ("argument", "quoted"),
    [
        (r"\\server\c$\Ann's.csv", r"'\\server\c$\Ann''s.csv'"),
        ("a`b ’.csv", "'a`b ’’.csv'"),
        ("%TEMP%.csv", "'%TEMP%.csv'"),
        ("50% off.csv", '"50% off.csv"'),
    ],
)
def test_what_a_windows_shell_would_expand_is_quoted_for_powershell(argument, quoted):
    assert Run([argument], [], is_windows=True).command() == f"likewise {quoted}"


def test_a_page_from_windows_quotes_the_name_of_a_download(visit, page, tickets):
    found = likewise.dedupe(Path("tickets.csv"))
    Path("page.html").write_text(found._page(Run(["dedupe", "a.csv"], [], True)), "utf-8")
    page.goto(Path("page.html").resolve().as_uri())
    visit.find("5521").get_by_role("button", name="yes").click()
    visit.download()
    page.fill("#file", r'"C:\Users\Ann\Downloads\likewise-decisions (1).jsonl"')
    assert page.inner_text("#command").endswith(
        r'--decisions "C:\Users\Ann\Downloads\likewise-decisions (1).jsonl"'
    )
    page.fill("#file", r"D:\Ann's $5\decisions.jsonl")
    assert page.inner_text("#command").endswith(r"--decisions 'D:\Ann''s $5\decisions.jsonl'")
    assert "PowerShell" in page.inner_text(".next")


def test_all_of_a_leak_s_training_rows_can_be_seen_and_its_kind_is_defined(visit, page, table):
    quote = "Which of the moons of Jupiter has an ocean under its ice?"
    table("train.csv", text=[f"Lesson {n} was about space. {quote} Nobody knew." for n in range(6)])
    visit.open("leaks", "train.csv", table("test.csv", text=[quote]))
    page.click("text=Show 3 more rows")
    assert len(re.findall(r"Training row \d", page.inner_text("#list"))) == 6
    assert visit.run_next()[0]["kind"] in page.locator("#kinds dt").all_inner_texts()
    assert "the part that matches" in page.inner_text("#rows")


def test_a_run_that_replaced_its_table_offers_no_command(page, command, tickets):
    command("dedupe", "tickets.csv", "-o", "./tickets.csv", "--report", "page.html")
    page.goto(Path("page.html").resolve().as_uri())
    assert not page.is_visible("#command")
    assert "--min-score 4.5" in page.inner_text("#obstacle")
