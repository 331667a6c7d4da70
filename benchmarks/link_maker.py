"""The raw material of generated records. It comes from train/ and wikipedia/, never from dev/."""

import random
import re
from bisect import bisect
from collections import defaultdict
from functools import cache
from itertools import accumulate

from nicknames import NickNamer

from benchmarks import data

Row = dict[str, str]


@cache
def proper_names() -> list[str]:
    """Runs of capitalised words in Wikipedia, sorted. None holds all the words of a neighbour."""
    text = "\n".join(data.lines("wikipedia/enwiki-0.txt.gz", 30_000))
    runs = re.findall(r"(?<=[a-z,] )[A-Z][a-z]+(?: (?:of |the |and )*[A-Z][a-z]+\b){1,5}", text)
    names, holders = [], defaultdict(list)
    for name in sorted(set(runs), key=lambda name: (-len(name), name)):
        words = set(name.split())
        if not any(words <= other for other in holders[max(name.split(), key=len)]):
            names.append(name)
            for word in words:
                holders[word].append(words)
    return sorted(names)


@cache
def shop_titles() -> dict[str, list[str]]:
    """For each model number, the titles that real shops gave it."""
    titles = defaultdict(list)
    for title in data.lines("train/domains/product_titles.txt.gz"):
        codes = re.findall(r"(?<!\S)[a-z]{1,5}\d{2,}[a-z\d]+(?!\S)", title)
        if len(codes) == 1 and len(codes[0]) >= 6:
            titles[codes[0]].append(title)
    # A shop may add letters to a number, so two of which one starts the other may be one thing.
    return {
        code: own
        for code, own in sorted(titles.items())
        if not any(code[:end] in titles for end in range(6, len(code)))
    }


class Maker:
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

    def proper_name(self) -> str:
        return self.rng.choice(proper_names())

    def worn(self, text: str, kept: float) -> str:
        """With its first word, and this share of the others."""
        first, *others = text.split()
        return " ".join([first, *(word for word in others if self.luck(kept))])

    def renamed(self, name: str) -> str:
        """As another source calls the same thing."""
        first, *others = words = name.split()
        longest = max(words, key=len)
        return self.rng.choice([
            f"{name} ({self.phrase(1, 2)})",
            f"{name}, {self.pick(self.names).title()}",
            f"{self.phrase(1, 1)} {name}",
            f"{' '.join(others)} of {first}",
            f"{self.worn(name, 0.7)} {self.phrase(0, 1)}",
            name.replace(longest, longest[:-2] + self.rng.choice(["ian", "s", "al"])),
            name.replace(words[-1], self.phrase(1, 1)) if len(words) > 2 else f"The {name}",
            self.respelt(name),
        ])  # fmt: skip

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
