import pickle
import shutil
import sys
from types import SimpleNamespace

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


def unreachable(name, timeout):
    raise ConnectionError


@pytest.fixture
def cached(monkeypatch, tmp_path):
    """Puts a model's folder into the cache of a hub that cannot be reached, as someone/tiny."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub, "model_info", unreachable)

    def cache(folder):
        repository = tmp_path / "hub" / "models--someone--tiny"
        (repository / "refs").mkdir(parents=True)
        (repository / "refs" / "main").write_text("0" * 40)
        return shutil.copytree(folder, repository / "snapshots" / ("0" * 40))

    return cache


def test_without_the_hub_an_earlier_download_is_used(static, cached):
    cached(static.folder)
    assert likewise.load("someone/tiny").score(*PAIR) == likewise.load(static.folder).score(*PAIR)
    assert "cannot be downloaded" in refusal("someone/else")


SETTINGS = {
    "1_Pooling/config.json": {"pooling_mode": "cls"},
    "sentence_bert_config.json": {"max_seq_length": 30},
    "config_sentence_transformers.json": {"prompts": {"q": "query: "}, "default_prompt_name": "q"},
    "tokenizer_config.json": {"truncation_side": "left"},
}


@pytest.mark.parametrize("was_opened", [False, True])
@pytest.mark.parametrize("name", ["modules.json", "config.json", *SETTINGS])
def test_a_partly_cached_model_does_not_become_another(
    transformer, cached, monkeypatch, name, was_opened
):
    saved = transformer()
    for file, settings in SETTINGS.items():
        saved.write(file, settings)
    snapshot = cached(saved.folder)
    if was_opened:
        files = [x.relative_to(snapshot).as_posix() for x in snapshot.rglob("*.*")]
        info = SimpleNamespace(sha="0" * 40, siblings=[SimpleNamespace(rfilename=x) for x in files])
        with monkeypatch.context() as online:
            online.setattr(huggingface_hub, "model_info", lambda name, timeout: info)
            likewise.load("someone/tiny")
    assert likewise.load("someone/tiny").score(*PAIR) == likewise.load(saved.folder).score(*PAIR)
    (snapshot / name).unlink()
    assert f"lacks {name}" in refusal("someone/tiny")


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
