"""themes, label and sample, beside MiniLM. --quick times nothing; --tune fits label's constants."""

import sys
from functools import partial

import numpy as np
from scipy.optimize import minimize
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import normalized_mutual_info_score as nmi

import likewise
from benchmarks import data, rivals, work_sets
from benchmarks.timing import machine, medians, print_table
from likewise.jobs.label import confidence
from likewise.jobs.label.categories import embed_examples
from likewise.jobs.label.classifier import Classifier


def themes(minilm) -> None:
    sets, rows = (
        {
            "themes_stackoverflow": work_sets.columns("themes_stackoverflow"),
            "FAQ queries": data.faq()[2:],
        },
        [],
    )
    for name, (texts, classes) in sets.items():
        count, free = len(set(classes)), likewise.themes(texts)
        theirs = KMeans(count, n_init=3, random_state=0).fit_predict(minilm(texts))
        found = likewise.themes(texts, count).theme, free.theme, theirs
        rows.append(
            [name, *(nmi(classes, each) for each in found), f"{len(free.names)} of {count}"]
        )
    print_table(["NMI", "True count", "No count", "k-means on MiniLM", "Count chosen"], rows)


def calibration_error(chances: np.ndarray, is_right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten bins."""
    return float(
        np.abs(np.bincount((chances * 10).astype(int), chances - is_right)).sum() / len(chances)
    )


def label(minilm) -> None:
    faq, rows = data.faq(), []
    names, truth = sorted(set(faq.query_intents)), np.array(faq.query_intents)
    for name, examples, labels in (
        ("Names alone", [name.replace("_", " ") for name in names], names),
        ("10 examples each", faq.candidates, faq.candidate_intents),
    ):
        found = likewise.label(faq.queries, examples, labels)
        theirs = LogisticRegression(C=100, max_iter=500).fit(minilm(examples), labels)
        is_right = found.labels == truth
        error, other = (
            calibration_error(found.confidence, is_right),
            theirs.score(minilm(faq.queries), truth),
        )
        rows.append([name, float(is_right.mean()), error, found.accuracy, other])
    print_table(
        ["FAQ task", "Accuracy", "Calibration error", "Cross-validated", "Regression on MiniLM"],
        rows,
    )


def new_themes() -> None:
    """Last month's themes label this month's rows, which have two more topics."""
    rng, rows = np.random.default_rng(0), []
    sets = {
        "BANKING77": data.intents(),
        "CLINC150": data.intents("train/intents/clinc150.tsv.gz"),
        "Stack Overflow": work_sets.columns("themes_stackoverflow"),
    }
    for name, columns in sets.items():
        texts, topics = map(np.array, columns)
        shares = []
        for _ in range(5):
            chosen = rng.choice(np.unique(topics), 12, replace=False)
            members = [rng.permutation(texts[topics == topic]).tolist() for topic in chosen]
            last = likewise.themes([text for own in members[2:] for text in own[30:70]])
            asked = [text for own in members for text in own[:30]]
            is_left = np.not_equal(likewise.label(asked, last, new_themes=True).new_theme, None)
            shares.append([is_left[:60].mean(), is_left[60:].mean()])
        rows.append([name, *np.mean(shares, axis=0).tolist()])
    print_table(["Rows in new themes", "Of the new topics", "Of the old"], rows)


def sample() -> None:
    texts, intents = data.intents()
    rng, rows = np.random.default_rng(0), []
    for count in (50, 100, 200):
        chance = np.mean([len(set(rng.choice(intents, count, False))) for _ in range(50)])
        rows.append(
            [
                count,
                len({intents[row] for row in likewise.sample(texts, count).indices}),
                float(chance),
            ]
        )
    print_table(["Rows", "Intents met, of 77", "By a random sample"], rows)


def scale() -> None:
    texts = data.many_texts(1_000_000)
    own, other = medians(
        {job.__name__: partial(job, texts) for job in (likewise.themes, likewise.dedupe)}, 1, False
    ).values()
    print_table(
        ["A million rows: `themes`, s", "`dedupe`, s", "Ratio"],
        [[own, other, own / other]],
        machine(),
    )


def tune() -> None:
    """By log loss on three sets of intents. A tenth of the texts fit no category."""
    model, rng, trials = likewise.load(), np.random.default_rng(0), []
    for name in (
        "train/intents/clinc150.tsv.gz",
        "train/intents/hwu64.tsv.gz",
        "dev/banking77.tsv",
    ):
        texts, intents = map(np.array, data.intents(name))
        for count, each in ((x, y) for x in (4, 12, 60) for y in (0, 1, 3, 10, 30)):
            chosen, order = (
                rng.choice([x for x in np.unique(intents) if len(x) > 2], count, False),
                rng.permutation(len(texts)),
            )
            members = [order[intents[order] == intent] for intent in chosen]
            given = np.concatenate([rows[:each] for rows in members])
            asked = np.concatenate(
                [
                    *(rows[-400 // count :] for rows in members),
                    order[~np.isin(intents[order], chosen)][:40],
                ]
            )
            names = [name.replace("_", " ") for name in chosen]
            known = embed_examples(model, [*names, *texts[given]], [*chosen, *intents[given]])
            evidence = Classifier(model, known).evidence(model.embed(texts[asked]))
            trials.append(
                (known, evidence, chosen[evidence.outputs.argmax(axis=1)] == intents[asked])
            )

    def loss(values) -> float:
        total = 0.0
        for known, evidence, is_right in trials:
            chances = confidence.usual_calibration(known, confidence.Constants(*values)).chances(
                evidence
            )
            total -= np.log(np.where(is_right, chances, 1 - chances).astype(float) + 1e-4).mean()
        return total

    print(
        confidence.Constants(
            *minimize(loss, confidence.Constants()[:2], method="Nelder-Mead").x.round(3).tolist()
        )
    )


if __name__ == "__main__":
    if "--tune" in sys.argv:
        sys.exit(tune())
    themes(minilm := rivals.minilm())
    label(minilm)
    new_themes()
    sample()
    if "--quick" not in sys.argv:
        scale()
