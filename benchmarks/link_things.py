"""Generators of records. Each kind makes a thing, perhaps akin to another, and a copy of one."""

from collections.abc import Callable

from benchmarks.link_maker import Maker, Row


def _person(make: Maker, kin: Row | None) -> Row:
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


def _person_again(make: Maker, row: Row) -> Row:
    copy, other = dict(row), _person(make, None)
    if make.luck(0.2):
        copy["given"] = make.rng.choice([*make.nicknames[row["given"].lower()], row["given"][0]])
    for moved in (("street", "town", "postcode"), ("phone",), ("email",)):
        if make.luck(0.1):
            copy |= {name: other[name] for name in moved}
    return make.careless(copy, slips=0.15, blanks=0.12)


def _company(make: Maker, kin: Row | None) -> Row:
    """Kin share the first word of their name, and often a town."""
    first = kin["name"].split()[0] if kin else make.pick(make.names[300:]).title()
    trade = " ".join(make.pick(make.words[100:], 400) for _ in range(make.rng.choice([1, 1, 2])))
    form = make.rng.choice(["", "", " Inc.", " Ltd", " LLC", " GmbH"])
    town = kin["town"] if kin and make.luck(0.5) else make.pick(make.names, 300).title()
    row = {"name": f"{first} {trade.title()}{form}", "street": make.street(), "town": town}
    return row | {"sector": make.pick(make.words[200:], 20), "phone": make.digits(10)}


def _company_again(make: Maker, row: Row) -> Row:
    name = row["name"].removesuffix(" Inc.").removesuffix(" Ltd").removesuffix(" LLC")
    name += make.rng.choice(["", "", "", ", Inc", " Limited", " Group", f" ({row['town']})"])
    street = row["street"].replace("Street", "St").replace("Road", "Rd.")
    copy = row | {"name": name, "street": make.street() if make.luck(0.15) else street}
    copy["phone"] = make.digits(10) if make.luck(0.25) else f"+1 {row['phone']}"
    return make.careless(copy, slips=0.12, blanks=0.25)


def _track(make: Maker, kin: Row | None) -> Row:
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


def _track_again(make: Maker, row: Row) -> Row:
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


def _paper(make: Maker, kin: Row | None) -> Row:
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


def _paper_again(make: Maker, row: Row) -> Row:
    copy = dict(row)
    if make.luck(0.6):
        names = [name.split() for name in row["authors"].split(", ")]
        copy["authors"] = ", ".join(f"{name[-1]} {name[0][0]}" for name in names[:3])
    if make.luck(0.15):
        copy["title"] += f": {make.phrase(2, 4)}"
    if make.luck(0.5):
        copy["venue"] = f"J. {row['venue'].split()[-1][:5]}."
    return make.careless(copy, slips=0.15, blanks=0.25)


def _product(make: Maker, kin: Row | None) -> Row:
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


def _product_again(make: Maker, row: Row) -> Row:
    """As another shop lists it."""
    words = [word for word in row["title"].split()[1:-1] if make.luck(0.7)]
    model = row["model"].replace("-", make.rng.choice(["", "", "-", " "]))
    title = [row["brand"], model * make.luck(0.7), *words, make.phrase(0, 4)]
    copy = row | {"title": " ".join(title), "model": model, "description": make.phrase(3, 40)}
    copy["price"] = f"{float(row['price']) * make.rng.uniform(0.8, 1.2):.2f}"
    return make.careless(copy, slips=0, blanks=0.3)


def _patient(make: Maker, kin: Row | None) -> Row:
    row = _person(make, kin and kin | {"street": f"{kin['house']} {kin['street']}", "phone": ""})
    row["house"], row["street"] = row["street"].split(" ", 1)
    row |= {"region": make.pick(make.names[50:], 8)[:3], "card": make.digits(7)}
    return {name: cell for name, cell in row.items() if name not in ("phone", "email")}


def _patient_again(make: Maker, row: Row) -> Row:
    """As a clerk takes it down: any value may be wrong outright, or in its neighbour's place."""
    other = _patient(make, None)
    copy = {name: other[name] if make.luck(0.07) else cell for name, cell in row.items()}
    if make.luck(0.08):
        copy |= {"given": copy["surname"], "surname": copy["given"]}
    return make.careless(copy, slips=0.2, blanks=0.05)


def _site(make: Maker, kin: Row | None) -> Row:
    """Kin are branches of one body, or its neighbours."""
    name = f"{make.proper_name()} {make.pick(make.words[150:], 12).title()}"
    row = {"name": name, "address": make.street(), "zip": f"40{make.rng.randint(100, 160)}"}
    row |= {"phone": make.digits(7), "kind": make.pick(make.words[250:], 10)}
    if kin and make.luck(0.85):
        body = kin["name"].split(" - ")[0]
        row["name"] = f"{body} - {make.phrase(1, 2)}" if make.luck(0.8) else body
        row["phone"] = kin["phone"] if make.luck(0.15) else row["phone"]
    elif kin:
        row |= {"address": kin["address"], "zip": kin["zip"]}
    return row


