"""The names under which pipelines that the first release saved with joblib find their model."""

from typing import Any

from likewise.scoring.model import Model, unpack
from likewise.scoring.pickling import Address, Parcel

__all__ = ["Parcel"]

_unpack = unpack


def _reopen(where: str, recipe: str | None, identity: tuple[Any, ...]) -> Model:
    return unpack(Address((where, recipe), identity))
