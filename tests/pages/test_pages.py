"""Works the pages in Chromium."""

import json
import re
import shlex
import shutil
from itertools import pairwise

import pytest

from likewise.pages import work_page

sync_api = pytest.importorskip("playwright.sync_api")

THINGS = [
    "parcel",
    "invoice",
    "card",
    "ticket",
    "refund",
    "order",
    "phone",
    "letter",
    "key",
    "bike",
]
TICKETS = [
    "Please reset my password",
    "Please reset my pasword",
    "Please refund order 5512 today",
    "Please refund order 5521 today",
    "</script><script>document.title='ran'</script> is <b>broken</b>",
    "</script><script>document.title='ran'</script> is <b>broken</b> again",
    "Please reset my password",
    *(
        form.format(thing)
        for thing in THINGS
        for form in (
            "Where is my {}?",
            "Where is the {}?",
            "Where is my {} now?",
            "Where's my new {}",
        )
    ),
]
LINES = ("--separator", "none", "--no-header")
JOBS = {
    "dedupe": ("tickets.txt", *LINES),
    "match": ("tickets.txt", "others.txt", *LINES),
    "leaks": ("others.txt", "tickets.txt", *LINES),
    "themes": ("tickets.txt", *LINES),
    "label": ("tickets.txt", "labels.txt", *LINES),
    "evaluate": ("pairs.tsv",),
}


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def page(chromium, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tickets.txt").write_text("\n".join(TICKETS))
    (tmp_path / "others.txt").write_text("\n".join(TICKETS[:12:2]))
    (tmp_path / "labels.txt").write_text("delivery\npayments\npasswords\n")
    rows = [f"{a}\t{b}\t{n % 6}" for n, (a, b) in enumerate(pairwise(TICKETS))]
    (tmp_path / "pairs.tsv").write_text("\n".join(rows))
    context = chromium.new_context(offline=True, viewport={"width": 390, "height": 800})
    page, errors = context.new_page(), []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: errors.append(error))
    page.address = (tmp_path / "page.html").as_uri()
    yield page
    context.close()
    assert errors == []


def opened(page, command, job, *more):
    done = command(job, *JOBS[job], "--report", "page.html", *more)
    assert done.status < 2, done.err
    page.goto(page.address)
    return done


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(download.value.suggested_filename)
    with open(download.value.suggested_filename, encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def run_next(page, command):
    done = command(*shlex.split(page.inner_text("#command"))[1:])
    assert done.status < 2, done.err
    return [line.split("\t") for line in done.out.splitlines()[1:]]


@pytest.mark.parametrize("job", JOBS)
def test_a_page_fits_a_phone_runs_no_text_and_needs_no_network(page, command, job, tmp_path):
    opened(page, command, job)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.title() != "ran"
    assert page.inner_text("#command").startswith("likewise ")
    assert not re.search(
        r'(src|href)="[^#]|url\(|@import', (tmp_path / "page.html").read_text("utf-8")
    )
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 31)"


@pytest.mark.parametrize("job", ["dedupe", "match", "leaks"])
def test_a_step_of_the_slider_tells_what_the_next_run_does_also_after_back(page, command, job):
    opened(page, command, job)
    before, place = page.inner_text("#count"), page.evaluate("byId('slider').offsetTop")
    page.press("#slider", "ArrowRight")
    count, threshold = page.inner_text("#count"), page.inner_text("#threshold")
    assert count != before
    assert page.evaluate("byId('slider').offsetTop") == place
    page.goto("about:blank")
    page.go_back()
    assert (page.inner_text("#count"), page.inner_text("#threshold")) == (count, threshold)
    page.select_option("#filter", index=1)
    assert page.inner_text("#found").startswith(f"{count} of")
    assert sum(bool(row[1]) for row in run_next(page, command)) == int(count)


def test_a_review_is_decided_reloaded_downloaded_and_applied(page, command):
    opened(page, command, "dedupe", "--min-score", 4.3)
    first = page.inner_text("#card")
    page.keyboard.press("y")
    page.keyboard.press("u")
    assert page.inner_text("#card") == first
    for key in "nys":
        page.keyboard.press(key)
    page.fill("#search", "5521")
    assert page.inner_text("#list mark.conflict >> nth=0") == "5521"
    page.click("#list button:text-is('yes') >> nth=0")
    page.reload()
    assert page.inner_text("#progress").startswith("3 decided")
    decisions = downloaded(page, "#download")
    assert [each["label"] for each in decisions] == ["no", "yes", "yes"]
    rows = run_next(page, command)
    leaders = {text: int(leader or number) for number, (text, leader, *_) in enumerate(rows, 1)}
    for each in decisions:
        if each["label"] == "yes":
            assert leaders[each["text1"]] == leaders[each["text2"]]
        else:
            assert leaders[each["text1"]] != TICKETS.index(each["text2"]) + 1
    page.reload()
    assert downloaded(page, "#download") == decisions


