"""Tiny models, laid out as Model2Vec and sentence-transformers save theirs."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

TOKENS = "[CLS] [PAD] [SEP] [UNK] a the man cat dog sing ##s bark sleep loudly query : .".split()
WIDTH, POSITIONS = 8, 40

# For each architecture: the layers' prefix, then query, key, value, output, norm, up, down, norm.
BERT = (
    "encoder.layer attention.self.query attention.self.key attention.self.value "
    "attention.output.dense attention.output.LayerNorm intermediate.dense output.dense "
    "output.LayerNorm"
)
PARTS = {
    "bert": BERT,
    "xlm-roberta": BERT,
    "mpnet": "encoder.layer attention.attn.q attention.attn.k attention.attn.v attention.attn.o "
    "attention.LayerNorm intermediate.dense output.dense output.LayerNorm",
    "distilbert": "transformer.layer attention.q_lin attention.k_lin attention.v_lin "
    "attention.out_lin sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
}


@dataclass
class Saved:
    folder: Path
    tokenizer: Tokenizer
    arrays: dict
    layers: list  # For each layer of a transformer, the names of its eight parts.

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".safetensors"):
            save_file(content, path)
        else:
            path.write_text(json.dumps(content))

    def change(self, name, **settings):
        self.write(name, json.loads((self.folder / name).read_text()) | settings)

    def list_modules(self, *modules):
        kinds = [{"type": f"sentence_transformers.models.{k}", "path": p} for k, p in modules]
        self.write("modules.json", kinds)


def start(folder):
    tokenizer = Tokenizer(
        models.WordPiece({token: n for n, token in enumerate(TOKENS)}, unk_token="[UNK]")
    )
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    # Published tokenizers often carry such leftovers from training, which nobody obeys.
    stale = Tokenizer.from_str(tokenizer.to_str())
    stale.enable_truncation(4)
    stale.enable_padding(length=4, pad_id=1)
    folder.mkdir()
    stale.save(str(folder / "tokenizer.json"))
    return Saved(folder, tokenizer, {}, [])


@pytest.fixture
def static(tmp_path):
    """A static model of sentence-transformers."""
    saved = start(tmp_path / "static")
    table = np.random.default_rng(0).normal(size=(len(TOKENS), WIDTH)).astype(np.float32)
    saved.arrays["embedding.weight"] = table
    saved.write("model.safetensors", saved.arrays)
    saved.list_modules(("StaticEmbedding", ""))
    return saved


@pytest.fixture
def transformer(tmp_path):
    """Makes a two-layer transformer with mean pooling, and no ONNX file."""

    def make(kind="bert"):
        saved, random = start(tmp_path / kind), np.random.default_rng(1)
        shapes = {
            "embeddings.word_embeddings.weight": (len(TOKENS), WIDTH),
            "embeddings.position_embeddings.weight": (POSITIONS, WIDTH),
            "embeddings.LayerNorm.weight": (WIDTH,),
            "embeddings.LayerNorm.bias": (WIDTH,),
        }
        if PARTS[kind] == BERT:
            shapes["embeddings.token_type_embeddings.weight"] = (2, WIDTH)
        if kind == "mpnet":
            shapes["encoder.relative_attention_bias.weight"] = (32, 2)
        prefix, *parts = PARTS[kind].split()
        sizes = [(WIDTH, WIDTH)] * 4 + [(WIDTH,), (12, WIDTH), (WIDTH, 12), (WIDTH,)]
        for layer in range(2):
            saved.layers.append([f"{prefix}.{layer}.{part}" for part in parts])
            for name, size in zip(saved.layers[-1], sizes, strict=True):
                shapes |= {f"{name}.weight": size, f"{name}.bias": size[:1]}
        for name, shape in shapes.items():
            centre = float(len(shape) == 1 and name.endswith("weight"))
            saved.arrays[name] = random.normal(centre, 0.4, shape).astype(np.float32)
        config = {"model_type": kind, "max_position_embeddings": POSITIONS, "pad_token_id": 1}
        if kind == "distilbert":
            config |= {"n_heads": 2, "n_layers": 2}
        else:
            config |= {"num_attention_heads": 2, "num_hidden_layers": 2}
        saved.write("config.json", config)
        saved.write("model.safetensors", saved.arrays)
        saved.write("1_Pooling/config.json", {"pooling_mode": "mean"})
        saved.list_modules(("Transformer", ""), ("Pooling", "1_Pooling"))
        return saved

    return make
