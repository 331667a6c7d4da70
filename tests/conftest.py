import csv
import itertools
import os
import random
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import likewise
from likewise import Model
from likewise.cli.main import run
from likewise.scoring.cosine import CosineScorer
from likewise.scoring.tally import ALL_READ
from likewise.text.columns import as_list

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def model():
    return likewise.load()


@pytest.fixture(scope="session")
def data():
    """The folder of public data."""
    folder = os.environ.get("LIKEWISE_DATA")
    if not folder:
        pytest.skip("needs public data: set LIKEWISE_DATA to its folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def meaning_cases(data):
    """The model-labelled pairs beside the public data, as dicts of expect, text1 and text2."""
    with open(data.parent / "cases" / "meaning.tsv", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def refusal(self):
        """The one-line error of a command that refused its input."""
        assert self.status == 2, self
        errors = [line for line in self.err.splitlines() if line.startswith("error: ")]
        assert errors == self.err.splitlines()[-1:]
        return errors[0]


@pytest.fixture
def command(capfd):
    """Runs a likewise command line in this process."""

    def run_command(*arguments):
        capfd.readouterr()
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return run_command


@pytest.fixture(scope="session")
def browser():
    """Opens a page in Chromium, runs `script` in it, and gives back the page's DOM."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on PATH")
    flags = [
        "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
        "--disable-background-networking", "--disable-component-update", "--dump-dom",
    ]  # fmt: skip
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")

    def open_page(page, script=""):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            copy = Path(folder, "page.html")
            copy.write_text(f"{page.read_text('utf-8')}<script>{script}</script>", "utf-8")
            arguments = [program, *flags, f"--user-data-dir={folder}/profile", copy.as_uri()]
            done = subprocess.run(arguments, capture_output=True, timeout=120, check=True)
        return done.stdout.decode()

    return open_page


class GivenVectors(CosineScorer):
    """A model whose vectors the test chooses."""

    name = "given"

    def __init__(self, vectors):
        self.vectors = {text: row / np.linalg.norm(row) for text, row in vectors.items()}
        self.dimensions = len(next(iter(vectors.values())))

    def embed(self, texts):
        rows = [self.vectors.get(text, np.zeros(self.dimensions)) for text in as_list(texts)]
        return np.array(rows, np.float32).reshape(-1, self.dimensions), ALL_READ

    def contents(self):
        raise NotImplementedError


@pytest.fixture
def given_vectors():
    return lambda vectors: Model(GivenVectors(vectors))


@pytest.fixture(scope="session")
def sentences():
    """Distinct sentences in random order, of which many differ in one word."""
    parts = (
        ["The baker", "A pilot", "My neighbour", "Our teacher", "The judge", "A farmer"],
        ["painted", "sold", "repaired", "photographed", "borrowed"],
        ["a wooden boat", "the piano", "an old tractor", "the garden fence", "a telescope"],
        ["in the rain", "for the museum", "near the harbour", "with great care"],
    )
    texts = [" ".join(words) for words in itertools.product(*parts)]
    random.Random(0).shuffle(texts)
    return texts


@pytest.fixture
def cosines_computed(monkeypatch):
    """A list that gets the size of every matrix product in the candidate search."""
    from likewise.collection.candidates import nearest

    sizes, offer = [], nearest.offer

    def counting(cosines, *others):
        sizes.append(cosines.size)
        offer(cosines, *others)

    monkeypatch.setattr(nearest, "offer", counting)
    return sizes
