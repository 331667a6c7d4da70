"""Reads a model's list of modules, and runs them as a likewise model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.scoring.cosine import CosineScorer
from likewise.scoring.foreign.files import Files, checksum, within
from likewise.scoring.foreign.hub import hub_files
from likewise.scoring.foreign.layers import Layer, normalise, read_layer, unsupported
from likewise.scoring.foreign.static import StaticEncoder
from likewise.scoring.foreign.transformer import TransformerEncoder
from likewise.scoring.scorer import Contents
from likewise.scoring.tally import Tally
from likewise.text.columns import Texts, as_column
from likewise.text.rows import Vectors
from likewise.vectors.folder import Folder, damaged

# Where a fitted model's folder keeps its copy of the original files.
_ORIGINAL = "original"
_BLOCK_TEXTS = 16_384


class Encoder(Protocol):
    limit: int | None  # In tokens.

    def encode(self, texts: list[str]) -> tuple[NDArray[np.float32], NDArray[np.bool_], int]:
        """A vector for each text, which texts had nothing to read, and how many were cut."""


class ForeignScorer(CosineScorer):
    """A `whole` one cuts no text, and runs in int8: near its own library's result, not equal."""

    is_slow_to_search = True

    def __init__(self, files: Files, name: str, whole: bool = False) -> None:
        self.name = name
        try:
            self._encoder, self._layers = _read_modules(files, whole)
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
        files.opened()
        self._files = files
        self.token_limit = self._encoder.limit

    def embed(self, texts: Texts) -> tuple[Vectors, Tally]:
        texts = as_column(texts)
        vectors, total = np.empty((len(texts), self.dimensions), np.float32), 0
        for start in range(0, len(texts), _BLOCK_TEXTS):
            block = slice(start, start + _BLOCK_TEXTS)
            vectors[block], cut = self._encode(texts[block].to_pylist())
            total += cut
        return vectors, Tally(cut=total)

    def usual_spelling(self, word: str) -> str:
        """The case that the model knows a word best in. One that it splits either way is rare, so
        most likely a name or a German noun."""
        if not isinstance(self._encoder, TransformerEncoder):
            return word
        forms = [word, word.replace("ss", "ß")]
        return min([*map(str.capitalize, forms), *forms], key=self._encoder.rarity)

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
        files = self._files
        for name, path in files.used.items():
            if not path.is_file() or checksum(path) != files.checksums[name]:
                raise InputError(
                    f"{path} has changed or gone since {self.name} was loaded, so that model "
                    "cannot be copied. Load it again."
                )
        settings = {"kind": "foreign", "name": self.name, "files": dict(files.checksums)}
        copies = {within(_ORIGINAL, name): path for name, path in files.used.items()}
        return Contents(settings | {"line": list(self.line)}, {}, copies)


def open_foreign(name_or_folder: str, *, whole: bool = False) -> ForeignScorer:
    folder = Path(name_or_folder).expanduser()
    if folder.is_dir():
        return ForeignScorer(Files(name_or_folder, folder), folder.resolve().name, whole)
    return ForeignScorer(hub_files(name_or_folder, refresh=not whole), name_or_folder, whole)


def open_copy(folder: Folder, settings: Mapping[str, Any], whole: bool = False) -> ForeignScorer:
    """The model whose `contents` gave these settings, from the files that were copied with them."""
    files = _Copy(folder.path, dict(settings["files"]))
    return ForeignScorer(files, str(settings["name"]), whole)


def open_folder(folder: Folder, recipe: str | None) -> ForeignScorer:
    model = open_copy(folder, folder.settings)
    model.restore(folder.settings)
    return model


class _Copy(Files):
    """Only the files that were saved, as they were saved."""

    def __init__(self, folder: Path, saved: dict[str, str]) -> None:
        super().__init__(str(folder), folder / _ORIGINAL)
        self._saved = saved
        for name, expected in saved.items():
            if not (super().has(name) and self.path(name) and self.checksums[name] == expected):
                raise damaged(folder, f"{_ORIGINAL}/{name} is not the file that was saved")

    def has(self, name: str) -> bool:
        return name in self._saved

    offers = has


def _read_modules(files: Files, whole: bool) -> tuple[Encoder, list[Layer]]:
    (kind, module), *rest = _modules(files)
    name = "config_sentence_transformers.json"
    # Only models that sentence-transformers saved have it, and static ones have little use for it.
    matters = kind == "Transformer" and files.has("modules.json")
    settings = files.settings(name) if matters or files.offers(name) else {}
    prompt = (settings.get("prompts") or {}).get(settings.get("default_prompt_name")) or ""
    encoder: Encoder
    if kind == "StaticEmbedding":
        encoder = StaticEncoder(files, module, prompt)
    elif kind == "Transformer" and rest and rest[0][0] == "Pooling":
        folder = rest.pop(0)[1]
        pool = (
            _usual_pooling(files.settings("config.json"))
            if folder is None
            else files.required_settings(within(folder, "config.json"))
        )
        encoder = TransformerEncoder(files, module, prompt, pool, whole)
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
    return [("Transformer", ""), ("Pooling", None)]


def _usual_pooling(config: dict[str, Any]) -> dict[str, str]:
    """As in sentence-transformers: in a causal model, only the last token has seen the text."""
    architecture = (config.get("architectures") or [""])[0]
    is_causal = architecture.endswith("ForCausalLM") and config.get("is_causal", True)
    return {"pooling_mode": "lasttoken" if is_causal else "mean"}
