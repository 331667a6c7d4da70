"""Stored folders keep their scores. The pins are what the first release gave."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

import likewise
from likewise.scoring.aligning.stored.constants import FORMAT_1
from likewise.vectors.folder import read_folder, write_folder

FIXTURES = Path(__file__).parents[2] / "fixtures"
PINNING = runpy.run_path(str(Path(__file__).with_name("pinned_pairs.py")))
# The pinned pairs that the first release misread, by the rule that corrects them.
CORRECTED = {
    "aligning": {"the digits in a code are no amount": [1450, 2138, 2811]},
    "likewise-1": {"the digits in a code are no amount": [1950, 2465]},
}


@pytest.fixture(scope="module")
def likewise_1():
    return Path(__file__).parents[3] / "models" / "likewise-1"


@pytest.fixture(scope="module")
def pairs():
    return PINNING["pinned_pairs"]()


def pins(name, pairs):
    """Which pairs must not move, and all pairs' scores and conflicts."""
    stored = np.load(FIXTURES / "format-1" / f"{name}-pins.npz")
    assert stored["checksum"] == PINNING["checksum"](pairs)
    held = np.ones(len(pairs), bool)
    held[[row for rows in CORRECTED.get(name, {}).values() for row in rows]] = False
    return held, stored["scores"].astype(int), stored["conflicts"]


def changed(folder, path, **settings):
    saved = read_folder(folder)
    write_folder(path, saved.settings | {"format_version": 2} | settings, saved.arrays)
    return path


@pytest.mark.parametrize("name", ["aligning", "likewise-1"])
def test_a_format_1_folder_gives_the_pinned_scores_and_conflicts(name, likewise_1, pairs):
    folder = likewise_1 if name == "likewise-1" else FIXTURES / "format-1" / name
    held, scores, conflicts = pins(name, pairs)
    found, kinds = PINNING["verdicts"](likewise.load(folder), pairs)
    moved = (np.abs(found - scores) > 2) | (kinds != conflicts)
    assert np.flatnonzero(moved & held).tolist() == []
    assert np.flatnonzero(~moved & ~held).tolist() == []


def test_the_constants_of_format_1_are_frozen():
    stored = json.loads((FIXTURES / "format-2" / "aligning" / "likewise.json").read_text())
    assert stored["constants"].items() <= FORMAT_1.items()


def test_a_folder_s_own_constants_decide_its_scores(likewise_1, pairs, tmp_path):
    held, scores, _ = pins("likewise-1", pairs)
    folder = changed(likewise_1, tmp_path / "model")
    settings = json.loads((folder / "likewise.json").read_text())
    for constants in ({"form_cover": 0.9}, {"linked": 0.5}, {"scope": 6}, {"squeeze": 0.44}):
        (folder / "likewise.json").write_text(json.dumps(settings | {"constants": constants}))
        found = likewise.load(folder).score(*zip(*pairs, strict=True))
        assert (np.abs(1e4 * found - scores)[held] > 3).any(), constants


def test_a_format_1_folder_is_saved_with_its_constants_and_its_scores(pairs, tmp_path):
    model = likewise.load(FIXTURES / "format-1" / "aligning")
    model.save(tmp_path / "saved")
    settings = json.loads((tmp_path / "saved" / "likewise.json").read_text())
    assert (settings["format_version"], settings["constants"]) == (3, FORMAT_1)
    texts = list(zip(*pairs, strict=True))
    assert np.array_equal(likewise.load(tmp_path / "saved").score(*texts), model.score(*texts))


def test_a_head_is_read_by_the_names_of_its_features(pairs, tmp_path):
    saved, texts = read_folder(FIXTURES / "format-2" / "aligning"), list(zip(*pairs, strict=True))
    layer, scale = saved.arrays["head_layer"].copy(), saved.arrays["head_scale"].copy()
    layer[:-1], scale[64:-1] = layer[-2::-1].copy(), scale[-2:63:-1].copy()
    settings = saved.settings | {"features": saved.settings["features"][::-1]}
    write_folder(
        tmp_path / "m", settings, saved.arrays | {"head_layer": layer, "head_scale": scale}
    )
    expected = likewise.load(saved.path).score(*texts)
    assert np.array_equal(likewise.load(tmp_path / "m").score(*texts), expected)


@pytest.mark.parametrize("version", [2, 3])
def test_a_later_folder_scores_as_it_did_when_it_was_saved(version):
    folder = FIXTURES / f"format-{version}" / "aligning"
    model = likewise.load(folder)
    for left, right, score in read_folder(folder).settings["scores when saved"]:
        assert model.score(left, right) == pytest.approx(score, abs=1e-3)


@pytest.mark.parametrize(
    "settings",
    [
        {"constants": {"block_words": 65}},
        {"constants": {"reach": 2.5}},
        {"constants": {"far": -1.0}},
        {"constants": {"gravity": 9.8}},
        {"constants": [1]},
        {"features": ["mood"]},
        {"prefixes": [["counter-counter", ""]]},
    ],
)
def test_settings_that_a_kernel_could_not_use_are_refused(tmp_path, settings):
    folder = changed(FIXTURES / "format-1" / "aligning", tmp_path / "model", **settings)
    with pytest.raises(likewise.InputError, match="is damaged"):
        likewise.load(folder)
