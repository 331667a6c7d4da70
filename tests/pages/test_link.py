"""The page of `link`."""

import re
import shutil
from pathlib import Path

import pytest

CUSTOMERS = Path(__file__).parents[2] / "examples" / "customers.csv"


@pytest.fixture
def customers(table):
    return shutil.copy(CUSTOMERS, "customers.csv")


@pytest.fixture
def members(table):
    names = ["Will Harrow", "P. Raman", "Tom Reyes", "Aiden Moss"]
    return table("members.csv", member=names, town=["Oakland", "Austin", "Denver", "Seattle"])


@pytest.mark.parametrize("tables", [1, 2])
def test_each_step_counts_the_rows_that_a_real_run_links(visit, page, customers, members, tables):
    visit.open("link", *[customers, members][:tables])
    counts = []
    for step in range(int(page.get_attribute("#slider", "max")) + 1):
        visit.slide(step)
        counts.append(int(page.inner_text("#count")))
        assert counts[-1] == sum(bool(row["confidence"]) for row in visit.run_next(keep_page=True))
    assert counts[0] > counts[-1]


def test_a_question_shows_each_columns_evidence_and_its_answer_comes_back(visit, page, customers):
    visit.open("link", customers)
    card = page.inner_text("#card")
    assert re.search(r"name\s+Jayden Moss\s+Kayden Moss\s+[\d.]+ against", card)
    assert re.search(r"phone\s+206-555-0119\s+206-555-0119\s+[\d.]+ for", card)
    page.click("#yes")
    visit.download()
    rows = visit.run_next()
    assert rows[6]["entity"] == rows[8]["entity"]
    assert "Kayden" not in page.inner_text("#card")
