"""Tables of records with known answers: seven public ones, spoilt copies, and generated ones."""

import csv
import gzip
import random
from bisect import bisect
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from nicknames import NickNamer

from benchmarks import data

Row = dict[str, str]
JOINS = ("abt_buy", "amazon_google", "dblp_acm")
PUBLIC = (*JOINS, "childcare", "cora", "febrl", "restaurants")


class Task(NamedTuple):
    """One table or two. Rows with one `entity` are one thing."""

    family: str  # The public table or the generator that it comes from.
    name: str
    tables: list[list[Row]]

    def columns(self) -> list[dict[str, list[str]]]:
        """The tables without their answers."""
        return [
            {name: [row[name] for row in rows] for name in rows[0] if name != "entity"}
            for rows in self.tables
        ]

    def entities(self) -> list[list[str]]:
        return [[row["entity"] for row in rows] for rows in self.tables]


@cache
def public(name: str) -> Task:
    tables = []
    for part in (".left", ".right") if name in JOINS else ("",):
        path = data.folder() / f"dev/records/{name}{part}.csv.gz"
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            tables.append(list(csv.DictReader(file)))
    return Task(name, name, tables)


def spoilt(task: Task) -> Task:
    """With values in the wrong column, blanks, placeholders, an id and a column of noise."""
    rng, tables = random.Random(1), []
    for side, rows in enumerate(task.tables):
        names = [name for name in rows[0] if name != "entity"]
        tables.append([dict(row) for row in rows])
        for number, row in enumerate(tables[-1]):
            for name in names[1:]:
                luck = rng.random()
                if luck < 0.2:
                    row[names[0]], row[name] = f"{row[names[0]]} {row[name]}", ""
                elif luck < 0.3:
                    row[name] = rng.choice(["", "", "N/A", "unknown", "-"])
            row |= {"ref": f"R{number}", "source": rng.choice(["web", "shop", "post", "fair"])}
            row["added"] = f"20{rng.randint(10, 24)}-{rng.randint(1, 12)}-{rng.randint(1, 28)}"
            if side:
                tables[-1][number] = {
                    f"{name}_2" if name in names else name: cell for name, cell in row.items()
                }
    return task._replace(name=f"{task.name}, spoilt", tables=tables)


def thinned(task: Task, kept: float) -> Task:
    """With the duplicates or partners of all but a share of the things taken out."""
    rng = random.Random(2)
    rows = [(side, row) for side, rows in enumerate(task.tables) for row in rows]
    rng.shuffle(rows)
    is_whole = {row["entity"]: rng.random() < kept for _, row in rows}
    seen, tables = set(), [[] for _ in task.tables]
    for side, row in rows:
        if is_whole[row["entity"]] or row["entity"] not in seen:
            tables[side].append(row)
        seen.add(row["entity"])
    return task._replace(name=f"{task.name}, {kept:.0%} of duplicates", tables=tables)


def reshaped(task: Task) -> Task:
    """Two tables as one, or one dealt out into two."""
    if len(task.tables) == 2:
        return task._replace(name=f"{task.name}, stacked", tables=[task.tables[0] + task.tables[1]])
    rows = random.Random(3).sample(task.tables[0], len(task.tables[0]))
    cut = len(rows) // 4
    return task._replace(name=f"{task.name}, split", tables=[rows[:cut], rows[cut:]])


def narrowed(task: Task, *names: str) -> Task:
    tables = [[{n: row[n] for n in (*names, "entity")} for row in rows] for rows in task.tables]
    return task._replace(name=f"{task.name}, {' and '.join(names)}", tables=tables)


def sampled(task: Task, things: int, seed: int = 0) -> Task:
    entities = sorted({entity for side in task.entities() for entity in side})
    kept = set(random.Random(seed).sample(entities, things))
    tables = [[row for row in rows if row["entity"] in kept][: 4 * things] for rows in task.tables]
    return task._replace(name=f"{task.name}, {things} things", tables=tables)


