import json
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

import likewise
from likewise.vectors.folder import read_folder, write_folder
from likewise.vectors.notices import notice_files

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
KINDS = ["aligning", "word-vectors"]


def restamp(folder, **changes):
    """Give a folder the right checksum for whatever its weights now hold."""
    checksum = f"{zlib.crc32((folder / 'weights.safetensors').read_bytes()):08x}"
    saved = json.loads((folder / "likewise.json").read_text())
    (folder / "likewise.json").write_text(json.dumps(saved | {"checksum": checksum} | changes))


@pytest.mark.parametrize("kind", KINDS)
def test_a_loaded_model_keeps_its_scores_when_its_file_is_overwritten(tmp_path, kind):
    folder = shutil.copytree(FORMAT_1 / kind, tmp_path / "model")
    texts, model = ["a cat", "the dog", "a man"], likewise.load(folder)
    before, weights = model.embed(texts), folder / "weights.safetensors"
    assert before.any()
    for content in bytes(weights.stat().st_size), b"":
        weights.write_bytes(content)
        assert np.array_equal(model.embed(texts), before)


@pytest.mark.parametrize("value", [np.inf, -np.inf, np.nan])
@pytest.mark.parametrize("kind", KINDS)
def test_a_weight_that_is_not_finite_is_refused_in_every_array(tmp_path, kind, value):
    folder = shutil.copytree(FORMAT_1 / kind, tmp_path / "model")
    arrays = load_file(folder / "weights.safetensors")
    names = [name for name, array in arrays.items() if array.dtype.kind == "f"]
    assert names
    for name in names:
        spoiled = arrays | {name: arrays[name].copy()}
        spoiled[name].flat[-1] = value
        save_file(spoiled, folder / "weights.safetensors")
        restamp(folder)
        with pytest.raises(likewise.InputError, match=f'"{name}" holds .* not finite'):
            likewise.load(folder)
        with pytest.raises(likewise.InputError, match="was not saved"):
            write_folder(tmp_path / "other", {}, spoiled)


@pytest.mark.parametrize("change", [{"threshold": np.nan}, {"line": [np.inf, 0]}])
def test_a_setting_that_is_not_finite_is_refused(tmp_path, change):
    restamp(folder := shutil.copytree(FORMAT_1 / "word-vectors", tmp_path / "model"), **change)
    with pytest.raises(likewise.InputError, match="not finite"):
        likewise.load(folder)


@pytest.mark.parametrize(("name", "value"), [("vectors", 1e30), ("counts", 0), ("word_bytes", 255)])
def test_word_vectors_that_could_not_be_scored_are_refused(tmp_path, name, value):
    saved = read_folder(FORMAT_1 / "word-vectors")
    arrays = saved.arrays | {"counts": np.ones(len(saved.arrays["vectors"]), np.int64)}
    write_folder(tmp_path, saved.settings, arrays | {name: np.full_like(arrays[name], value)})
    with pytest.raises(likewise.InputError, match="is damaged"):
        likewise.load(tmp_path)


@pytest.mark.parametrize(("given", "written"), [({}, 1), ({"format_version": 2}, 2)])
def test_a_folder_has_the_version_that_its_settings_give(tmp_path, given, written):
    write_folder(tmp_path, given, {"vectors": np.ones((3, 64), np.int8)}, notice_files())
    saved = read_folder(tmp_path)
    assert saved.settings["format_version"] == written
    assert saved.arrays["vectors"].ctypes.data % 64 == 0
    assert "WordNet 3.0 Copyright 2006" in (tmp_path / "NOTICE.txt").read_text()
    assert "Version 2.0, January 2004" in (tmp_path / "LICENSE-Apache-2.0.txt").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_saving_on_a_full_disk_is_one_line_and_keeps_the_old_model(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "word-vectors", tmp_path / "models" / "model")
    rows = (f"room {n} is free\troom {n} is free\t5\nroom {n}\tan owl\t0\n" for n in range(40))
    (pairs := tmp_path / "pairs.tsv").write_text("text1\ttext2\tscore\n" + "".join(rows))
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4_000_000, 4_000_000));"
        "from likewise.cli.main import main; main()"
    )
    arguments = [sys.executable, "-c", script, "fit", pairs, "-o", folder]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    assert "Traceback" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith(f"error: {folder.resolve()}: ")
    assert list(folder.parent.iterdir()) == [folder]
    assert read_folder(folder).settings["kind"] == "word-vectors"


@settings(max_examples=150)
@given(st.integers(0, 400), st.sampled_from([b"", b"-", b"9", b"[", b"null", b"1e999", b"\xff"]))
def test_a_garbled_header_with_a_right_checksum_is_read_or_refused(tmp_path, place, garble):
    folder = shutil.copytree(FORMAT_1 / "word-vectors", tmp_path / "model", dirs_exist_ok=True)
    content = bytearray((folder / "weights.safetensors").read_bytes())
    content[place : place + max(len(garble), 1)] = garble
    (folder / "weights.safetensors").write_bytes(content)
    restamp(folder)
    try:
        outcome = 0 <= likewise.load(folder).score("cat", "dog") <= 5
    except likewise.InputError as error:
        outcome = "is damaged" in str(error)
    assert outcome