def _site_again(make: Maker, row: Row) -> Row:
    name = make.rng.choice([row["name"], row["name"].split(" - ")[-1], make.renamed(row["name"])])
    if make.luck(0.2):
        name = f"{make.proper_name()} {name}"
    number, street, kind = row["address"].split()
    address = [number, street, make.rng.choice([kind, f"{kind[:2]}.", "", f"{kind}, floor 2"])]
    copy = row | {"name": name, "address": " ".join(address)}
    copy["phone"] = make.digits(7) if make.luck(0.15) else row["phone"]
    copy["kind"] = make.pick(make.words[250:], 10) if make.luck(0.5) else row["kind"]
    return make.careless(copy, slips=0.05, blanks=0.15)


def _citation(make: Maker, kin: Row | None) -> Row:
    """Kin are by the same authors, on the same subject."""
    row = _paper(make, None) | {"title": make.phrase(3, 9)}
    page = make.rng.randint(1, 900)
    row["venue"] = f"Proceedings of the {make.pick(make.words[300:], 15).title()} Conference"
    row |= {"volume": make.digits(2), "pages": f"{page}-{page + make.rng.randint(5, 30)}"}
    row["publisher"] = f"{make.pick(make.names[70:], 6).title()} Press"
    if kin:
        row["authors"] = kin["authors"]
        row["title"] = f"{make.phrase(1, 4)} {make.worn(kin['title'], 0.4)}"
    return row


def _citation_again(make: Maker, row: Row) -> Row:
    copy = _paper_again(make, row) | {"venue": make.worn(row["venue"], 0.7)}
    if make.luck(0.2):
        copy["venue"] = "".join(word[0] for word in row["venue"].split() if word.istitle())
    if make.luck(0.08):
        copy["year"] = str(int(row["year"]) + 1)
    if make.luck(0.3):
        copy["pages"] = f"pp. {row['pages']}"
    return copy | {name: "" for name in ("volume", "pages", "publisher") if make.luck(0.4)}


_EDITIONS = ["", "", "", "", "Pro", "Deluxe", "Standard", "Premium", "Home", "Upgrade", "Student"]


def _edition(make: Maker, kin: Row | None) -> Row:
    """Goods without a model number. Kin are another version or edition of one title."""
    maker = kin["maker"] if kin else make.pick(make.names[200:], 150).title()
    stem = kin["title"].split("  ")[0] if kin else make.proper_name()
    version = make.rng.choice(["", str(make.rng.randint(2, 12)), str(make.rng.randint(2010, 2024))])
    ending = f"{version} {make.rng.choice(_EDITIONS)}".strip()
    if kin and (not ending or make.luck(0.4)):
        ending = f"{ending} {make.phrase(1, 2)}"
    price = f"{make.rng.lognormvariate(4, 1):.2f}"
    return {"title": f"{stem}  {ending}", "maker": maker, "price": price}


def _edition_again(make: Maker, row: Row) -> Row:
    """As another shop lists it."""
    title = [row["maker"] * make.luck(0.5), make.digits(5) * make.luck(0.25)]
    title += [make.worn(row["title"], 0.9), make.pick(make.words[400:], 12) * make.luck(0.5)]
    title.append(make.phrase(1, 5) * make.luck(0.3))
    price = f"{float(row['price']) * make.rng.lognormvariate(-0.1, 0.2):.2f}"
    return {"title": " ".join(title), "maker": row["maker"] * make.luck(0.3), "price": price}


def _article(make: Maker, kin: Row | None) -> Row:
    """Kin are one article in another finish, which a word or two of a short list name."""
    row = {"title": make.proper_name(), "brand": make.pick(make.names[400:], 30).title()}
    row["price"] = f"{make.rng.lognormvariate(4, 1):.2f}"
    if not kin:
        return row
    finish = make.rng.choice([word.title() for word in make.words[600:625]])
    stem = kin["title"] if make.luck(0.5) else kin["title"].split("  ")[0]
    title = f"{kin['title']}  {row['title']}" if finish in kin["title"] else f"{stem}  {finish}"
    return kin | {"title": title, "price": kin["price"] if make.luck(0.6) else row["price"]}


def _article_again(make: Maker, row: Row) -> Row:
    copy = row | {"title": make.respelt(row["title"])}
    if make.luck(0.3):
        copy["price"] = f"{float(row['price']) * make.rng.uniform(0.9, 1.1):.2f}"
    return make.careless(copy, slips=0.05, blanks=0.25)


_Make = Callable[[Maker, Row | None], Row]
GENERATORS: dict[str, tuple[_Make, Callable[[Maker, Row], Row]]] = {
    "people": (_person, _person_again),
    "companies": (_company, _company_again),
    "tracks": (_track, _track_again),
    "papers": (_paper, _paper_again),
    "products": (_product, _product_again),
    "patients": (_patient, _patient_again),
    "sites": (_site, _site_again),
    "citations": (_citation, _citation_again),
    "editions": (_edition, _edition_again),
    "articles": (_article, _article_again),
}
