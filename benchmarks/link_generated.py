"""Generated tables with known answers: all that `link`'s weights are fitted on."""

import random
from functools import cache

from benchmarks.link_maker import Maker, proper_names, shop_titles
from benchmarks.link_tables import Task, narrowed, reshaped, sampled, spoilt, thinned
from benchmarks.link_things import GENERATORS

FEW, MANY = (0,) * 8 + (1, 1, 2, 4), (0, 0, 1, 1, 2, 3, 5, 12)  # Numbers of copies to draw from.
_maker = cache(Maker)


def _seeded(seed: int) -> Maker:
    make = _maker(0)
    make.rng.seed(seed)
    return make


def generated(
    kind: str, rows: int, seed: int = 0, kin: float = 0.1, copies: tuple[int, ...] = FEW
) -> Task:
    """One table, in which the share `kin` of the things are akin to the thing before."""
    make, (new, again) = _seeded(seed), GENERATORS[kind]
    table, thing = [], None
    while len(table) < rows:
        thing = new(make, thing if make.luck(kin) else None)
        others = [again(make, thing) for _ in range(make.rng.choice(copies))]
        entity = {"entity": str(len(table))}
        table += [row | entity for row in (thing, *others)]
    make.rng.shuffle(table)
    return Task(kind, kind, [table[:rows]])


def joined(kind: str, things: int, shared: float, kin: float) -> Task:
    """Two sources, each with a thing once at most. The share `shared` of the things are in both."""
    make, (new, again) = _seeded(7), GENERATORS[kind]
    left, right, thing = [], [], None
    for number in range(things):
        thing = new(make, thing if make.luck(kin) else None)
        is_shared, is_left = make.luck(shared), make.luck(0.3)
        left += [thing | {"entity": str(number)}] * (is_shared or is_left)
        right += [again(make, thing) | {"entity": str(number)}] * (is_shared or not is_left)
    return Task(kind, f"{kind}, {shared:.0%} in both", [left, right])


def offers(seed: int, coded: float) -> Task:
    """Two shops' own titles for appliances. The share `coded` keep their model number."""
    make, tables = _seeded(seed), [[], []]
    for code, titles in list(shop_titles().items())[seed * 1200 :][:1200]:
        price, sides = make.rng.lognormvariate(5, 1), make.rng.sample(tables, 2)
        for table, title in zip(sides, make.rng.sample(titles, min(len(titles), 2)), strict=False):
            cut = make.rng.randint(2, 4)
            written = make.rng.choice([code, code, f"{code[:cut]}-{code[cut:]}", f"{code}/a"])
            row = {"title": title.replace(code, written * make.luck(coded))}
            about = f"{make.rng.choice(titles).replace(code, '')} {make.phrase(0, 30)}"
            row["about"] = about * make.luck(0.7)
            row["price"] = f"{price * make.rng.uniform(0.8, 1.2):.2f}" * make.luck(0.6)
            table.append(row | {"entity": code})
    return Task("offers", f"offers {seed}", tables)


def _series(make: Maker, names: list[str]) -> list[str]:
    """Long names, each with others that have another word, or one more, as in a catalogue."""
    found = []
    for name in names:
        words = [*name.split(), make.pick(make.words[100:], 30), make.pick(make.words[200:], 8)]
        at, is_compound = make.rng.randrange(len(words)), make.luck(0.15)
        for _ in range(make.rng.choice([1, 1, 2, 3, 4])):
            word = make.pick(make.words[50:], make.rng.choice([10, 3000])).title()
            word += words[at].lower() * is_compound
            found.append(" ".join([*words[:at], word, *words[at + make.luck(0.85) :]]))
    return list(dict.fromkeys(found))


def name_lists() -> list[Task]:
    """Names that share words: joined to other names for them, alone, and among respelt copies."""
    tasks = []
    for seed in range(8):
        make = _seeded(seed)
        names = sorted(proper_names(), key=lambda name: name.split()[:: -1 if seed % 2 else 1])
        names = names[seed * 3000 :][:1200]
        names = _series(make, names[::2]) if seed >= 4 else names
        rows = [{"name": name, "entity": name} for name in make.rng.sample(names, len(names))]
        renamed = [row | {"name": make.renamed(row["name"])} for row in rows[:300]]
        respelt = [row | {"name": make.respelt(row["name"])} for row in rows[:200]]
        shapes = {"joined": [renamed, rows], "alone": [rows], "respelt": [rows[:600] + respelt]}
        tasks += [Task("lists", f"list {seed}, {name}", own) for name, own in shapes.items()]
    return tasks


def tiny(count: int = 160) -> list[Task]:
    """Tables of two to six rows, often of kin, with some of their columns: no statistics help."""
    rng, tasks = random.Random(4), []
    for seed in range(count):
        kind = list(GENERATORS)[seed % len(GENERATORS)]
        make, (new, again) = _seeded(seed), GENERATORS[kind]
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


def for_fitting() -> list[Task]:
    """Every kind, with few copies and with many, in one table and in two, whole and spoilt."""
    tasks = []
    for kind in GENERATORS:
        few = generated(kind, 1500, seed=5)
        many = generated(kind, 1200, seed=6, kin=0.4, copies=MANY)._replace(name=f"{kind}, many")
        both = joined(kind, 700, shared=0.9, kin=0.4)
        tasks += [few, spoilt(few), thinned(few, 0.1), thinned(few, 0), sampled(few, 40)]
        tasks += [many, reshaped(many), both, spoilt(both), thinned(both, 0.1), sampled(both, 40)]
        twins = reshaped(joined(kind, 700, shared=0.6, kin=0.7))
        tasks += [joined(kind, 1200, shared=0.35, kin=0.5), twins, thinned(twins, 0)]
    for seed, coded in enumerate((0.9, 0.7)):
        shops = offers(seed, coded)
        tasks += [shops, spoilt(shops), reshaped(shops), thinned(shops, 0.1), thinned(shops, 0)]
        tasks += [narrowed(shops, "title"), sampled(shops, 40), thinned(reshaped(shops), 0.1)]
    return [
        *tasks,
        *name_lists(),
        *tiny(),
        narrowed(generated("people", 3000, seed=3), "given", "surname", "town", "postcode"),
        narrowed(generated("patients", 2000, seed=3), "given", "surname", "born"),
        narrowed(generated("companies", 2000, seed=3), "name"),
        narrowed(generated("companies", 2000, seed=4), "name", "town"),
        narrowed(generated("citations", 1000, seed=3, copies=MANY), "title"),
    ]
