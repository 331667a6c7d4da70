"""The files of another library's model, in a folder or on the Hugging Face hub."""

import json
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError, require

_PICKLES = ("pytorch_model.bin", "pytorch_model.bin.index.json", "model.pt", "model.pkl")
_HUB_SECONDS = 30
_SAVE_AGAIN = 'SentenceTransformer(model).save("folder") in sentence-transformers'


class Files:
    """Finds files by their names within the model, and remembers which ones the model needs."""

    def __init__(self, label: str, folder: Path) -> None:
        self.label = label
        self.used: dict[str, Path] = {}
        self._folder = folder

    def has(self, name: str) -> bool:
        return (self._folder / name).is_file()

    def path(self, name: str) -> Path:
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise InputError(f"{self.label} names a file outside itself, {name}. Move it inside.")
        if not self.has(name):
            raise InputError(f"{self.label} has no {name}. Save it again with {_SAVE_AGAIN}.")
        self.used[name] = self._fetch(name)
        return self.used[name]

    def settings(self, name: str) -> Any:
        """A JSON file. One that is absent changes no default."""
        return self.required_settings(name) if self.has(name) else {}

    def required_settings(self, name: str) -> Any:
        return json.loads(self.path(name).read_bytes())

    def weights(self, module: str) -> dict[str, NDArray[Any]]:
        """A module's arrays; those of real numbers as float32."""
        from safetensors.numpy import load_file

        require("ml_dtypes", "models")  # Teaches NumPy bfloat16.
        index = self.settings(within(module, "model.safetensors.index.json"))
        shards = sorted(set(index["weight_map"].values())) if index else ["model.safetensors"]
        names = [within(module, shard) for shard in shards]
        if not self.has(names[0]) and any(self.has(within(module, name)) for name in _PICKLES):
            raise InputError(
                f"{self.label} keeps its weights as a pickle, which can run code when it is read. "
                f"If you trust it, convert it to safetensors with {_SAVE_AGAIN}."
            )
        return {
            key: array if array.dtype.kind in "iu" else array.astype(np.float32, copy=False)
            for name in names
            for key, array in load_file(self.path(name)).items()
        }

    def tokenizer(self, module: str) -> Any:
        """A module's tokenizer, which neither pads nor cuts."""
        tokenizers = require("tokenizers", "models")
        tokenizer = tokenizers.Tokenizer.from_file(str(self.path(within(module, "tokenizer.json"))))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    def _fetch(self, name: str) -> Path:
        return self._folder / name


class _HubFiles(Files):
    """Downloads only what is asked for: a repository often holds its weights in ten formats."""

    def __init__(self, repository: str, names: set[str]) -> None:
        super().__init__(repository, Path())
        self._names = names

    def has(self, name: str) -> bool:
        return name in self._names

    def _fetch(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.label, name))
        except Exception as error:
            raise _unavailable(self.label, error) from error


def hub_files(repository: str) -> Files:
    """A model on the hub or, when the hub does not answer, its copy from an earlier download."""
    hub = require("huggingface_hub", "models")
    try:
        # Unlike list_repo_files, this does not retry for half a minute when there is no network.
        listed = hub.model_info(repository, timeout=_HUB_SECONDS).siblings
        return _HubFiles(repository, {file.rfilename for file in listed})
    except ValueError as error:
        raise _unavailable(repository, error) from error
    except Exception as error:  # Their classes depend on the HTTP library that the hub's uses.
        for name in ("modules.json", "config.json"):
            if isinstance(cached := hub.try_to_load_from_cache(repository, name), str):
                return Files(repository, Path(cached).parent)
        raise _unavailable(repository, error) from error


def _unavailable(repository: str, error: Exception) -> InputError:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404) or isinstance(error, ValueError):
        return InputError(
            f"{repository} is neither a folder here nor a model that Hugging Face lets you read. "
            "Check the name; for a private or gated model, run: hf auth login"
        )
    return InputError(
        f"{repository} is not a folder here, and cannot be downloaded from Hugging Face "
        f"({type(error).__name__}). Check the connection, or name a folder that holds the model."
    )


def within(module: str, name: str) -> str:
    """The name of a file in a module's folder."""
    return str(PurePosixPath(module, name))