def test_a_second_round_shows_the_first_one_s_decisions_and_can_change_them(page, command):
    opened(page, command, "dedupe")
    page.fill("#search", "5521")
    page.click("#list button:text-is('yes') >> nth=0")
    [first] = downloaded(page, "#download")
    opened(page, command, "dedupe", "--decisions", "likewise-decisions.jsonl")
    page.fill("#search", "5521")
    assert page.inner_text("#progress").startswith("1 decided")
    assert page.inner_text("#list button[aria-pressed=true]") == "yes"
    page.click("#list button:text-is('no') >> nth=0")
    assert downloaded(page, "#download") == [first | {"label": "no"}]


def test_the_slider_leaves_close_calls_out_where_the_run_does(page, command):
    opened(page, command, "match", "--sure", "--min-score", 4.8)
    page.press("#slider", "Home")
    assert sum(bool(row[1]) for row in run_next(page, command)) == int(page.inner_text("#count"))


def test_a_leak_is_placed_in_its_own_file(page, command, tmp_path):
    (tmp_path / "more.txt").write_text(f"Owls hunt mice at night\n{TICKETS[2]}")
    opened(page, command, "leaks", "more.txt")
    page.fill("#search", "5512")
    assert "Test file more.txt, row 2" in page.inner_text("#list")


def test_a_threshold_is_suggested_after_ten_answers(page, command):
    opened(page, command, "match")
    for number in range(11):
        answer = "no" if number % 3 else "yes"
        page.click(f"#list .item >> nth={number} >> button:text-is('{answer}') >> nth=0")
    assert re.search(r"Suggested threshold: [\d.]+\. It agrees with", page.inner_text("#advice"))


def test_a_corrected_label_comes_back_as_an_example(page, command):
    opened(page, command, "label")
    page.fill("#search", "where is my bike now")
    page.select_option("#list select", "passwords")
    assert downloaded(page, "#examples") == [
        {"text": "Where is my bike now?", "label": "passwords"}
    ]
    assert dict(row[:2] for row in run_next(page, command))["Where is my bike now?"] == "passwords"


def test_corrections_are_read_as_written_whatever_the_table_s_encoding(page, command, tmp_path):
    (tmp_path / "tickets.txt").write_text("I lost my card in a café", "cp1252")
    opened(page, command, "label", "--encoding", "cp1252")
    page.select_option("#list select", "passwords")
    downloaded(page, "#examples")
    command(*shlex.split(page.inner_text("#command"))[1:], "-o", "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["nearest_example"].endswith("café")


def test_a_theme_lists_its_own_rows(page, command):
    opened(page, command, "themes", "--count", 3)
    page.click("#groups button >> nth=2")
    assert page.locator("#list .item").count() == int(page.inner_text("#groups .number >> nth=2"))


def test_a_quote_is_marked_in_its_training_text(page, command, tmp_path):
    quote = "Which of the moons of Jupiter has an ocean under its ice?"
    (tmp_path / "others.txt").write_text(
        f"A long lesson about space came first. {quote} Nobody knew."
    )
    (tmp_path / "tickets.txt").write_text(f"{quote}\n\nHello there")
    done = opened(page, command, "leaks")
    assert page.inner_text("#list mark") in quote
    assert re.search("contained.*came first.*Nobody knew", page.inner_text("#list"), re.S)
    assert page.inner_text(".warning").removeprefix("Warning: ") in done.err


def test_a_ring_opens_its_own_pair(page, command):
    opened(page, command, "evaluate")
    ring = page.locator(".worst").first
    ring.click(force=True)
    assert f"#{page.locator('.item:target').get_attribute('id')}" == ring.get_attribute("href")


def test_a_page_says_what_it_leaves_out_and_still_counts_it(page, command, monkeypatch):
    monkeypatch.setattr(work_page, "MOST_ROWS", 2)
    done = opened(page, command, "dedupe")
    assert "holds 2 of" in page.inner_text(".warning")
    assert f"{page.inner_text('#count')} duplicates" in done.err
