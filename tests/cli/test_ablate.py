import json
import random
import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import likewise
from likewise.cli.main import run
from likewise.evaluation.ablation import ablate
from likewise.evaluation.gold import as_gold
from likewise.text.tagging import tagger

RUNS = ["run1", "run2", "run3", "run3-lemma"]
RUNS += [f"{name}-nostop" for name in RUNS] + ["sif"]
TOPICS = [
    (["dog", "cat", "horse"], ["chase", "follow"], ["ball", "rabbit"]),
    (["cook", "baker", "waiter"], ["slice", "serve"], ["onion", "cake"]),
    (["singer", "drummer", "pianist"], ["play", "record"], ["song", "tune"]),
]
FRAMES = ["The {} {}s a {}.", "Some {}s will {} all of the {}s!", "A {} can {} this {}, as it did."]
SCRIPT = "<script>document.title = 'hacked'</script>"


def sentence(chance, topic):
    return chance.choice(FRAMES).format(*map(chance.choice, TOPICS[topic]))


def pairs(count):
    chance = random.Random(1)
    topics = [(chance.randrange(3), chance.randrange(3)) for _ in range(count)]
    return [
        (sentence(chance, a), sentence(chance, b), round(3 * (a == b) + 2 * chance.random(), 1))
        for a, b in topics
    ]


def write_pairs(path, rows):
    path.write_text("".join(f"{gold}\t{left}\t{right}\n" for left, right, gold in rows))
    return path


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    """A tiny model, trained as a user would."""
    folder, chance = tmp_path_factory.mktemp("study"), random.Random(0)
    (folder / "text").write_text("\n".join(sentence(chance, n % 3) for n in range(2000)))
    options = ["--dimensions", "20", "--sample", "0", "--threads", "1"]
    assert run(["train", str(folder / "text"), "-o", str(folder / "tiny"), *options]) == 0
    likewise.set_threads(None)
    return folder / "tiny"


def test_each_run_is_what_evaluate_gives_and_effects_are_their_differences(
    command, vectors, tmp_path
):
    path = write_pairs(tmp_path / "pairs.tsv", [("A dog.", "Unscored.", ""), *pairs(40)])
    study = json.loads(command("ablate", path, "--model", vectors, "--json").out)
    assert list(study["runs"]) == RUNS
    for name in ("run2-nostop", "sif"):
        alone = command("evaluate", path, "--model", vectors, "--recipe", name, "--json")
        assert study["runs"][name] == json.loads(alone.out)
        assert "have no vector" in alone.err
    lefts, rights, gold = zip(*pairs(40), strict=True)
    pearson = {
        name: stats.pearsonr(likewise.load(vectors, recipe=name).score(lefts, rights), gold)[0]
        for name in RUNS
    }
    assert {name: run["pearson"] for name, run in study["runs"].items()} == pytest.approx(pearson)
    stop_words = study["effects"]["drop stop words"]
    gains = [pearson[f"{name}-nostop"] - pearson[name] for name in RUNS[:4]]
    assert stop_words["change"] == pytest.approx(np.mean(gains))
    assert stop_words["p"] < 0.05
    assert {(x["before"], x["after"]) for x in study["effects"]["lemmas"]["runs"]} == {
        ("run1", "run2"),
        ("run3", "run3-lemma"),
        ("run1-nostop", "run2-nostop"),
        ("run3-nostop", "run3-lemma-nostop"),
    }


def test_each_sentence_is_tagged_once(vectors, monkeypatch):
    seen, real = Counter(), tagger().tag_sent
    monkeypatch.setattr(tagger(), "tag_sent", lambda s, **k: seen.update([(*s,)]) or real(s, **k))
    lefts, rights, gold = map(list, zip(*pairs(150), strict=True))
    ablate(likewise.load(vectors).scorer, lefts, rights, as_gold(gold))
    assert list(seen.values()) == [1] * len({*lefts, *rights})


def test_the_pairs_that_a_step_helps_and_hurts_are_found(tmp_path):
    (tmp_path / "vectors").write_text("cat 1 0 0\ndog 0 1 0\nthe 0 0 9")
    lefts, rights = ["cat", "the cat", "cat", "the cat"], ["cat", "the dog", "dog", "cat"]
    lefts, rights = lefts + ["cat"] * 8, rights + ["cat", "dog"] * 4
    gold = as_gold([5, 0, 0, 0] + [5, 0] * 4)
    study = ablate(likewise.load(tmp_path / "vectors").scorer, lefts, rights, gold)
    assert study.most_changed(study.effects[2].comparisons[0]) == ([1], [3])


def test_the_page_shows_everything_and_keeps_text_as_text(command, vectors, tmp_path, browser):
    rows = [(f"{left} {SCRIPT}", right, gold) for left, right, gold in pairs(30)]
    path, page = write_pairs(tmp_path / "pairs.tsv", rows), tmp_path / "page.html"
    outcome = command("ablate", path, "--model", vectors, "--report", page)
    assert re.search(r"run2 +yes +yes +0\.\d{4} \(.*\) +0\.\d{4} \(", outcome.out)
    assert outcome.err.count("have no vector") == 1
    assert not re.search(r"src=|href=|url\(|" + re.escape(SCRIPT), page.read_text("utf-8"))
    shown = browser(
        page,
        """const drawn = q => [...document.querySelectorAll(q)]
               .filter(e => e.getBoundingClientRect().left > 0).length;
           document.body.dataset.seen = ["#effects circle", "#plots figure", ".points path",
               "h3"].map(drawn) + " " + document.title;""",
    )
    assert 'data-seen="15,9,270,3 Ablation of' in shown
    assert "&lt;script&gt;" in shown


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([(left, right, 3) for left, right, _ in pairs(5)], "gold labels are constant"),
        ([("Zorb the first", f"Blick {n}", n) for n in range(5)], "predicted scores are constant"),
    ],
)
def test_constant_scores_are_undefined_with_the_reason(command, vectors, tmp_path, rows, reason):
    arguments = ("ablate", write_pairs(tmp_path / "pairs.tsv", rows), "--model", vectors)
    shown = command(*arguments, "--report", tmp_path / "page.html").out
    for output in (shown, (tmp_path / "page.html").read_text(), command(*arguments, "--json").out):
        assert reason in output
        assert not re.search(r"(?i)\bnan\b", output)


def test_a_model_that_is_not_word_vectors_is_refused(command, tmp_path):
    assert (
        "likewise train" in command("ablate", write_pairs(tmp_path / "a.tsv", pairs(5))).refusal()
    )


def test_compare_shows_each_sentence_after_each_step(command, vectors):
    texts = ("A person is on a baseball team.", "The dogs chased it.")
    shown = command("compare", *texts, "--model", vectors, "--recipe", "run2-nostop").out
    assert re.search(r"content words +person is baseball team\n +dogs chased\n", shown)
    assert re.search(r"drop stop words +person baseball team\n +dog chase\n", shown)
