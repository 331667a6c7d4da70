"""What each default threshold of dedupe, leaks and match does on dev data, and which to choose."""

import numpy as np

import likewise
from benchmarks import data
from benchmarks.timing import print_table
from likewise.collection import thresholds

# Of the merged pairs, the share that people graded 4 or more: the same but for unimportant details.
DEDUPE_PRECISION = 0.97
PAWS_MERGED = 0.05  # The most of the pairs that share their words but not their meaning.
HELD_OUT_SHARES = 4  # A quarter of the intents at a time have no answer in the FAQ.


def marked(value: float, default: float) -> str:
    return f"**{value:g}**" if value == default else f"{value:g}".replace("inf", "none")


def pair_thresholds(model: likewise.Model) -> None:
    dev, paws = data.dev(), data.paws()
    gold, is_trap = np.array(dev.gold), np.array(paws.gold) == 0

    def side_by_side(pairs: data.Pairs):
        texts = [text for pair in zip(pairs.lefts, pairs.rights, strict=True) for text in pair]
        return likewise.dedupe(texts, group_by=np.arange(len(texts)) // 2, model=model)

    found, traps = side_by_side(dev), side_by_side(paws)

    def figures(score: float) -> list:
        chosen, trapped = (~each.at(score).kept[1::2] for each in (found, traps))
        precision = float(np.mean(gold[chosen] >= 4)) if chosen.any() else None
        recall = float(chosen[gold >= 4.5].mean())
        return [int(chosen.sum()), precision, recall, float(trapped[is_trap].mean())]

    header = [
        "Merged",
        "Of those, gold 4 or more",
        "Of gold 4.5 or more, merged",
        "PAWS non-paraphrases merged",
    ]
    steps = [step / 10 for step in range(39, 49)]
    rows = {step: figures(step) for step in steps}
    print_table(
        ["Minimum score", *header],
        [[marked(step, thresholds.DEDUPE), *row] for step, row in rows.items()],
        f"dedupe on {len(gold):,} dev pairs:",
    )
    safe = (
        x for x, row in rows.items() if (row[1] or 1) >= DEDUPE_PRECISION and row[3] <= PAWS_MERGED
    )
    print(
        f"The lowest with a precision of {DEDUPE_PRECISION:.0%} that merges at most "
        f"{PAWS_MERGED:.0%} of PAWS is {min(safe, default=None)}.\n"
    )

    closeness = np.array(
        [
            likewise.leaks([a], [b], overlap=False, model=model).closest.closeness[0]
            for a, b in zip(dev.lefts, dev.rights, strict=True)
        ]
    )
    print_table(
        ["Minimum score", "Flagged", "Of those, gold 4 or more", "Of gold 4.5 or more, flagged"],
        [
            [
                marked(step, thresholds.LEAKS),
                int(flagged.sum()),
                float(np.mean(gold[flagged] >= 4)),
                float(flagged[gold >= 4.5].mean()),
            ]
            for step in steps
            if (flagged := closeness >= step).any()
        ],
        "leaks on the same pairs:",
    )


def match_threshold(model: likewise.Model) -> None:
    """A query whose intent was taken out of the FAQ should get no match."""
    faq = data.faq()
    asked, offered = np.array(faq.query_intents), np.array(faq.candidate_intents)
    intents, parts = sorted(set(faq.query_intents)), []
    firsts = np.unique(offered, return_index=True)[1]
    # Many an FAQ has one question for each answer, so that case counts as much as the task's ten.
    for rows in (np.arange(len(offered)), firsts):
        for share in range(HELD_OUT_SHARES):
            kept = rows[~np.isin(offered[rows], intents[share::HELD_OUT_SHARES])]
            found = likewise.match(faq.queries, [faq.candidates[row] for row in kept], model=model)
            parts.append((found, offered[kept]))
    has_answer = np.concatenate([np.isin(asked, answers) for _, answers in parts])

    def outcome(step: float) -> tuple[np.ndarray, np.ndarray]:
        """Which queries have a match, and which have the right one."""
        rows = [(found.at(step).indices[:, 0], answers) for found, answers in parts]
        matched = np.concatenate([chosen >= 0 for chosen, _ in rows])
        return matched, matched & np.concatenate([x[chosen] == asked for chosen, x in rows])

    def figures(step: float) -> list[float]:
        matched, is_right = outcome(step)
        precision, recall = is_right[matched].mean(), is_right.sum() / has_answer.sum()
        f1 = 2 * precision * recall / (precision + recall)
        return [
            float(x)
            for x in (
                is_right.sum() / outcome(0)[1].sum(),
                1 - matched[~has_answer].mean(),
                precision,
                f1,
            )
        ]

    rows = {step / 4: figures(step / 4) for step in range(4, 15)}
    print_table(
        ["Minimum score", "Right answers kept", "Unanswerable left unmatched", "Precision", "F1"],
        [[marked(step, thresholds.MATCH), *row] for step, row in rows.items()],
        "match on the FAQ task, with a quarter of the intents left without an answer:",
    )
    print(f"F1 is highest at {max(rows, key=lambda step: rows[step][-1]):g}.")


if __name__ == "__main__":
    pair_thresholds(likewise.load())
    match_threshold(likewise.load())
