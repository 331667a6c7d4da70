"""likewise ablate: the paper's runs, side by side."""

import json
from pathlib import Path
from typing import Annotated

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli import invocation
from likewise.cli.gold_options import ScaleOption, SeedOption, check_report
from likewise.cli.options import JsonOption, ThreadsOption, open_model
from likewise.cli.table_options import (
    ColumnsOption,
    EncodingOption,
    GoldColumnOption,
    GoldOption,
    HeaderOption,
    ReadOptions,
    SeparatorOption,
    SheetOption,
    open_pairs,
)
from likewise.cli.text_options import CleanOption
from likewise.errors import warn
from likewise.progress import progress


def ablate(
    path: Annotated[str, typer.Argument(metavar="PAIRS", help="Pairs of texts, with gold labels.")],
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="MODEL",
            help="Word vectors: a folder from likewise train, or a word2vec, GloVe or .vec file.",
        ),
    ] = None,
    gold: GoldOption = None,
    clean: CleanOption = False,
    as_json: JsonOption = False,
    report: Annotated[
        Path | None, typer.Option(metavar="HTML", help="Also write a self-contained page.")
    ] = None,
    seed: SeedOption = 0,
    scale: ScaleOption = None,
    columns: ColumnsOption = None,
    gold_column: GoldColumnOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Measure the paper's eight runs and sif side by side, and test what each step adds."""
    from likewise.evaluation import ablation
    from likewise.evaluation import ablation_views as views
    from likewise.evaluation.gold import as_gold
    from likewise.text.columns import as_list
    from likewise.text.whole_file import whole_file

    if report:
        check_report(report, [str(name) for name in (path, gold, model) if name])
    options = ReadOptions(sheet, encoding, separator, header)
    pairs = open_pairs(path, options, columns, gold, gold_column)
    compared = Preparer(clean, False).prepare_pairs(pairs.lefts, pairs.rights, pairs.name)
    lefts, rights = map(as_list, compared)
    labels = as_gold(pairs.gold, scale)
    vectors = ablation.word_vectors(open_model(model, None, threads))
    with progress("Scoring", total=len(labels.rows)) as show:
        study = ablation.ablate(vectors, lefts, rights, labels, seed, show)
    totals = [run.model.totals for run in study.runs.values()]
    max(totals, key=lambda each: each.tally.unknown_share).warn_of_unknown()
    if blank := [f"{run.blank:,} in {name}" for name, run in study.runs.items() if run.blank]:
        warn(f"pairs with a text that has no known word score 0: {', '.join(blank)}.")
    if report:
        with whole_file(report) as draft:
            draft.write_text(views.page(invocation.current, Path(pairs.name).name, study), "utf-8")
    if as_json:
        print(json.dumps(study.to_dict(pairs.name), indent=2))
    else:
        print(views.summary(pairs.name, study))
