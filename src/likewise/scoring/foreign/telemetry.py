"""Imports the libraries that would otherwise report on their use to their makers."""

import os
from types import ModuleType

from likewise.errors import require

# Each reads its variable once, as it starts. The hub's also stills its downloader, hf_xet.
_SWITCHES = {"onnxruntime": "ORT_DISABLE_TELEMETRY", "huggingface_hub": "HF_HUB_DISABLE_TELEMETRY"}


def without_telemetry(library: str) -> ModuleType:
    """The library, with its telemetry off unless the user has set its variable."""
    is_off = os.environ.setdefault(_SWITCHES[library], "1") == "1"
    module = require(library, "models")
    if is_off and library == "onnxruntime":
        module.disable_telemetry_events()  # For Windows' own tracing, and an earlier import.
    return module
