"""likewise evaluate: agreement with gold labels."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from likewise.cli.coverage import report_coverage
from likewise.cli.gold_options import ScaleOption, SeedOption, check_report
from likewise.cli.options import JsonOption, ModelOption, RecipeOption, ThreadsOption, open_model
from likewise.cli.table_options import (
    ColumnsOption,
    EncodingOption,
    GoldColumnOption,
    HeaderOption,
    ReadOptions,
    SeparatorOption,
    SheetOption,
    open_pairs,
    report_blank,
)
from likewise.errors import InputError, warn

if TYPE_CHECKING:
    from likewise.evaluation.gold import Scale
    from likewise.reports.agreement import Evaluated
    from likewise.scoring.model import Model
    from likewise.tables.pairs import Pairs


def evaluate(
    files: Annotated[
        list[str], typer.Argument(metavar="PAIRS...", help="Pairs with grades or yes/no labels.")
    ],
    gold: Annotated[
        list[str] | None,
        typer.Option(
            "--gold", metavar="FILE", help="Gold labels, one a line. Once for each file of pairs."
        ),
    ] = None,
    predictions: Annotated[
        list[str] | None,
        typer.Option(
            "--predictions",
            metavar="FILE",
            help="Measure these scores, not a model's. Once for each file of pairs.",
        ),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(
            "--report", metavar="HTML", help="Write a page with a plot and the worst pairs."
        ),
    ] = None,
    as_json: JsonOption = False,
    columns: ColumnsOption = None,
    gold_column: GoldColumnOption = None,
    scale: ScaleOption = None,
    seed: SeedOption = 0,
    model: ModelOption = None,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Measure how well the scores agree with gold grades or yes/no labels."""
    from likewise.reports.agreement import page
    from likewise.tables.whole_file import whole_file

    gold_files = _one_each(gold, "--gold", files)
    prediction_files = _one_each(predictions, "--predictions", files)
    if predictions and (model or recipe):
        raise InputError("--predictions stands in for a model. Leave out --model and --recipe.")
    if report:
        check_report(report, [*files, *(gold or []), *(predictions or [])])
    options = ReadOptions(sheet, encoding, separator, header)
    tables = [
        open_pairs(file, options, columns, gold_file, gold_column)
        for file, gold_file in zip(files, gold_files, strict=True)
    ]
    scorer = None if predictions else open_model(model, recipe, threads)
    evaluated = [
        _measure(pairs, scorer, prediction_file, scale, seed)
        for pairs, prediction_file in zip(tables, prediction_files, strict=True)
    ]
    if scorer:
        report_coverage(scorer)
    if report:
        with whole_file(report) as draft:
            draft.write_text(page(evaluated, scorer), "utf-8")
    print(_json(evaluated) if as_json else _text(evaluated))


def _one_each(given: list[str] | None, option: str, files: list[str]) -> list[Any]:
    if given and len(given) != len(files):
        raise InputError(
            f"the files of pairs number {len(files)}, but those of {option} {len(given)}. Give "
            f"{option} once for each, in the same order."
        )
    return given or [None] * len(files)


def _measure(
    pairs: "Pairs", model: "Model | None", predictions: str, scale: "Scale | None", seed: int
) -> "Evaluated":
    from likewise.evaluation.agreement import agreement, predictions_signature
    from likewise.evaluation.gold import as_gold
    from likewise.reports.agreement import Evaluated
    from likewise.scoring.model import judge
    from likewise.tables.pairs import read_predictions

    gold = as_gold(pairs.gold, scale)
    if model is None:
        scores = read_predictions(predictions, pairs)
        signature = predictions_signature(Path(predictions).name)
        least, most = scores[gold.rows].min(), scores[gold.rows].max()
        if gold.scale and least < most and not (least >= 0 and 1 < most <= 5):
            warn(
                f"the predictions run from {least:g} to {most:g}. The correlations hold on any "
                "scale, but the mean error and the worst pairs take it to be 0 to 5."
            )
    else:
        verdicts = judge(model, pairs.lefts, pairs.rights)
        scores, signature = verdicts.scores.astype(float), model.signature
        report_blank(int(verdicts.blank[gold.rows].sum()))
    lefts, rights = pairs.lefts.to_pylist(), pairs.rights.to_pylist()
    result = agreement(lefts, rights, gold, scores, signature, seed)
    return Evaluated(pairs.name, result, gold, scores)


def _means(evaluated: "list[Evaluated]") -> dict[str, Any]:
    """Each correlation's mean over the files, weighted by their pairs, as SemEval does."""
    results = [file.result for file in evaluated]
    pairs = sum(result.pairs for result in results)
    undefined = next(
        (f"in {x.name}, {x.result.undefined}" for x in evaluated if x.result.undefined), None
    )
    means = {
        name: None if undefined else sum(getattr(x, name) * x.pairs for x in results) / pairs
        for name in ("pearson", "spearman")
    }
    return {"pairs": pairs, **means, "undefined": undefined}


def _json(evaluated: "list[Evaluated]") -> str:
    files = [{"file": file.name} | file.result.to_dict() for file in evaluated]
    whole = files[0] if len(files) == 1 else {"files": files, "mean": _means(evaluated)}
    return json.dumps(whole, indent=2)


def _text(evaluated: "list[Evaluated]") -> str:
    from likewise.reports.agreement import summary

    parts = [summary(file.name, file.result) for file in evaluated]
    if len(evaluated) > 1:
        means = _means(evaluated)
        figures = (
            "undefined: {undefined}"
            if means["undefined"]
            else "Pearson {pearson:.4f}, Spearman {spearman:.4f}"
        )
        parts.append(f"Mean of the files, weighted by their pairs: {figures.format(**means)}")
    return "\n\n".join(parts)
