import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import likewise
from likewise.scoring.kinds import BUNDLED
from likewise.vectors.folder import read_folder, write_folder

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "aligning"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "model")


def test_the_bundled_model_is_at_most_40_mb():
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) <= 40_000_000


def test_a_format_1_folder_scores_as_it_did_when_it_was_saved():
    model = likewise.load(FORMAT_1)
    saved = json.loads((FORMAT_1 / "likewise.json").read_text())
    assert (model.name, model.threshold) == (saved["name"], saved["threshold"])
    for left, right, score in saved["scores when saved"]:
        assert model.score(left, right) == pytest.approx(score, abs=1e-3)


def test_a_newer_format_is_refused(folder, command):
    settings = json.loads((folder / "likewise.json").read_text())
    (folder / "likewise.json").write_text(json.dumps(settings | {"format_version": 99}))
    assert "Upgrade likewise" in command("compare", "a", "b", "--model", folder).refusal()


@pytest.mark.parametrize("name", ["likewise.json", "weights.safetensors"])
@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:-9] + b"\xff" * 9]
)
def test_a_damaged_file_is_refused(folder, command, name, damage):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    assert "is damaged" in command("compare", "a", "b", "--model", folder).refusal()


@pytest.mark.parametrize("name", ["rows", "stems", "relatives", "folding_offsets"])
def test_an_index_out_of_range_is_refused_though_the_checksum_holds(tmp_path, name):
    saved = read_folder(FORMAT_1)
    arrays = saved.arrays | {name: np.full_like(saved.arrays[name], 2**30)}
    write_folder(tmp_path / "model", saved.settings, arrays)
    with pytest.raises(likewise.InputError, match="is damaged"):
        likewise.load(tmp_path / "model")


def test_a_missing_model_is_refused(tmp_path, command):
    assert (
        "there is no model at" in command("compare", "a", "b", "--model", tmp_path / "x").refusal()
    )
