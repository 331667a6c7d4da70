import math
import multiprocessing
import warnings

import ml_dtypes
import numpy as np
import onnx
import pytest
from scipy.special import erf, softmax
from tokenizers.normalizers import BertNormalizer

import likewise

TEXTS = ["A man sings.", "cat", "the dog barks loudly . " * 6, "A dog sleeps."]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def bucket(offset):
    distance = abs(offset)
    far = min(15, 8 + int(math.log(max(distance, 1) / 8) / math.log(16) * 8 + 1e-9))
    return (distance if distance < 8 else far) + 16 * (offset > 0)


def twin(saved, text, first_position=0):
    """The last layer's vector for each token, in plain NumPy."""
    arrays, tokens = saved.arrays, saved.tokenizer.encode(text).ids

    def linear(x, name):
        return x @ arrays[f"{name}.weight"].T + arrays[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * arrays[f"{name}.weight"] + arrays[f"{name}.bias"]

    places = range(len(tokens))
    buckets = np.array([[bucket(key - query) for key in places] for query in places])
    bias = arrays.get("encoder.relative_attention_bias.weight", np.zeros((32, 2)))[buckets]
    x = arrays["embeddings.word_embeddings.weight"][tokens].astype(float)
    x += arrays["embeddings.position_embeddings.weight"][first_position:][places]
    x += arrays.get("embeddings.token_type_embeddings.weight", [0])[0]
    x = norm(x, "embeddings.LayerNorm")
    for *attention, out, first_norm, up, down, last_norm in saved.layers:
        q, k, v = (np.hsplit(linear(x, name), 2) for name in attention)
        heads = [softmax(q[h] @ k[h].T / 2 + bias[..., h], axis=1) @ v[h] for h in range(2)]
        x = norm(x + linear(np.hstack(heads), out), first_norm)
        wide = linear(x, up)
        x = norm(x + linear(wide * (1 + erf(wide / 2**0.5)) / 2, down), last_norm)
    return x


def assert_embeds(saved, expected, tolerance=1e-5):
    wanted = unit(np.array([expected(text) for text in TEXTS]))
    np.testing.assert_allclose(likewise.load(saved.folder).embed(TEXTS), wanted, atol=tolerance)


@pytest.mark.parametrize(
    ("kind", "first"), [("bert", 0), ("distilbert", 0), ("xlm-roberta", 2), ("mpnet", 2)]
)
def test_a_graph_built_from_weights_equals_the_numpy_twin(transformer, kind, first):
    saved = transformer(kind)
    assert_embeds(saved, lambda text: twin(saved, text, first).mean(0))


def test_weights_may_be_sharded_prefixed_and_in_bfloat16(transformer):
    saved = transformer()
    (saved.folder / "model.safetensors").unlink()
    stored = {f"bert.{name}": x.astype(ml_dtypes.bfloat16) for name, x in saved.arrays.items()}
    places = {name: f"part{n % 2}.safetensors" for n, name in enumerate(stored)}
    for shard in set(places.values()):
        saved.write(shard, {name: stored[name] for name in stored if places[name] == shard})
    saved.write("model.safetensors.index.json", {"weight_map": places})
    assert_embeds(saved, lambda text: twin(saved, text).mean(0), tolerance=0.02)


@pytest.mark.parametrize(
    ("settings", "pool"),
    [
        ({"pooling_mode": "cls"}, lambda x: x[0]),
        ({"pooling_mode": "lasttoken"}, lambda x: x[-1]),
        ({"pooling_mode": ["max", "cls"]}, lambda x: [*x.max(0), *x[0]]),
        ({"pooling_mode_weightedmean_tokens": True}, lambda x: np.arange(1, len(x) + 1) @ x),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda x: x[0]),
        (
            {"pooling_mode_mean_sqrt_len_tokens": True, "pooling_mode_max_tokens": True},
            lambda x: [*x.max(0), *(x.sum(0) / len(x) ** 0.5)],
        ),
    ],
)
def test_the_models_own_pooling_is_used(transformer, settings, pool):
    saved = transformer()
    saved.write("1_Pooling/config.json", settings)
    assert_embeds(saved, lambda text: pool(twin(saved, text)))


@pytest.mark.parametrize(("included", "first"), [(True, 0), (False, 3)])
def test_a_default_prompt_is_read_and_pooled_as_the_model_says(transformer, included, first):
    saved = transformer()
    prompts = {"prompts": {"q": "query: "}, "default_prompt_name": "q"}
    saved.write("config_sentence_transformers.json", prompts)
    saved.change("1_Pooling/config.json", include_prompt=included)
    assert_embeds(saved, lambda text: twin(saved, f"query: {text}")[first:].mean(0))


def test_layers_after_the_pooling_run_in_order(transformer):
    saved, weights = transformer(), np.random.default_rng(2).normal(size=(3, 8))
    saved.list_modules(
        ("Transformer", ""), ("Pooling", "1_Pooling"), ("Normalize", "2"), ("Dense", "3")
    )
    saved.write("3/config.json", {"activation_function": "torch.nn.modules.activation.Tanh"})
    saved.write("3/model.safetensors", {"linear.weight": weights, "linear.bias": np.ones(3)})
    assert_embeds(saved, lambda text: np.tanh(weights @ unit(twin(saved, text).mean(0)) + 1))


