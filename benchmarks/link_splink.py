"""Splink on two of the tables, set up as its quickstart and its comparison library advise."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on


def _exact(column: str):
    return cl.ExactMatch(column).configure(term_frequency_adjustments=True)


# For each table: comparisons, blocks to predict in, a rule that is surely a match, blocks for EM.
SETTINGS = {
    "febrl": (
        [
            cl.NameComparison("given_name"),
            cl.NameComparison("surname"),
            cl.DateOfBirthComparison(
                "date_of_birth", input_is_string=True, datetime_format="%Y%m%d"
            ),
            cl.JaroWinklerAtThresholds("address_1"),
            cl.JaroWinklerAtThresholds("address_2"),
            cl.JaroWinklerAtThresholds("suburb"),
            cl.DamerauLevenshteinAtThresholds("postcode", [1]),
            _exact("street_number"),
            _exact("state"),
        ],
        ["given_name", "surname", "date_of_birth", "postcode", "address_1"],
        ["given_name", "surname"],
        ["date_of_birth", "postcode"],
    ),
    "childcare": (
        [
            cl.JaroWinklerAtThresholds("name"),
            cl.JaroWinklerAtThresholds("address"),
            _exact("zip"),
            cl.DamerauLevenshteinAtThresholds("phone", [1]),
        ],
        ["name", "address", "zip", "phone"],
        ["address", "phone"],
        ["phone", "address"],
    ),
}


def splink_entities(name: str, table: pa.Table, threshold: float) -> np.ndarray:
    """Splink asks for cleaned values, with nulls for blanks."""
    comparisons, blocks, sure, training = SETTINGS[name]
    columns = {"unique_id": np.arange(len(table))}
    for column in table.column_names:
        plain = pc.replace_substring_regex(pc.utf8_lower(table[column]), r"\W+", " ")
        plain = pc.utf8_trim_whitespace(plain)
        columns[column] = pc.if_else(pc.equal(plain, ""), None, plain)
    settings = SettingsCreator(
        link_type="dedupe_only",
        comparisons=comparisons,
        blocking_rules_to_generate_predictions=[block_on(column) for column in blocks],
    )
    linker = Linker(DuckDBAPI().register(pa.table(columns)), settings, log_level="ERROR")
    linker.training.estimate_probability_two_random_records_match([block_on(*sure)], recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=0)
    for column in training:
        linker.training.estimate_parameters_using_expectation_maximisation(block_on(column))
    pairs = linker.inference.predict(threshold_match_weight=-10)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, threshold)
    found = clusters.as_duckdbpyrelation().order("unique_id").select("cluster_id").fetchnumpy()
    return found["cluster_id"]