class _Maker:
    """Draws names as unevenly as real ones are spread, and copies them as carelessly."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.nicknames = {k: sorted(v) for k, v in sorted(NickNamer().nickname_lookup.items())}
        self.given = rng.sample(list(self.nicknames), len(self.nicknames))
        sounds = [
            a + b for a in "b br c ch d f g h k l m n p r s st t v w".split() for b in "aeiou"
        ]
        endings = "n r s ll ck tt ng son ton ley man berg ford ski ez".split()
        self.names = [
            "".join(rng.choices(sounds, k=rng.choice([1, 2, 2, 3]))) + rng.choice(endings)
            for _ in range(60_000)
        ]
        text = " ".join(data.sentences("wikipedia", 8_000)).split()
        self.words = list(dict.fromkeys(w for w in text if w.isalpha() and w.islower()))
        self._shares = list(accumulate(1 / (rank + 8) for rank in range(len(self.names))))

    def pick(self, items: list[str], among: int | None = None) -> str:
        count = min(among or len(items), len(items))
        return items[bisect(self._shares, self.rng.random() * self._shares[count - 1])]

    def phrase(self, least: int, most: int) -> str:
        return " ".join(self.pick(self.words) for _ in range(self.rng.randint(least, most))).title()

    def digits(self, count: int) -> str:
        return str(self.rng.randrange(10 ** (count - 1), 10**count))

    def street(self) -> str:
        kind = self.rng.choice(["Street", "Road", "Avenue", "Lane"])
        return f"{self.rng.randint(1, 300)} {self.pick(self.names, 5000).title()} {kind}"

    def luck(self, chance: float) -> bool:
        return self.rng.random() < chance

    def respelt(self, name: str) -> str:
        """In lower case, with its longest word cut short, or with a slip."""
        longest = max(name.split(), key=len)
        short = name.replace(longest, f"{longest[:4]}.") if " " in name else name
        slip = name.replace(longest, self.careless({"word": longest}, slips=1, blanks=0)["word"])
        return self.rng.choice([name.lower(), short, slip, slip])

    def careless(self, row: Row, slips: float, blanks: float) -> Row:
        copy = dict(row)
        for name, cell in row.items():
            if len(cell) > 3 and self.luck(slips):
                at, letter = self.rng.randrange(1, len(cell) - 1), self.rng.choice(cell)
                middle = self.rng.choice([letter, "", cell[at] + letter])
                copy[name] = cell[:at] + middle + cell[at + 1 :]
            elif name != next(iter(row)) and self.luck(blanks):
                copy[name] = ""
        return copy


def _person(make: _Maker, kin: Row | None) -> Row:
    """Kin share a surname and a home, and twins a birthday too."""
    given, town = make.pick(make.given), make.pick(make.names, 2000)
    born = (
        f"{make.rng.randint(1940, 2005)}-{make.rng.randint(1, 12):02}-{make.rng.randint(1, 28):02}"
    )
    row = {"given": given.title(), "surname": make.pick(make.names).title(), "born": born}
    row |= {"street": make.street(), "town": town.title(), "phone": make.digits(10)}
    row["postcode"] = str(10_000 + sum(map(ord, town)) * 97 % 80_000 + make.rng.randrange(3))
    if kin:
        own = ["given", *(["born"] * make.luck(0.8)), *(["phone"] * make.luck(0.7))]
        row = kin | {name: row[name] for name in own}
    row["email"] = f"{given}.{row['surname'].lower()}{make.rng.randrange(99)}@example.com"
    return row


def _person_again(make: _Maker, row: Row) -> Row:
    copy, other = dict(row), _person(make, None)
    if make.luck(0.2):
        copy["given"] = make.rng.choice([*make.nicknames[row["given"].lower()], row["given"][0]])
    for moved in (("street", "town", "postcode"), ("phone",), ("email",)):
        if make.luck(0.1):
            copy |= {name: other[name] for name in moved}
    return make.careless(copy, slips=0.15, blanks=0.12)


def _company(make: _Maker, kin: Row | None) -> Row:
    """Kin share the first word of their name, and often a town."""
    first = kin["name"].split()[0] if kin else make.pick(make.names[300:]).title()
    trade = " ".join(make.pick(make.words[100:], 400) for _ in range(make.rng.choice([1, 1, 2])))
    form = make.rng.choice(["", "", " Inc.", " Ltd", " LLC", " GmbH"])
    town = kin["town"] if kin and make.luck(0.5) else make.pick(make.names, 300).title()
    row = {"name": f"{first} {trade.title()}{form}", "street": make.street(), "town": town}
    return row | {"sector": make.pick(make.words[200:], 20), "phone": make.digits(10)}


def _company_again(make: _Maker, row: Row) -> Row:
    name = row["name"].removesuffix(" Inc.").removesuffix(" Ltd").removesuffix(" LLC")
    name += make.rng.choice(["", "", "", ", Inc", " Limited", " Group", f" ({row['town']})"])
    street = row["street"].replace("Street", "St").replace("Road", "Rd.")
    copy = row | {"name": name, "street": make.street() if make.luck(0.15) else street}
    copy["phone"] = make.digits(10) if make.luck(0.25) else f"+1 {row['phone']}"
    return make.careless(copy, slips=0.12, blanks=0.25)


def _track(make: _Maker, kin: Row | None) -> Row:
    """Kin are on one album."""
    row = {"title": make.phrase(1, 4), "number": str(make.rng.randint(1, 16))}
    row["length"] = f"{make.rng.randint(2, 6)}:{make.rng.randrange(60):02}"
    row["artist"] = f"{make.pick(make.given)} {make.pick(make.names)}".title()
    row |= {"album": make.phrase(1, 4), "year": str(make.rng.randint(1965, 2015))}
    row["language"] = make.rng.choice(["English"] * 6 + ["German", "French", "Spanish"])
    if kin:
        row |= {name: kin[name] for name in ("artist", "album", "year", "language")}
        if make.luck(0.15):
            row["title"] = f"{kin['title'].split(', Part')[0]}, Part {row['number']}"
    elif make.luck(0.03):
        row |= {"title": f"Track {row['number']:0>2}", "artist": "Unknown artist"}
    return row


def _track_again(make: _Maker, row: Row) -> Row:
    copy, style = dict(row), make.rng.randrange(5)
    minutes, seconds = map(int, row["length"].split(":"))
    if style == 0:
        copy |= {"title": f"{row['artist']} - {row['title']}", "artist": ""}
        copy["length"] = str(minutes * 60 + seconds)
    elif style == 1:
        copy |= {"title": f"{row['number']:0>3}-{row['title']}", "language": row["language"][:2]}
        copy["length"] = f"{minutes}m {seconds}sec"
    elif style == 2:
        copy |= {"title": f"{row['title']} - {row['album']}", "album": "", "year": row["year"][2:]}
        copy["length"] = f"{minutes + seconds / 60:.3f}"
    elif style == 3:
        copy |= {"album": f"{row['album']} ({row['year']})", "year": ""}
        copy["length"] = str((minutes * 60 + seconds) * 1000 + make.rng.randrange(999))
    return make.careless(copy, slips=0.15, blanks=0.15)


def _paper(make: _Maker, kin: Row | None) -> Row:
    """Kin are by the same authors, and some are the parts of one work."""
    names = [
        f"{make.pick(make.given)} {make.pick(make.names)}" for _ in range(make.rng.randint(1, 4))
    ]
    row = {"title": make.phrase(4, 10), "authors": ", ".join(names).title()}
    row["venue"] = f"Journal of {make.pick(make.words[300:], 40).title()}"
    row["year"] = str(make.rng.randint(1995, 2020))
    if kin:
        stem = kin["title"].split(", Part")[0]
        title = f"{stem}, Part {make.digits(2)}" if make.luck(0.4) else row["title"]
        row = (kin if make.luck(0.6) else row) | {"title": title, "authors": kin["authors"]}
    elif make.luck(0.1):
        row["title"] += ", Part I"
    return row


def _paper_again(make: _Maker, row: Row) -> Row:
    copy = dict(row)
    if make.luck(0.6):
        names = [name.split() for name in row["authors"].split(", ")]
        copy["authors"] = ", ".join(f"{name[-1]} {name[0][0]}" for name in names[:3])
    if make.luck(0.15):
        copy["title"] += f": {make.phrase(2, 4)}"
    if make.luck(0.5):
        copy["venue"] = f"J. {row['venue'].split()[-1][:5]}."
    return make.careless(copy, slips=0.15, blanks=0.25)


def _product(make: _Maker, kin: Row | None) -> Row:
    """Kin are of one range, and differ in their model number and a word."""
    letters = "".join(make.rng.choices("ABCDEFGHKLMPRSTVX", k=make.rng.randint(2, 3)))
    brand, kind = make.pick(make.names[900:], 40).title(), make.pick(make.words[500:], 60).title()
    row = {"brand": brand, "model": f"{letters}-{make.digits(make.rng.randint(3, 4))}"}
    stem = f"{brand} {make.phrase(1, 3)} {kind}"
    if kin:
        stem = kin["title"].split(" / ")[0]
        row = {"brand": kin["brand"], "model": kin["model"][:-2] + make.digits(2)}
    row = {"title": f"{stem} / {make.phrase(1, 2)} {row['model']}"} | row
    row["description"] = f"{stem}. {make.phrase(10, 50)}"
    return row | {"price": f"{make.rng.lognormvariate(4, 1):.2f}"}


def _product_again(make: _Maker, row: Row) -> Row:
    """As another shop lists it."""
    words = [word for word in row["title"].split()[1:-1] if make.luck(0.7)]
    model = row["model"].replace("-", make.rng.choice(["", "", "-", " "]))
    title = [row["brand"], model * make.luck(0.7), *words, make.phrase(0, 4)]
    copy = row | {"title": " ".join(title), "model": model, "description": make.phrase(3, 40)}
    copy["price"] = f"{float(row['price']) * make.rng.uniform(0.8, 1.2):.2f}"
    return make.careless(copy, slips=0, blanks=0.3)


_Make = Callable[[_Maker, Row | None], Row]
GENERATORS: dict[str, tuple[_Make, Callable[[_Maker, Row], Row]]] = {
    "people": (_person, _person_again),
    "companies": (_company, _company_again),
    "tracks": (_track, _track_again),
    "papers": (_paper, _paper_again),
    "products": (_product, _product_again),
}
_maker = cache(_Maker)


def generated(kind: str, rows: int, seed: int = 0, kin: float = 0.1) -> Task:
    """A third of the things have copies, and the share `kin` are akin to the thing before."""
    make, (new, again) = _maker(0), GENERATORS[kind]
    make.rng.seed(seed)
    table, thing = [], None
    while len(table) < rows:
        thing = new(make, thing if make.luck(kin) else None)
        copies = [again(make, thing) for _ in range(make.rng.choice([0] * 8 + [1, 1, 2, 4]))]
        entity = {"entity": str(len(table))}
        table += [row | entity for row in (thing, *copies)]
    make.rng.shuffle(table)
    return Task(kind, kind, [table[:rows]])


def names(count: int = 8) -> list[Task]:
    """Lists of Wikipedia titles: joined to other names for them, and alone, with no duplicates."""
    lists: dict[str, list[list[str]]] = {}
    for line in data.lines("dev/records/names.tsv.gz")[1:]:
        kind, *cells = line.split("\t")
        lists.setdefault(kind, []).append(cells)
    tasks = []
    for kind in list(lists)[::3][:count]:
        rows = sorted(lists[kind], key=lambda row: not row[1])[:1500]
        titles = [{"name": name, "entity": name} for name in dict.fromkeys(row[0] for row in rows)]
        variants = [{"name": other, "entity": name} for name, other in rows[:300] if other]
        tasks.append(Task("names", f"names, {kind} joined", [variants, titles]))
        tasks.append(Task("names", f"names, {kind} alone", [titles]))
        make = _maker(0)
        make.rng.seed(len(tasks))
        copies = [row | {"name": make.respelt(row["name"])} for row in titles[:400:2]]
        tasks.append(Task("names", f"names, {kind} respelt", [titles[:600] + copies]))
    return tasks


def tiny(count: int = 160) -> list[Task]:
    """Tables of two to six rows, often of kin, with some of their columns: no statistics help."""
    rng, tasks = random.Random(4), []
    for seed in range(count):
        kind = list(GENERATORS)[seed % len(GENERATORS)]
        make, (new, again) = _maker(0), GENERATORS[kind]
        make.rng.seed(seed)
        thing = new(make, None)
        first, *others = thing
        kept = [first, *(name for name in others if name == "surname" or rng.random() < 0.6)]
        rows = [(0, thing), *[(0, again(make, thing))] * (rng.random() < 0.6)]
        for entity in range(1, rng.randint(3 - len(rows), 4) + 1):
            rows.append((entity, new(make, thing if rng.random() < 0.4 else None)))
        table = [{name: row[name] for name in kept} | {"entity": str(at)} for at, row in rows]
        tables = [table] if seed // len(GENERATORS) % 2 else [table[:1], table[1:]]
        tasks.append(Task("tiny", f"tiny, {kind} {seed}", tables))
    return tasks


def harder() -> list[Task]:
    """Other shapes of the public tables, and generated tables of other kinds."""
    tasks = []
    for task in [*map(public, PUBLIC), *(generated(kind, 3000) for kind in GENERATORS)]:
        tasks += [] if task.name in PUBLIC else [task]
        tasks += [spoilt(task), reshaped(task), thinned(task, 0.1), thinned(task, 0)]
        tasks.append(sampled(task, 40))
    for name in JOINS:
        tasks.append(Task(name, f"{name}, left alone", public(name).tables[:1]))
    return [
        *tasks,
        *names(),
        narrowed(public("febrl"), "given_name", "surname", "suburb", "postcode"),
        narrowed(public("febrl"), "given_name", "surname", "date_of_birth"),
        narrowed(public("restaurants"), "name", "city"),
        narrowed(public("abt_buy"), "name"),
        narrowed(public("cora"), "title"),
        narrowed(generated("people", 8000, seed=1), "given", "surname", "town", "postcode"),
        narrowed(generated("companies", 2000, seed=1), "name"),
        narrowed(generated("companies", 2000, seed=2), "name", "town"),
    ]
