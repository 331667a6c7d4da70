import re

import pytest

TICKETS = [
    "Please reset my password",
    "Please reset my pasword",
    "Please refund order 5512 today",
    "Please refund order 5521 today",
    "<script>document.title='ran'</script> is <b>broken</b>",
    "<script>document.title='ran'</script> is <b>broken</b> again",
    "<SCRIPT>document.title='ran'</SCRIPT> is <b>broken</b>",
    "Please reset my password",
]


def slide(to):
    return (
        f"const slider = document.getElementById('slider'); slider.value = {to};"
        "slider.dispatchEvent(new Event('input'));"
    )


def count(dom):
    return int(re.search(r'id="count">([\d,]+)<', dom)[1].replace(",", ""))


@pytest.fixture
def files(tmp_path):
    tickets, others = tmp_path / "tickets.txt", tmp_path / "others.txt"
    tickets.write_text("\n".join(TICKETS))
    others.write_text("\n".join(TICKETS[:6:2]))
    return {"dedupe": [tickets], "match": [tickets, others], "leaks": [others, tickets]}


@pytest.mark.parametrize("task", ["dedupe", "match", "leaks"])
def test_the_slider_tells_what_another_run_would_do(command, browser, files, tmp_path, task):
    def run(*options):
        done = command(task, *files[task], "--separator", "none", "--no-header", *options)
        return sum(bool(line.split("\t")[1]) for line in done.out.splitlines()[1:])

    page = tmp_path / "page.html"
    usual, strict = run("--report", page), run("--min-score", 5)
    dom = browser(page)
    assert count(dom) == usual > strict == count(browser(page, slide(5)))
    assert '<mark class="conflict">5521</mark>' in dom
    assert "<title>ran" not in dom
    assert "<b>broken" not in dom
    assert not re.search(r"(src|href)=|url\(|@import", page.read_text("utf-8"))


def test_a_large_input_gives_a_small_page_that_says_it_is_a_sample(command, browser, tmp_path):
    lines = [f"Order {n} is late{end}" for n in range(3_000) for end in ("", "!", "!")]
    lines += [f"{'Much was said of it. ' * 5_000}{end}" for end in ("Yes.", "Certainly.")]
    source, page = tmp_path / "many.txt", tmp_path / "page.html"
    source.write_text("\n".join(lines))
    command("dedupe", source, "--drop", "-o", tmp_path / "out.txt", "--report", page)
    dom = browser(page)
    assert count(dom) == len(lines) - len((tmp_path / "out.txt").read_text().splitlines()) >= 6_000
    assert "a sample of 500 of the" in dom
    assert len(re.findall(r"<tr data-score(?![^>]*hidden)", dom)) == 30
    assert page.stat().st_size < 400_000
