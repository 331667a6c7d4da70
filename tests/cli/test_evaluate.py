import json

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import stats

LEFTS = ["A man sings.", "The cat sleeps.", "Turn the light on.", "It rains.", "<b>Pay</b> now."]
RIGHTS = ["A man is singing.", "Tax is due.", "Turn the light off.", "Rain falls.", "Pay now."]
GOLD = [5, 0, 2.5, 4.2, 0.4]


@pytest.fixture
def write(tmp_path):
    def write_columns(name, *columns):
        path = tmp_path / name
        rows = ("\t".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))
        path.write_text("".join(rows), "utf-8")
        return path

    return write_columns


@pytest.fixture
def pairs(write):
    return write("pairs.tsv", ["text1", *LEFTS], ["text2", *RIGHTS], ["gold", *GOLD])


def test_a_separate_gold_file_gives_scipys_figures(command, model, write):
    outcome = command(
        "evaluate", write("in.txt", LEFTS, RIGHTS), "--gold", write("gs.txt", GOLD), "--json"
    )
    result, scores = json.loads(outcome.out), model.score(LEFTS, RIGHTS)
    assert result["pairs"] == 5
    assert result["pearson"] == pytest.approx(stats.pearsonr(scores, GOLD).statistic, abs=1e-6)
    assert result["spearman"] == pytest.approx(stats.spearmanr(scores, GOLD).statistic)
    assert result["signature"].startswith(model.signature)


def test_predictions_stand_in_for_the_model(command, pairs, write):
    scores = [4, 1, 2, 3, 5]
    outcome = command("evaluate", pairs, "--predictions", write("theirs.txt", scores))
    assert f"{stats.pearsonr(scores, GOLD).statistic:.4f}" in outcome.out
    assert "predictions:theirs.txt" in outcome.out
    assert outcome.out.index(LEFTS[4]) < outcome.out.index(LEFTS[3]) < outcome.out.index(LEFTS[2])


def test_predictions_on_another_scale_get_a_warning(command, pairs, write):
    cosines = write("cosines.txt", [0.9, 0.1, 0.6, 0.8, 0.7])
    assert "from 0.1 to 0.9" in command("evaluate", pairs, "--predictions", cosines).err


def test_several_files_get_their_own_figures_and_a_weighted_mean(command, pairs, write):
    second = write("second.txt", ["", 1, 2, 3, ""], LEFTS, RIGHTS)
    predictions = ["--predictions", write("a.txt", GOLD)]
    predictions += ["--predictions", write("b.txt", [5, 4, 3, 2, 1])]
    result = json.loads(command("evaluate", pairs, second, *predictions, "--json").out)
    assert [(file["pairs"], file["unscored"]) for file in result["files"]] == [(5, 0), (3, 2)]
    assert result["mean"]["pearson"] == pytest.approx((5 - 3) / 8)
    assert "Pearson 0.2500" in command("evaluate", pairs, second, *predictions).out


def test_yes_and_no_give_auc_and_a_threshold(command, write):
    labels = ["label", "yes", "no", "no", "yes", "yes"]
    pairs = write("labelled.tsv", ["text1", *LEFTS], ["text2", *RIGHTS], labels)
    outcome = command("evaluate", pairs, "--predictions", write("p.txt", [5, 1, 3, 2, 4]))
    assert "AUC         0.8333" in outcome.out
    assert "1.5  (the best F1: precision 0.750, recall 1.000)" in outcome.out


def test_constant_predictions_are_undefined_with_the_reason(command, pairs, write):
    arguments = ("evaluate", pairs, "--predictions", write("flat.txt", [3] * 5))
    assert "undefined: the predicted scores are constant" in command(*arguments).out
    assert json.loads(command(*arguments, "--json").out)["pearson"] is None


def test_blank_texts_are_counted(command, write):
    pairs = write("blank.tsv", ["text1", *LEFTS], ["text2", " ", *RIGHTS[1:]], ["gold", *GOLD])
    assert "1 pair" in command("evaluate", pairs).err


@pytest.mark.parametrize("option", ["--gold", "--predictions"])
def test_a_file_of_another_length_is_refused_with_both_counts(command, pairs, write, option):
    refusal = command("evaluate", pairs, option, write("short.txt", GOLD[:4])).refusal()
    assert "4 " in refusal
    assert "5 pairs" in refusal


def test_options_that_cannot_be_meant_are_refused(command, pairs, write):
    gold = write("gs.txt", GOLD)
    assert "once for each" in command("evaluate", pairs, pairs, "--gold", gold).refusal()
    assert "--model" in command("evaluate", pairs, "--predictions", gold, "--model", "m").refusal()
    assert "overwrite" in command("evaluate", pairs, "--report", pairs).refusal()


def test_the_report_plots_every_pair_and_explains_the_worst(command, pairs, browser, tmp_path):
    assert command("evaluate", pairs, "--report", tmp_path / "page.html").status == 0
    page = BeautifulSoup(browser(tmp_path / "page.html"), "html.parser")
    across = [float(point["cx"]) for point in page.select(".points circle")]
    assert stats.pearsonr(np.sort(across), np.sort(GOLD)).statistic == pytest.approx(1)
    assert all(page.select(link["href"]) for link in page.select("a.worst"))
    assert LEFTS[4] in page.select_one("#row-1-5").text
    assert page.select("#row-1-3 mark")
    assert not page.select(".text b, [src], link")
