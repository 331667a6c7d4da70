"""A model on the Hugging Face hub, or what an earlier download left in the hub's cache.

The cache alone cannot tell a file that a model lacks from one that was never downloaded, and
without one of its settings a model is another model. So the hub's list of names is kept there too.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from likewise.errors import InputError
from likewise.scoring.foreign.files import Files
from likewise.scoring.foreign.telemetry import without_telemetry

_LISTING_FILE = "likewise-listing.json"
# How long to wait for the hub, without and with an earlier download to fall back on.
_SECONDS, _SECONDS_IF_CACHED = 30, 3


class _Listing(NamedTuple):
    commit: str
    names: list[str]


class _Listed(Files):
    """Downloads only what is asked for: a repository often holds its weights in ten formats."""

    def __init__(self, repository: str, listing: _Listing, failure: Exception | None) -> None:
        super().__init__(repository, Path())
        self._listing, self._failure = listing, failure

    def has(self, name: str) -> bool:
        return name in self._listing.names

    def offers(self, name: str) -> bool:
        is_due = self._failure is None or name.endswith(".json")  # Nothing stands in for settings.
        return self.has(name) and (is_due or self._cached(name) is not None)

    def opened(self) -> None:
        if self._listing != _saved_listing(self.label):
            with suppress(OSError):  # A cache may be read-only.
                _listing_path(self.label).write_text(json.dumps(self._listing._asdict()), "utf-8")

    def _cached(self, name: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(self.label, name, revision=self._listing.commit)
        return Path(found) if isinstance(found, str) else None

    def _fetch(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download

        if cached := self._cached(name):
            return cached
        if self._failure is not None:
            raise _incomplete(self.label, name)
        try:
            return Path(hf_hub_download(self.label, name, revision=self._listing.commit))
        except Exception as error:
            raise _unavailable(self.label, error) from error


class _Unlisted(Files):
    """Another library's download. It may have noted which files the model lacks."""

    def has(self, name: str) -> bool:
        from huggingface_hub import try_to_load_from_cache

        if (found := try_to_load_from_cache(self.label, name)) is None:
            raise _incomplete(self.label, name)
        return isinstance(found, str)


def hub_files(repository: str, *, refresh: bool = True) -> Files:
    """Without `refresh`, a model that was opened before stays as it was, and needs no network."""
    hub = without_telemetry("huggingface_hub")
    saved = _saved_listing(repository)
    if saved and not refresh:
        return _Listed(repository, saved, None)
    snapshot = _snapshot(repository)
    try:
        # Unlike list_repo_files, this does not retry for half a minute when there is no network.
        found = hub.model_info(
            repository, timeout=_SECONDS_IF_CACHED if saved or snapshot else _SECONDS
        )
    except Exception as error:  # Their classes depend on the HTTP library that the hub's uses.
        if saved:
            return _Listed(repository, saved, error)
        if snapshot:
            return _Unlisted(repository, snapshot)
        raise _unavailable(repository, error) from error
    names = sorted(file.rfilename for file in found.siblings)
    return _Listed(repository, _Listing(found.sha, names), None)


def _listing_path(repository: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", _LISTING_FILE)


def _saved_listing(repository: str) -> _Listing | None:
    try:
        return _Listing(**json.loads(_listing_path(repository).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _snapshot(repository: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # No name that the hub allows.
        for name in ("modules.json", "config.json"):
            if isinstance(cached := try_to_load_from_cache(repository, name), str):
                return Path(cached).parent
    return None


def _incomplete(repository: str, name: str) -> InputError:
    return InputError(
        f"Hugging Face cannot be reached, and the earlier download of {repository} lacks {name}. "
        "Run this once with a connection, or name a folder that holds the whole model."
    )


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
