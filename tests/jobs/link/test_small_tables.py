"""Tables too small for statistics: the right answer must come from the values alone."""

import pandas as pd
import pytest

import likewise


def table(header, *rows):
    return [dict(zip(header.split("|"), row.split("|"), strict=True)) for row in rows]


ONE_THING = [
    ("name|email|phone", "Ann Moore|ann@example.org|0113 496 0000", "Ann Moore|ann@example.org|"),
    ("name|phone", "Bill Harrow|(415) 555-0132", "William Harrow|+1 415 555 0132"),
    ("name|phone", "Peggy Olsen|020 7946 0958", "Olsen, Margaret|+44 20 7946 0958"),
    ("first|last|born", "Bob|Tanner|1971-03-25", "Robert|Tanner|25 March 1971"),
    ("name|born|town", "Zoë Müller|03/04/1988|Köln", "Zoe Muller|1988-04-03|N/A"),
    ("name|email", "J. Okafor|j.okafor@example.org", "Dr Jane Okafor|J.Okafor@example.org"),
    ("name|address", "Acme Tools Ltd|12 Mill Road", "ACME TOOLS LIMITED|12 Mill Rd."),
    ("name|city", "IBM Corp.|Armonk", "International Business Machines|Armonk"),
    ("first|last|city", "Maria|Kowalski|Leeds", "Kowalski|Maria|Leeds"),
    ("title|artist", "Harbour Lights|The Ferrymen", "The Ferrymen - Harbour Lights|"),
    (
        "product|price",
        "Sony WH-1000XM4 headphones|279.00",
        "Sony WH1000XM4 Wireless Headphones|274.99",
    ),
    (
        "title|authors",
        "Sleep and blood pressure in older adults|Lund HJ",
        "Sleep and blood pressure in older adults: a cohort study|H. J. Lund",
    ),
    (
        "title|authors|year",
        "Coffee and heart disease|Park SY, Diaz M|2014",
        "Coffee and heart disease: a randomised controlled trial|S. Y. Park and M. Diaz|2014",
    ),
    (
        "name|notes|email|seen|spent",
        "Ann Moore|Called about an invoice|ann@example.org|2021-01-05|12.50",
        "Ann Moore|Met at the trade fair|ann@example.org|2023-07-09|800.25",
    ),
    ("title|artist", "Unknown Pleasures|Joy Division", "Unknown Pleasures|Joy Divison"),
    ("name|born", "John Smith|1971-03-25", "Jon Smith|25/3/71"),
    (
        "Vendor No|Created|Name|Straße",
        "V-55102|2023-11-30 09:00|Bäckerei Schmitt|Marktplatz 1",
        "V-81873|2019-05-05 12:00|Baeckerei Schmitt e.K.|Marktplatz 1",
    ),
]
TWO_THINGS = [
    *(
        ("name|born|address", *(f"{name} Cole|2012-03-14|18 Birch Lane" for name in twins))
        for twins in [("Aiden", "Jaiden"), ("Mario", "Maria"), ("Daniel", "Danielle")]
    ),
    *(
        ("title|authors", *(f"Heat transfer in porous media, {part}|Kim J" for part in parts))
        for parts in [("Part V", "Part VI"), ("vol. four", "vol. 5"), ("first part", "second part")]
    ),
    ("product|price", "Cotton crew T-shirt size M|10.00", "Cotton crew T-shirt size XL|10.00"),
    ("first|last|born|sex", "John|Smith|1970-01-02|M", "John|Smith|1995-06-07|M"),
    ("title|artist|album", "Yesterday|The Beatles|Help!", "Help!|The Beatles|Help!"),
    ("title|composer", "Symphony No. 5|Beethoven", "Symphony No. 7|Beethoven"),
    ("name|phone|city", "Unknown||Denver", "Ann Moore|303-555-0177|Denver"),
    (
        "name|born|address",
        "Jayden Moss|2011-05-02|4 Elm Close",
        "Kayden Moss|2011-05-02|4 Elm Close",
    ),
    ("first|last|born|street", "Ella|Reid|2009-01-12|9 High St", "Noah|Reid|2009-01-12|9 High St"),
    ("name|city", "John Smith|Leeds", "Mary Jones|Leeds"),
    ("name|phone|city", "John Smith|0113 496 0123|Leeds", "John Smith|020 7946 0958|London"),
    ("name|city", "Tandem Software|Austin", "Tandem Cycles|Austin"),
    ("product|price", "Pixel 8 phone 128 GB|599.00", "Pixel 8 phone 256 GB|659.00"),
    (
        "title|authors|year",
        "The theory of turbulent mixing, Part I|A. Rao, B. Chen|1998",
        "The theory of turbulent mixing, Part II|A. Rao, B. Chen|1998",
    ),
    (
        "authors|year|title|journal",
        "Rao A, Chen B|1998|A history of canals. Volume 2|Transport Review",
        "Rao A, Chen B|1998|A history of canals. Volume 3|Transport Review",
    ),
]


