"""Tables of records with known answers: the public ones, which only measure, and spoilt copies."""

import csv
import gzip
import random
from functools import cache
from typing import NamedTuple

from benchmarks import data
from benchmarks.link_maker import Maker, Row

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


def names(count: int = 8) -> list[Task]:
    """Lists of Wikipedia titles: joined to other names for them, and alone, with no duplicates."""
    lists: dict[str, list[list[str]]] = {}
    for line in data.lines("dev/records/names.tsv.gz")[1:]:
        kind, *cells = line.split("\t")
        lists.setdefault(kind, []).append(cells)
    tasks, make = [], Maker(0)
    for kind in list(lists)[::3][:count]:
        rows = sorted(lists[kind], key=lambda row: not row[1])[:1500]
        titles = [{"name": name, "entity": name} for name in dict.fromkeys(row[0] for row in rows)]
        variants = [{"name": other, "entity": name} for name, other in rows[:300] if other]
        tasks.append(Task("names", f"names, {kind} joined", [variants, titles]))
        tasks.append(Task("names", f"names, {kind} alone", [titles]))
        make.rng.seed(len(tasks))
        copies = [row | {"name": make.respelt(row["name"])} for row in titles[:400:2]]
        tasks.append(Task("names", f"names, {kind} respelt", [titles[:600] + copies]))
    return tasks


def harder() -> list[Task]:
    """Other shapes of the public tables, and lists of names."""
    tasks = []
    for task in map(public, PUBLIC):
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
    ]
