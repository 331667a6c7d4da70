"""likewise evaluate: agreement with gold labels."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli.coverage import report_coverage
from likewise.cli.gold_options import ScaleOption, SeedOption, check_report
from likewise.cli.lookup_options import (
    AnswerOption,
    GroupOption,
    LookUpColumnsOption,
    is_lookup,
    read_lookups,
)
from likewise.cli.options import (
    CarefulOption,
    JsonOption,
    ModelOption,
    RecipeOption,
    ThreadsOption,
    open_model,
)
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
from likewise.cli.task_options import with_report
from likewise.cli.text_options import CleanOption
from likewise.errors import InputError, warn

if TYPE_CHECKING:
    from likewise.evaluation.agreement_views import Evaluated
    from likewise.evaluation.gold import Scale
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
    text_columns: LookUpColumnsOption = None,
    answer_column: AnswerOption = None,
    group_column: GroupOption = None,
    scale: ScaleOption = None,
    seed: SeedOption = 0,
    clean: CleanOption = False,
    model: ModelOption = None,
    careful: CarefulOption = False,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Measure how well the scores agree with gold grades or yes/no labels."""
    import likewise
    from likewise.evaluation import agreement_views as views

    gold_files = _one_each(gold, "--gold", files)
    prediction_files = _one_each(predictions, "--predictions", files)
    if predictions and (model or recipe or careful or clean):
        raise InputError("--predictions stands in for a model. Leave out --model and its options.")
    if report:
        check_report(report, [*files, *(gold or []), *(predictions or [])])
    options = ReadOptions(sheet, encoding, separator, header)
    scorer = None if predictions else open_model(model, recipe, threads, careful)
    preparer, of_pairs = (
        Preparer(clean, bool(scorer and scorer.scorer.english_only)),
        (columns, gold, gold_column, predictions, scale, report),
    )
    if is_lookup(answer_column, group_column, text_columns, *of_pairs):
        given = (
            read_lookups(x, options, text_columns, answer_column, group_column, preparer)
            for x in files
        )
        found = [likewise.evaluate(texts, **labels, model=scorer) for texts, labels in given]
        print(_lookups(files, found, as_json))
        return
    evaluated = []
    for file, gold_file, prediction_file in zip(files, gold_files, prediction_files, strict=True):
        pairs = open_pairs(file, options, columns, gold_file, gold_column)
        if scorer:
            lefts, rights = preparer.prepare_pairs(pairs.lefts, pairs.rights, pairs.name)
            pairs = replace(pairs, lefts=lefts, rights=rights)
        evaluated.append(_measure(pairs, scorer, prediction_file, scale, seed))
    if scorer:
        report_coverage(scorer)
    with with_report(report, lambda run: views.page(run, evaluated, scorer)):
        print(_json(evaluated) if as_json else views.summaries(evaluated))


def _lookups(files: list[str], found: list[Any], as_json: bool) -> str:
    from likewise.evaluation.agreement_views import retrieval_lines

    named = list(zip(files, found, strict=True))
    if not as_json:
        return "\n\n".join("\n".join([name, *retrieval_lines(each)]) for name, each in named)
    results = [{"file": name} | each.to_dict() for name, each in named]
    return json.dumps(results[0] if len(results) == 1 else {"files": results}, indent=2)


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
    from likewise.evaluation.agreement_views import Evaluated
    from likewise.evaluation.gold import as_gold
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


def _json(evaluated: "list[Evaluated]") -> str:
    from likewise.evaluation.agreement_views import means

    files = [{"file": file.name} | file.result.to_dict() for file in evaluated]
    whole = files[0] if len(files) == 1 else {"files": files, "mean": means(evaluated)}
    return json.dumps(whole, indent=2)
