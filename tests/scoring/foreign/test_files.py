import pickle
import shutil
import sys

import huggingface_hub
import numpy as np
import pytest

import likewise

PAIR = ("A man sings.", "The dog barks loudly.")


def refusal(model):
    with pytest.raises(likewise.InputError) as caught:
        likewise.load(model)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_pickled_weights_are_refused(transformer):
    folder = transformer().folder
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    assert "as a pickle" in refusal(folder)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model_type": "t5"}, 'backend="onnx"'),
        ({"position_embedding_type": "alibi"}, 'backend="onnx"'),
        ({"architectures": ["BertForSequenceClassification"]}, "cross-encoder"),
        ({"num_hidden_layers": 3}, "cannot be read"),
    ],
)
def test_a_transformer_that_cannot_be_run_says_why(transformer, settings, message):
    saved = transformer()
    saved.change("config.json", **settings)
    assert message in refusal(saved.folder)


@pytest.mark.parametrize(
    "name",
    ["config.json", "modules.json", "tokenizer.json", "model.safetensors", "1_Pooling/config.json"],
)
def test_a_damaged_file_is_refused(transformer, name):
    folder = transformer().folder
    (folder / name).write_bytes((folder / name).read_bytes()[:20])
    assert "cannot be read" in refusal(folder)


@pytest.mark.parametrize("name", ["tokenizer.json", "model.safetensors", "1_Pooling/config.json"])
def test_a_missing_file_is_named(transformer, name):
    folder = transformer().folder
    (folder / name).unlink()
    assert f"has no {name}" in refusal(folder)


def test_unknown_modules_and_folders_without_a_model_are_refused(static, tmp_path):
    static.list_modules(("StaticEmbedding", ""), ("Router", "1"))
    assert "a Router module" in refusal(static.folder)
    static.list_modules(("StaticEmbedding", "../static"))
    assert "outside itself" in refusal(static.folder)
    assert "holds no model" in refusal(tmp_path)


def test_a_missing_extra_gives_its_install_command(transformer, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert 'pip install ".[models]"' in refusal(transformer().folder)


def test_a_fitted_folder_is_self_contained_and_checked(transformer, tmp_path):
    original, fitted = transformer().folder, tmp_path / "fitted"
    cosine = likewise.load(original).explain(*PAIR).cosine
    likewise.load(original).scorer.rescaled(np.array([2, 1]), 2.5).save(fitted)
    shutil.rmtree(original)
    likewise.load(fitted).save(fitted)  # Fitting again, in place.
    model = likewise.load(fitted)
    assert (model.score(*PAIR), model.threshold) == (pytest.approx(2 * cosine + 1), 2.5)
    (fitted / "original" / "modules.json").unlink()
    assert "damaged: original/modules.json" in refusal(fitted)


def test_a_sent_model_needs_no_folder(transformer):
    folder = transformer().folder
    model = likewise.load(folder)
    sent = pickle.dumps(model)
    shutil.rmtree(folder)
    received = pickle.loads(pickle.dumps(pickle.loads(sent)))
    assert (received.score(*PAIR), received.signature) == (model.score(*PAIR), model.signature)


def test_without_the_hub_an_earlier_download_is_used(static, monkeypatch, tmp_path):
    def unreachable(name, timeout):
        raise ConnectionError

    repository = tmp_path / "hub" / "models--someone--tiny"
    shutil.copytree(static.folder, repository / "snapshots" / ("0" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("0" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub, "model_info", unreachable)
    assert likewise.load("someone/tiny").score(*PAIR) == likewise.load(static.folder).score(*PAIR)
    assert "cannot be downloaded" in refusal("someone/else")


def test_minilm_by_name_agrees_with_its_published_onnx_export():
    names = ["sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"]
    try:
        for name in names:
            huggingface_hub.model_info(name)
    except Exception as error:
        pytest.skip(f"the Hugging Face hub cannot be reached: {type(error).__name__}")
    texts = [*PAIR, "Où est la gare ?", "A long text. " * 40]
    ours, exported = (likewise.load(name).embed(texts) for name in names)
    assert (ours * exported).sum(axis=1).min() > 0.9999
