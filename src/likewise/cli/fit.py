"""likewise fit: a model and a threshold for the user's own labels."""

import json
from pathlib import Path
from typing import Annotated

import typer

from likewise.cli.gold_options import ScaleOption, SeedOption
from likewise.cli.options import JsonOption, ModelOption, RecipeOption, ThreadsOption, open_model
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
    """Adapt a model's scale and threshold to your own labelled pairs."""
    from likewise.reports.fit import summary
    from likewise.training import fitting
    from likewise.vectors.folder import check_destination

    check_destination(output)
    options = ReadOptions(sheet, encoding, separator, header)
    pairs = open_pairs(file, options, columns, gold, gold_column)
    opened, labelled = open_model(model, recipe, threads), (pairs.lefts, pairs.rights, pairs.gold)
    result = fitting.fit(*labelled, model=opened, precision=precision, scale=scale, seed=seed)
    report_blank(result.blank)
    result.model.save(output)
    print(json.dumps(result.to_dict(), indent=2) if as_json else summary(result, output))
