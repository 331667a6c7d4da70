"""Rows that agree in nearly everything, and are different things all the same."""

from itertools import product

import numpy as np
import pyarrow as pa
import pytest

import likewise
from likewise.jobs.link import roles
from likewise.jobs.link.fields import choose_fields
from likewise.jobs.link.finding import compare_tables
from likewise.jobs.link.records import Answered

SURNAMES = "Ashby Brandt Corwin Delgado Ekström Farrow Gupta Hollis Imai Jarvis Kovac Lund".split()
GIVEN = "Emma Henry Olivia Samuel Grace Walter Alice Oscar Martha Peter".split()
GOODS = ["Alder Fleece Hoodie", "Vesta Linen Shirt", "Kinto Running Shorts", "Norra Wool Jumper"]
COLOURS, SIZES = ["Black", "Navy", "Green", "Dark Green"], ["S", "M", "XL"]

SERIES = {
    "sizes and colours in columns": [
        {"title": title, "colour": colour, "size": size, "price": f"{len(title)}.99"}
        for title, colour, size in product(GOODS, COLOURS, SIZES)
    ],
    "sizes and colours in the title": [
        {"title": f"{title} - {colour}, {size}", "price": f"{len(title)}.99"}
        for title, colour, size in product(GOODS, COLOURS, SIZES)
    ],
    "three sizes": [{"title": GOODS[0], "size": size, "price": "9.99"} for size in SIZES],
    "invoices": [
        {"vendor": f"{name} Ltd", "date": f"2024-{month:02}-15", "amount": f"{97 * at + 40}.50"}
        for (at, name), month in product(enumerate(SURNAMES), range(1, 7))
    ],
    "readings": [
        {"time": f"2024-03-14 {hour:02}:30:00", "room": room, "degrees": f"{19 + hour % 3}.5"}
        for room, hour in product(["Boiler room", "Main hall", "Loading bay"], range(24))
    ],
}


def are_apart(rows):
    return likewise.link(rows).entity.tolist() == list(range(len(rows)))


@pytest.mark.parametrize("kind", SERIES)
def test_a_catalogue_or_a_log_has_no_links(kind):
    assert are_apart(SERIES[kind])


def test_a_copy_is_still_found_in_a_catalogue():
    rows = SERIES["sizes and colours in columns"]
    found = likewise.link([*rows, rows[4] | {"title": "Alder Flece Hoodie"}])
    assert found.entity.tolist() == [*range(len(rows)), 4]


def test_the_summary_says_that_a_table_is_a_series_and_its_remedy_works():
    rows = SERIES["sizes and colours in columns"]
    assert "a catalogue or a log" in likewise.link(rows).summary()
    found = likewise.link(rows, columns=["title", "price"])
    assert found.entity.max() + 1 == len(GOODS)
    assert "catalogue" not in found.summary()


def test_a_catalogue_joins_one_with_other_prices():
    rows = SERIES["sizes and colours in columns"]
    other = [row | {"price": row["price"].replace(".99", ".49")} for row in rows]
    assert likewise.link(rows, other).partner.tolist() == list(range(len(rows)))


def test_the_orders_from_one_address_have_one_customer():
    rows = [
        {"name": f"Ann {name}", "address": f"{at + 2} {name[::-1]} Road", "day": f"2024-05-{day}"}
        for (at, name), day in product(enumerate(SURNAMES), (14, 19, 23, 28))
    ]
    assert likewise.link(rows).entity.tolist() == np.arange(len(SURNAMES)).repeat(4).tolist()


def test_housemates_stay_apart_among_true_copies():
    rows = [
        {"first": first, "last": last, "address": f"{at + 2} {last[::-1]} Road"}
        | {"phone": f"0113 49{at:02} {7919 * (at + 1) % 10_000:04}"}
        | {"email": f"{first}.{last}@example.org"}
        for at, last in enumerate(SURNAMES)
        for first in GIVEN[at % 7 :][:4]
    ]
    copies = [row | {"address": row["address"].replace("Road", "Rd")} for row in rows[::2]]
    found = likewise.link(rows + copies)
    assert found.entity.tolist() == [*range(len(rows)), *range(0, len(rows), 2)]


@pytest.mark.parametrize(
    "names",
    [
        ["Toy Story", "Toy Story 2", "Toy Story 3"],
        ["Back to the Future", "Back to the Future Part II"],
        ["Niger", "Nigeria"],
        ["India", "Indiana"],
    ],
)
def test_a_sequel_or_a_derived_name_is_another_thing(names):
    assert are_apart(names)


@pytest.mark.parametrize("names", [("Eric", "Erica"), ("Luis", "Luisa"), ("Mark", "Mary")])
def test_two_given_names_are_no_slip_of_each_other(names):
    home = {"address": "5 Mill Street", "phone": "0113 496 0123"}
    assert are_apart([{"name": f"{name} Dunn"} | home for name in names])


def test_another_year_counts_against_a_link():
    paper = {"title": "Heat transfer in porous media", "authors": "Kim J, Rao A", "year": "1998"}
    same, later = (
        likewise.link([paper, paper | {"authors": "J. Kim", "year": year}], min_confidence=0.01)
        for year in ("1998", "2003")
    )
    assert 1 - later.confidence[0] > 10 * (1 - same.confidence[0])


def test_namesakes_with_another_birthday_and_phone_are_two_people():
    person = {"name": "Ann Moore", "email": "ann.moore@example.org"}
    own = [("1953-04-17", "0113 496 0123"), ("2000-09-29", "020 7946 0958")]
    assert are_apart([person | {"born": born, "phone": phone} for born, phone in own])


def test_given_names_are_part_of_the_name_however_long_the_table():
    rng = np.random.default_rng(0)
    sounds = [a + b for a in "bdfgklmnprstv" for b in "aeiou"]
    words = np.array(["".join(three) for three in product(sounds, repeat=3)])
    table = {
        name: pa.array(rng.choice(rng.choice(words, count), 40_000), pa.large_string())
        for name, count in (("first", 250), ("last", 200_000))
    }
    compared = compare_tables(choose_fields([table]).fields, None, Answered.none(), likewise.load())
    assert roles.find_roles(compared).is_name.all()
