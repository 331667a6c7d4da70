"""Uses an installed likewise, and the extras named, in the working folder.

Each dependency does some real work here. See check_installs.py.
"""

import contextlib
import io
import json
import shutil
import sys
from importlib import import_module, resources
from pathlib import Path

import pyarrow.parquet as pq

import likewise
from likewise.cli.main import run

ROOT = Path(__file__).resolve().parents[1]
ALIKE = "The parcel arrived two days late.", "My package came 2 days late."
UNLIKE = ALIKE[0], "Owls hunt mice at night."


def command(line, *more):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        status = run([*line.split(), *more])
    assert status == 0, f"likewise {line} ended with {status}"
    return out.getvalue()


def tells_pairs_apart(*options):
    alike, unlike = (
        json.loads(command("compare --json", *pair, *options))["score"] for pair in (ALIKE, UNLIKE)
    )
    assert alike > unlike + 1, (alike, unlike)


def plain():
    source, installed = ROOT / "src" / "likewise", resources.files("likewise")
    for file in source.rglob("*.*"):
        if "__pycache__" not in file.parts:
            assert (installed / str(file.relative_to(source))).is_file(), f"{file} is not installed"
    assert any("judge_pairs" in file.name for file in (installed / "native/built").iterdir())
    tells_pairs_apart()
    command("dedupe tickets.csv --column text --report tickets.html -o tickets.parquet")
    command("link customers.csv -o linked.csv --merged people.csv")
    command("themes may.csv -o themes.csv.zst")

    texts = ["one\r\ntwo", "café =1+1", "007"]
    Path("odd.jsonl").write_text("".join(json.dumps({"a": x, "b": x}) + "\n" for x in texts))
    command("score odd.jsonl --columns a b -o odd.xlsx")
    command("score odd.xlsx --columns a b -o odd.parquet")
    assert pq.read_table("odd.parquet")["a"].to_pylist() == texts
    assert likewise.clean(["<p>Fish &amp; <b>chips</b></p>"]) == ["Fish & chips"]

    lefts = [f"Room {number} is free today." for number in range(80)]
    rights = [*lefts[:40], *[UNLIKE[1]] * 40]
    likewise.fit(lefts, rights, [5] * 40 + [0] * 40).model.save("fitted")
    tells_pairs_apart("--model", "fitted")


def sklearn():
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(likewise.sklearn.Embedder(), LogisticRegression())
    assert pipeline.fit(UNLIKE, ["post", "birds"]).predict([ALIKE[1]])[0] == "post"


def models():
    tells_pairs_apart("--model", "sentence-transformers/all-MiniLM-L6-v2")
    command("export exported --format model2vec")
    # Model2Vec and sentence-transformers read no other version.
    assert json.loads(Path("exported/tokenizer.json").read_bytes())["version"] == "1.0"
    tells_pairs_apart("--model", "exported")


def train():
    command("train pairs.tsv -o trained --min-count 1")
    assert likewise.load("trained").score("password", "password") == 5


def paper():
    Path("vectors.txt").write_text("make 1 0\nowl 0 1\n")
    assert likewise.load("vectors.txt", recipe="run2").score("She made it.", "We make it.") == 5


def cluster():
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, processes=False, protocol="tcp", dashboard_address=None) as pool:
        command("score pairs.tsv -o pairs.parquet")
        pairs = pq.read_table("pairs.parquet")
        pq.write_table(pairs.select(["text1", "text2"]), "texts.parquet")
        command("score texts.parquet -o scored --cluster", pool.scheduler_address)
    assert pq.read_table("scored")["score"] == pairs["score"]


def langchain():
    from langchain_core.vectorstores import InMemoryVectorStore

    from likewise.langchain import Embeddings

    store = InMemoryVectorStore.from_texts(list(UNLIKE), Embeddings())
    assert store.similarity_search(ALIKE[1], k=1)[0].page_content == ALIKE[0]


def distil():
    import_module("likewise.training.distil.build")


if __name__ == "__main__":
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    for name in ["plain", *sys.argv[1:]]:
        globals()[name]()
        print(f"{name} works", flush=True)
