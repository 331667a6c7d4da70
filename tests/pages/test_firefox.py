"""Each kind of page, from start to end, in Firefox. Playwright cannot drive the released one."""

import csv
import shlex
import shutil
from pathlib import Path

import pytest

webdriver = pytest.importorskip("selenium.webdriver")
WebDriverWait = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(downloads):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program or not shutil.which("geckodriver"):
        pytest.skip("needs Firefox and geckodriver on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(
        options, webdriver.FirefoxService(shutil.which("geckodriver"))
    ) as driver:
        yield driver


@pytest.fixture
def work(firefox, downloads, command):
    def find(selector):
        element = firefox.find_element("css selector", selector)
        firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def run_job(arguments, *steps):
        """Each step clicks on something, or types into it. Gives what the page's command writes."""
        command(*arguments.split(), "-o", "out.csv", "--report", "page.html")
        firefox.get(Path("page.html").resolve().as_uri())
        for selector, *keys in steps:
            find(selector).send_keys(*keys) if keys else find(selector).click()
        firefox.refresh()
        find("#download").click()
        saved = downloads / find("#file").get_attribute("value")
        WebDriverWait(firefox, 20).until(lambda _: saved.exists() and saved.stat().st_size)
        find("#file").clear()
        find("#file").send_keys(str(saved))
        arguments = shlex.split(find("#command").text)[1:]
        assert command(*arguments).status == 0
        with open(arguments[arguments.index("-o") + 1], encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return run_job


def test_a_pair_is_decided_by_a_key(work, tickets):
    rows = work("dedupe tickets.csv", ("#search", "5521"), ("#list .item",), ("#list .item", "y"))
    assert rows[3]["duplicate_of"] == "3"


def test_any_candidate_is_chosen(work, table, tickets):
    table("asked.csv", text=["I forgot my password"])
    other = ("#list .item > .row:last-child button",)
    rows = work(
        "match asked.csv tickets.csv", other, ("#picker-search", "new bike", webdriver.Keys.ENTER)
    )
    assert rows[0]["match_text"] == "Where's my new bike"


def test_a_theme_is_renamed(work, tickets):
    rows = work(
        "themes tickets.csv --count 3",
        ("#groups button",),
        ("#name", " and more", webdriver.Keys.ENTER),
    )
    assert any("and more" in row["label"] for row in rows)


def test_a_label_is_corrected(work, table, tickets):
    table("labels.csv", label=["delivery", "passwords"])
    steps = (
        ("#search", "5521"),
        ("#list button",),
        ("#picker-search", "Refunds", webdriver.Keys.ENTER),
    )
    assert work("label tickets.csv labels.csv", *steps)[3]["label"] == "Refunds"
