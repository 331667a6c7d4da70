"""Works the pages in Chromium. A test ends by running the page's own command."""

import csv
import json
import shlex
import shutil
from pathlib import Path

import pytest

PHONE = {"width": 390, "height": 800}


class Visit:
    """A person with a shell, and a browser that shows page.html."""

    def __init__(self, page, command):
        self.page, self.command = page, command

    def open(self, *arguments):
        done = self.command(*arguments, "-o", "out.csv", "--report", "page.html")
        assert done.status < 2, done.err
        self.page.goto(Path("page.html").resolve().as_uri())
        return done

    def download(self, name=None):
        with self.page.expect_download() as download:
            self.page.click("#download")
        saved = Path(name or download.value.suggested_filename)
        download.value.save_as(saved)
        return [json.loads(line) for line in saved.read_text("utf-8").splitlines()]

    def run_next(self, keep_page=False):
        """The rows that the page's command writes. Its new page is opened, unless this is kept."""
        arguments = shlex.split(self.page.inner_text("#command"))[1:]
        if keep_page:
            at = arguments.index("--report")
            del arguments[at : at + 2]
        done = self.command(*arguments)
        assert done.status < 2, done.err
        if not keep_page:
            self.page.goto(Path(arguments[arguments.index("--report") + 1]).resolve().as_uri())
        with open(arguments[arguments.index("-o") + 1], encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def find(self, words):
        """The first row of the list that a search finds."""
        self.page.fill("#search", words)
        return self.page.locator("#list .item").first

    def pick(self, typed):
        self.page.keyboard.type(typed)
        self.page.keyboard.press("Enter")

    def slide(self, step):
        self.page.locator("#slider").fill(str(step))


@pytest.fixture(scope="module")
def tab():
    """One for a file's tests, since a new one costs more than most tests do."""
    sync_api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        flags = ["--disable-quic", "--disable-gpu", "--disable-software-rasterizer"]
        chromium = playwright.chromium.launch(executable_path=program, args=flags)
        tab = chromium.new_page(offline=True, viewport=PHONE)
        tab.set_default_timeout(20_000)
        yield tab


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Writes a CSV file from its columns, in the test's own working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, /, **columns):
        with open(name, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        return name

    return write


@pytest.fixture
def page(tab, table):
    """Pages store their decisions by folder, so no test meets another's."""
    errors = []

    def note(error):
        errors.append(error.stack)

    tab.set_viewport_size(PHONE)
    tab.emulate_media(color_scheme="light")
    tab.on("pageerror", note)
    yield tab
    tab.remove_listener("pageerror", note)
    assert errors == []


@pytest.fixture
def visit(page, command):
    return Visit(page, command)


@pytest.fixture
def tickets(table):
    """tickets.csv, and its texts: copies, near misses, and a text that would be a script."""
    things = ["parcel", "invoice", "card", "ticket", "refund", "order", "phone", "letter", "bike"]
    forms = ["Where is my {}?", "Where is the {}?", "Where is my {} now?", "Where's my new {}"]
    script = "</script><script>document.title='ran'</script> is <b>broken</b>"
    texts = [
        "Please reset my password",
        "Please reset my pasword",
        "Please refund order 5512 today",
        "Please refund order 5521 today",
        script,
        f"{script} again",
        "Please reset my password",
        *(form.format(thing) for thing in things for form in forms),
    ]
    table("tickets.csv", text=texts)
    return texts
