"""The files of another library's model, in a folder."""

import json
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError, require

_PICKLES = ("pytorch_model.bin", "pytorch_model.bin.index.json", "model.pt", "model.pkl")
_SAVE_AGAIN = 'SentenceTransformer(model).save("folder") in sentence-transformers'


class Files:
    """Finds files by their names within the model, and remembers which ones the model needs."""

    def __init__(self, label: str, folder: Path) -> None:
        self.label = label
        self.used: dict[str, Path] = {}
        self.checksums: dict[str, str] = {}  # Of the files as they were when they were read.
        self._folder = folder

    def has(self, name: str) -> bool:
        """Whether the model has this file. Where that cannot be known, it is an error."""
        return (self._folder / name).is_file()

    def offers(self, name: str) -> bool:
        """Whether this file can be had now: for files that others can stand in for."""
        return (self._folder / name).is_file()

    def opened(self) -> None:
        """Called once the model has been read whole."""

    def path(self, name: str) -> Path:
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise InputError(f"{self.label} names a file outside itself, {name}. Move it inside.")
        if not self.has(name):
            raise InputError(f"{self.label} has no {name}. Save it again with {_SAVE_AGAIN}.")
        if name not in self.used:
            self.used[name] = self._fetch(name).absolute()
            self.checksums[name] = checksum(self.used[name])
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
        listing = within(module, "model.safetensors.index.json")
        index = self.settings(listing) if self.offers(listing) else {}
        shards = sorted(set(index["weight_map"].values())) if index else ["model.safetensors"]
        names = [within(module, shard) for shard in shards]
        if not self.has(names[0]) and any(self.offers(within(module, x)) for x in _PICKLES):
            raise InputError(
                f"{self.label} keeps its weights as a pickle, which can run code when it is read. "
                f"If you trust it, convert it to safetensors with {_SAVE_AGAIN}."
            )
        arrays = {
            key: array if array.dtype.kind in "iu" else array.astype(np.float32, copy=False)
            for name in names
            for key, array in load_file(self.path(name)).items()
        }
        for key, array in arrays.items():
            if not np.isfinite([array.min(initial=0), array.max(initial=0)]).all():
                raise InputError(
                    f'{self.label} is damaged: "{key}" holds a number that is not finite. '
                    "Download or save it again."
                )
        return arrays

    def tokenizer(self, module: str) -> Any:
        """A module's tokenizer, which neither pads nor cuts."""
        tokenizers = require("tokenizers", "models")
        tokenizer = tokenizers.Tokenizer.from_file(str(self.path(within(module, "tokenizer.json"))))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    def _fetch(self, name: str) -> Path:
        return self._folder / name


def checksum(path: Path) -> str:
    found = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            found = zlib.crc32(block, found)
    return f"{found:08x}"


def within(module: str, name: str) -> str:
    """The name of a file in a module's folder."""
    return str(PurePosixPath(module, name))
