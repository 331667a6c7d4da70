"""Reads a model's list of modules, and runs them as a likewise model."""

import zlib
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.scoring.cosine import CosineScorer
from likewise.scoring.foreign.files import Files, hub_files, within
from likewise.scoring.foreign.layers import Layer, normalise, read_layer, unsupported
from likewise.scoring.foreign.static import StaticEncoder
from likewise.scoring.foreign.transformer import TransformerEncoder
from likewise.scoring.scorer import Contents, Vectors
from likewise.scoring.tally import Tally
from likewise.text.columns import Texts, as_column
from likewise.vectors.folder import Folder, damaged

# Where a fitted model's folder keeps its copy of the original files.
_ORIGINAL = "original"
_BLOCK_TEXTS = 16_384


class Encoder(Protocol):
    limit: int | None  # In tokens.

    def encode(self, texts: list[str]) -> tuple[NDArray[np.float32], NDArray[np.bool_], int]:
        """A vector for each text, which texts had nothing to read, and how many were cut."""


class ForeignScorer(CosineScorer):
    def __init__(self, files: Files, name: str) -> None:
        self.name = name
        try:
            self._encoder, self._layers = _read_modules(files)
            # Running it once finds the width, and any part that does not fit the next.
            self.dimensions = self._encode(["a"])[0].shape[1]
        except (InputError, OSError, MemoryError):
            raise
        except Exception as error:  # Three libraries read the files, and raise plain Exception.
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            raise InputError(
                f"the model in {files.label} cannot be read ({cause:.200}). Download or save it "
                "again; in a git clone, run: git lfs pull"
            ) from error
        self._files = {name: path.absolute() for name, path in files.used.items()}
        self.token_limit = self._encoder.limit

    def embed(self, texts: Texts) -> tuple[Vectors, Tally]:
        texts = as_column(texts)
        vectors, total = np.empty((len(texts), self.dimensions), np.float32), 0
        for start in range(0, len(texts), _BLOCK_TEXTS):
            block = slice(start, start + _BLOCK_TEXTS)
            vectors[block], cut = self._encode(texts[block].to_pylist())
            total += cut
        return vectors, Tally(cut=total)

    def _embed_sides(self, lefts: Texts, rights: Texts) -> tuple[Vectors, Vectors, Tally]:
        """In one go, so that a text on both sides is read once."""
        import pyarrow as pa

        vectors, tally = self.embed(pa.concat_arrays([as_column(lefts), as_column(rights)]))
        return vectors[: len(lefts)], vectors[len(lefts) :], tally

    def _encode(self, texts: list[str]) -> tuple[NDArray[np.float32], int]:
        vectors, unread, cut = self._encoder.encode(texts)
        for layer in self._layers:
            vectors = layer(vectors)
        if not np.isfinite(vectors).all():
            raise InputError(f"{self.name} gives values that are not numbers. Use another model.")
        vectors[unread | np.array([not text.strip() for text in texts])] = 0
        return normalise(vectors), cut

    def contents(self) -> Contents:
        checksums = {name: _checksum(source) for name, source in self._files.items()}
        settings = {"kind": "foreign", "name": self.name, "files": checksums}
        copies = {within(_ORIGINAL, name): source for name, source in self._files.items()}
        return Contents(settings | {"line": list(self.line)}, {}, copies)


def open_foreign(name_or_folder: str) -> ForeignScorer:
    folder = Path(name_or_folder)
    if folder.is_dir():
        return ForeignScorer(Files(name_or_folder, folder), folder.resolve().name)
    return ForeignScorer(hub_files(name_or_folder), name_or_folder)


def open_folder(folder: Folder, recipe: str | None) -> ForeignScorer:
    files = Files(str(folder.path), folder.path / _ORIGINAL)
    for name, checksum in dict(folder.settings["files"]).items():
        if not files.has(name) or _checksum(files.path(name)) != checksum:
            raise damaged(folder.path, f"{_ORIGINAL}/{name} is not the file that was saved")
    model = ForeignScorer(files, str(folder.settings["name"]))
    model.restore(folder.settings)
    return model


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


def _read_modules(files: Files) -> tuple[Encoder, list[Layer]]:
    (kind, module), *rest = _modules(files)
    settings = files.settings("config_sentence_transformers.json")
    prompt = (settings.get("prompts") or {}).get(settings.get("default_prompt_name")) or ""
    encoder: Encoder
    if kind == "StaticEmbedding":
        encoder = StaticEncoder(files, module, prompt)
    elif kind == "Transformer" and rest and rest[0][0] == "Pooling":
        folder = rest.pop(0)[1]
        pool = {} if folder is None else files.required_settings(within(folder, "config.json"))
        encoder = TransformerEncoder(files, module, prompt, pool)
    else:
        raise unsupported(files, "no pooling" if kind == "Transformer" else f"a {kind} module")
    layers = [read_layer(files, kind, module) for kind, module in rest]
    if width := settings.get("truncate_dim"):
        layers.append(lambda vectors: vectors[:, :width])
    return encoder, layers


def _modules(files: Files) -> list[tuple[str, Any]]:
    """Each module's kind and folder."""
    if files.has("modules.json"):
        modules = files.settings("modules.json")
        return [(module["type"].rpartition(".")[2], module["path"]) for module in modules]
    if not files.has("config.json"):
        raise InputError(
            f"{files.label} holds no model: it has no likewise.json, modules.json or config.json. "
            "Name a model's own folder, or a file of word vectors."
        )
    if files.settings("config.json").get("model_type", "model2vec") == "model2vec":
        return [("StaticEmbedding", "")]
    return [("Transformer", ""), ("Pooling", None)]  # By the mean, as sentence-transformers does.
