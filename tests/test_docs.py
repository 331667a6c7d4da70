"""Runs the examples in the README, the manual and the docstrings, in a fresh copy of examples/.

A `console` block must show all that each command prints; a line of `...` skips any lines. A `pycon`
block is a doctest, and a `python` block must run.
"""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import likewise

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
SCORE = r"\d\.\d{6}\b"


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def blocks(page):
    pattern = r"^```(python|pycon|console)\n(.*?)^```"
    return re.findall(pattern, page.read_text("utf-8"), re.M | re.S)


def commands(code):
    """Each command line, and what it is shown to print."""
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", code, re.M)


def printed_by(line):
    done = subprocess.run(
        line, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    text = re.sub(r"^Compiling likewise's kernels.*\n", "", done.stdout, flags=re.M)
    assert done.returncode in (0, 2 if "error: " in text else int(" leaks " in line)), text
    return text


def is_shown(printed, shown):
    """Spacing is free, and so are the last digits of a score, which depend on the CPU."""

    def lines(text):
        return [" ".join(line.split()) for line in text.splitlines() if line.strip()]

    def pattern(line):
        literals = map(re.escape, re.split(SCORE, line))
        return r"(?:.*\n)*?" if line == "..." else f"({SCORE})".join(literals) + r"\n"

    found = re.fullmatch("".join(map(pattern, lines(shown))), "\n".join([*lines(printed), ""]))
    expected = [float(score) for score in re.findall(SCORE, shown)]
    return bool(found) and list(map(float, found.groups())) == pytest.approx(expected, abs=1e-4)


def check_doctest(code, name, names):
    test = doctest.DocTestParser().get_doctest(code, names, name, None, 0)
    assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
    names.update(test.globs)


def test_output_that_differs_from_what_is_shown_is_noticed():
    assert is_shown("a\t1.000001\nb\nc\n", "a  1.000000\n...\n")
    for shown in ("", "a 1.000000\n", "a 1.100000\n...\n", "...\nc\nb\n"):
        assert not is_shown("a\t1.000001\nb\nc\n", shown)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_examples_print_what_is_shown(page, examples):
    names = {"__name__": "example"}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "pycon":
            check_doctest(code, page.name, names)
        else:
            for line, shown in commands(code):
                assert is_shown(printed := printed_by(line), shown), f"$ {line}\n{printed}"


@pytest.mark.parametrize(
    "name", [name for name in likewise.__all__ if inspect.isfunction(getattr(likewise, name))]
)
def test_a_public_function_documents_its_parameters_and_its_example_holds(name, examples):
    function = getattr(likewise, name)
    text = inspect.getdoc(function)
    for parameter in inspect.signature(inspect.unwrap(function)).parameters:
        assert f"\n    {parameter}: " in text, parameter
    assert ">>> " in text
    public = {each: getattr(likewise, each) for each in likewise.__all__}
    check_doctest(text, name, public | {"Path": Path})


@pytest.mark.parametrize("kind", [likewise.Model, likewise.Index])
def test_the_examples_of_public_methods_hold(kind, examples):
    for name, member in [(kind.__name__, kind), *vars(kind).items()]:
        if not name.startswith("_"):
            names = {"load": likewise.load, "Index": likewise.Index, "Path": Path}
            check_doctest(inspect.getdoc(member) or "", name, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            anchors = [re.sub(r"[^\w\- ]", "", x.lower()).replace(" ", "-") for x in titles]
            assert heading in anchors, f"{target}#{heading}"
