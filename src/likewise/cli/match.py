"""likewise match: the best candidates for each query."""

from typing import Annotated

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli.coverage import report_coverage
from likewise.cli.options import (
    CarefulOption,
    ModelOption,
    RecipeOption,
    ThreadsOption,
    open_model,
    say,
)
from likewise.cli.table_options import (
    EncodingOption,
    HeaderOption,
    OutputOption,
    ReadOptions,
    SeparatorOption,
    SheetOption,
    TextColumnsOption,
    column_option,
)
from likewise.cli.task_options import (
    DecisionsOption,
    ExactOption,
    GroupByOption,
    ReportOption,
    busy,
    check_paths,
    min_score_option,
    top_k_option,
    with_report,
)
from likewise.cli.text_options import CleanOption
from likewise.collection import thresholds


def match(
    queries: Annotated[
        str, typer.Argument(metavar="QUERIES", help="A table of texts to look up, or -.")
    ],
    candidates: Annotated[
        str, typer.Argument(metavar="CANDIDATES", help="A table or an index to find them in.")
    ],
    columns: TextColumnsOption = None,
    candidate_columns: Annotated[
        list[str] | None,
        column_option("--candidate-column", "The candidates' text column, once for each --column."),
    ] = None,
    group_by: GroupByOption = None,
    candidate_group_by: Annotated[
        list[str] | None,
        column_option("--candidate-group-by", "The same, if the candidates name it otherwise."),
    ] = None,
    answer_column: Annotated[
        str | None,
        column_option("--answer-column", "Candidates that are equal in this are one entry."),
    ] = None,
    one_to_one: Annotated[
        bool,
        typer.Option("--one-to-one", help="Join: use no candidate twice. --min-score is then 1."),
    ] = False,
    top_k: Annotated[int, top_k_option("The most matches for each query.")] = 1,
    min_score: Annotated[
        float | None, min_score_option("The lowest score of a match", thresholds.MATCH)
    ] = None,
    sure: Annotated[bool, typer.Option("--sure", help="Leave close calls unmatched.")] = False,
    decisions: DecisionsOption = None,
    exact: ExactOption = False,
    output: OutputOption = None,
    report: ReportOption = None,
    clean: CleanOption = False,
    model: ModelOption = None,
    careful: CarefulOption = False,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    candidate_sheet: Annotated[
        str | None, typer.Option(metavar="SHEET", help="The candidates' sheet.")
    ] = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Find the best candidates for each query, or say that there is none."""
    import likewise
    from likewise.cli import inputs, match_sides
    from likewise.cli.decision_files import read_decisions
    from likewise.collection.fields import as_one
    from likewise.reports.task_columns import match_table, with_close_calls
    from likewise.reports.task_pages import match_page
    from likewise.reports.task_summaries import match_summary
    from likewise.tables.writing import write_table

    for other in (candidates, *(decisions or ())):
        check_paths(queries, other, output, report)
    index = (
        inputs.open_index(candidates, model, recipe, threads, careful)
        if inputs.is_index(candidates)
        else None
    )
    scorer = open_model(model, recipe, threads, careful) if index is None else index.model
    default = thresholds.JOIN if one_to_one else thresholds.MATCH
    min_score = thresholds.choose_min_score(min_score, scorer, default)
    options, preparer = (
        ReadOptions(sheet, encoding, separator, header),
        Preparer(clean, scorer.scorer.english_only),
    )
    keys = [(name, "--group-by") for name in group_by or ()]
    asked = inputs.read_input(queries, options, columns, preparer, output, keys=keys)
    keys = [(name, "--candidate-group-by") for name in candidate_group_by or group_by or ()]
    keys += [(answer_column, "--answer-column")] if answer_column else []
    if index is None:
        options = ReadOptions(candidate_sheet, encoding, separator, header)
        offered = match_sides.of_table(
            candidates, options, candidate_columns, preparer, keys, asked
        )
    else:
        inputs.refuse_columns(candidates, candidate_columns)
        asked = asked._replace(originals=[as_one(asked.originals)], fields=[asked.texts])
        offered = match_sides.of_index(index, candidates, keys)
    answers = offered.keys.pop() if answer_column else None
    first, *more = match_sides.facing(asked, offered)
    cleaned = [(as_one(side.originals), as_one(side.fields)) for side in (asked, offered) if clean]
    decided = read_decisions(decisions, *cleaned)
    with busy("Matching"):
        found = likewise.match(
            *first,
            min(top_k, len(offered.fields[0]) or 1),
            min_score,
            exact=exact,
            one_to_one=one_to_one,
            also=more,
            group_by=match_sides.groups(asked, offered),
            answers=answers,
            sure=sure,
            decisions=decided,
            model=scorer,
        )
        sides = asked.fields, offered.others, offered.fields, as_one(offered.originals)
        table = with_close_calls(match_table(scorer, asked.table, *sides, found), found)
    report_coverage(scorer)
    compared = asked.source.name, scorer, asked.fields, offered.fields
    with with_report(report, lambda run: match_page(run, *compared, found, min_score, decided)):
        write_table(table, output, asked.source)
    say(match_summary(found, min_score))