@pytest.mark.parametrize("external", [None, "model.onnx_data", "model.onnx_data_1", "table"])
def test_a_models_own_onnx_file_comes_first_and_is_saved_whole(transformer, tmp_path, external):
    saved = transformer()
    table = saved.arrays["embeddings.word_embeddings.weight"]
    graph = onnx.parser.parse_model("""
        <ir_version: 9, opset_import: ["": 17]>
        g (int32[b, t] input_ids, int64[b, t] attention_mask) => (float[b, t, 8] states) {
            states = Gather(table, input_ids)
        }""")
    graph.graph.initializer.append(onnx.numpy_helper.from_array(table, "table"))
    (saved.folder / "onnx").mkdir()
    onnx.save(
        graph, saved.folder / "onnx/model.onnx", save_as_external_data=bool(external),
        location=external, size_threshold=0,
    )  # fmt: skip
    saved.change("config.json", model_type="something-new")
    (saved.folder / "modules.json").unlink()
    likewise.load(saved.folder).save(tmp_path / "saved")
    saved.folder = tmp_path / "saved"
    assert_embeds(saved, lambda text: table[saved.tokenizer.encode(text).ids].mean(0))


@pytest.mark.parametrize(
    ("name", "settings", "limit"),
    [
        ("sentence_bert_config.json", {"max_seq_length": 6}, 6),
        ("sentence_roberta_config.json", {"max_seq_length": 8}, 8),
        ("sentence_xlm-roberta_config.json", {"max_seq_length": 9}, 9),
        (
            "sentence_bert_config.json",
            {"max_seq_length": 30, "processing_kwargs": {"text": {"max_length": 5}}},
            5,
        ),
        ("sentence_bert_config.json", {"processing_kwargs": {"common": {"max_length": 6}}}, 6),
        ("tokenizer_config.json", {"model_max_length": 7}, 7),
        ("tokenizer_config.json", {"model_max_length": 10**30}, 38),
    ],
)
def test_cut_texts_are_counted_in_one_warning(transformer, name, settings, limit):
    saved = transformer("xlm-roberta")
    saved.write(name, settings)
    model, fits = likewise.load(saved.folder), "cat " * (limit - 2)
    with warnings.catch_warnings(action="error"):
        model.embed([fits])
    with pytest.warns(likewise.LikewiseWarning, match=f"3 texts were cut.* {limit} tok") as caught:
        scores = model.score([fits + "dog", fits + "dog"], [fits, fits + "a man"])
    assert (len(caught), list(scores)) == (1, [5, 5])
    with pytest.warns(likewise.LikewiseWarning, match=r"1 text was cut short \(4 so far\)"):
        model.embed([fits * 2])


@pytest.mark.parametrize(
    ("settings", "lowers"),
    [({"do_lower_case": True}, True), ({"do_lower_case": False}, False), ({}, True)],
)
def test_the_tokenizers_settings_overrule_its_file_on_case(transformer, settings, lowers):
    saved = transformer()
    saved.tokenizer.normalizer = BertNormalizer(lowercase=not lowers)
    saved.tokenizer.save(str(saved.folder / "tokenizer.json"))
    saved.write("tokenizer_config.json", settings)
    upper, lower = likewise.load(saved.folder).embed(["The CAT", "the cat"])
    assert np.allclose(upper, lower) == lowers


def test_scores_keep_the_promises_that_hold_for_every_model(transformer):
    model = likewise.load(transformer().folder)
    lefts, rights = TEXTS * 50, TEXTS[::-1] * 50
    scores = model.score(lefts, rights)
    np.testing.assert_array_equal(scores, model.score(rights, lefts))
    assert [model.score(*pair) for pair in zip(TEXTS, TEXTS[::-1], strict=True)] == [*scores[:4]]
    assert list(model.score(["", " \n", None, "\u200b", "cat"], ["cat"] * 5)) == [0, 0, 0, 0, 5]
    assert model.explain(lefts[0], rights[0]).score == scores[0]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_used_models_work_in_a_pool_of_processes(transformer, static, method):
    models = [likewise.load(transformer().folder), likewise.load(static.folder)]
    expected = [model.embed(TEXTS) for model in models]
    with multiprocessing.get_context(method).Pool(1) as pool:
        found = [pool.apply_async(model.embed, [TEXTS]).get(120) for model in models]
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize(("settings", "is_last"), [({}, True), ({"is_causal": False}, False)])
def test_a_causal_model_without_modules_is_pooled_by_its_last_token(transformer, settings, is_last):
    saved = transformer()
    (saved.folder / "modules.json").unlink()
    saved.change("config.json", architectures=["BertForCausalLM"], **settings)
    assert_embeds(saved, lambda text: twin(saved, text)[-1 if is_last else 0 :].mean(0))