@pytest.mark.parametrize("case", ONE_THING + TWO_THINGS, ids=lambda case: case[2][:30])
def test_two_rows_are_judged_by_their_values(case):
    rows, is_one = table(*case), case in ONE_THING
    assert likewise.link(rows).entity.tolist() == [0, 0 if is_one else 1]
    assert likewise.link(rows[:1], rows[1:]).partner.tolist() == [0 if is_one else -1]


def test_spellings_of_a_name_get_the_commonest_as_their_standard():
    names = ["Tandem Software, Inc.", "Tandem Software", "Tandem Software", "tandem sofware"]
    found = likewise.link([*names, "Tandem Cycles"])
    assert found.entity.tolist() == [0, 0, 0, 0, 1]
    assert found.table()["standard"].to_pylist() == [*["Tandem Software"] * 4, "Tandem Cycles"]


def test_the_merged_row_has_its_blanks_filled_and_names_its_sources():
    rows = table("name|phone", "Ann Moore|n/a", "Raj Patel|", "Ann Moore|0113 496 0000")
    assert likewise.link(rows).merged() == [
        {"name": "Ann Moore", "phone": "0113 496 0000", "source_rows": "1; 3"},
        {"name": "Raj Patel", "phone": "", "source_rows": "2"},
    ]


@pytest.mark.parametrize("more", ["", "|Leeds"])
def test_placeholders_link_nothing(more):
    rows = table(f"name|phone{more and '|city'}", *[f"Unknown|000-000-0000{more}"] * 300)
    found = likewise.link(rows + [rows[0] | {"name": "Ann Moore"}] * 2)
    assert found.entity.tolist() == [*range(301), 300]


def test_ids_are_ignored_and_phones_read_as_floats_are_used():
    frame = pd.DataFrame(
        {
            "customer_id": [907, 15, 4410, 88],
            "name": ["W. Harrow", "William Harrow", "W. Harrow", "Tom Reyes"],
            "phone": [4155550132.0, 4155550132.0, 2125550188.0, None],
        }
    )
    found = likewise.link(frame)
    assert found.entity.tolist() == [0, 0, 1, 2]
    assert "same: phone" in found.table()["evidence"][0]
    assert "customer_id" not in found.table()["evidence"][0]


@pytest.mark.parametrize(
    ("cells", "entities"), [([], []), (["Ann"], [0]), (["Ann"] * 40, [0] * 40), (["", ""], [0, 1])]
)
def test_tables_without_variety_work(cells, entities, tmp_path):
    frame = pd.DataFrame({"name": cells, "again": cells}, dtype=str)
    for found in (likewise.link(frame), likewise.link(frame, frame)):
        found.report(tmp_path / "page.html")
        assert len(found.questions) <= 1
        assert len(found.table()) == len(cells)
        assert len(found.merged()) >= len(set(entities))
    assert likewise.link(frame).entity.tolist() == entities
