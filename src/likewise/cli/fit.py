"""likewise fit: a model and a threshold for the user's own labels."""

import json
from pathlib import Path
from typing import Annotated

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli.gold_options import ScaleOption, SeedOption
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
    GoldOption,
    HeaderOption,
    ReadOptions,
    SeparatorOption,
    SheetOption,
    open_pairs,
    report_blank,
)
from likewise.cli.text_options import CleanOption
from likewise.progress import busy


def fit(
    file: Annotated[
        str, typer.Argument(metavar="PAIRS", help="50 or more pairs with grades or yes/no labels.")
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The model folder to write.")
    ],
    precision: Annotated[
        float | None,
        typer.Option(
            "--precision",
            metavar="SHARE",
            help="Choose the threshold for this precision, such as 0.95. Default: for the best F1.",
        ),
    ] = None,
    as_json: JsonOption = False,
    gold: GoldOption = None,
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
    """Adapt a model's scale and threshold to your own labelled pairs."""
    from likewise.training import fitting
    from likewise.training.fit_summary import summary
    from likewise.vectors.folder import check_destination

    check_destination(output)
    options = ReadOptions(sheet, encoding, separator, header)
    opened = open_model(model, recipe, threads, careful)
    preparer = Preparer(clean, opened.scorer.english_only)
    if is_lookup(answer_column, group_column, text_columns, columns, gold, gold_column, scale):
        texts, labels = read_lookups(
            file, options, text_columns, answer_column, group_column, preparer
        )
    else:
        pairs = open_pairs(file, options, columns, gold, gold_column)
        texts, rights = preparer.prepare_pairs(pairs.lefts, pairs.rights, pairs.name)
        labels = {"rights": rights, "gold": pairs.gold}
    with busy("Fitting"):
        result = fitting.fit(
            texts, **labels, model=opened, precision=precision, scale=scale, seed=seed
        )
    report_blank(result.blank)
    result.model.save(output)
    print(json.dumps(result.to_dict(), indent=2) if as_json else summary(result, output))
