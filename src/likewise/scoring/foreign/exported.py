"""Opens the ONNX file that comes with a model."""

import posixpath
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.errors import require
from likewise.scoring.foreign.files import Files
from likewise.scoring.foreign.layers import unsupported
from likewise.scoring.foreign.telemetry import without_telemetry

Feed = Callable[[NDArray[np.int64]], dict[str, NDArray[Any]]]

# A serialised graph holds 2 GB at most, so larger arrays are handed over beside it.
_INLINE_BYTES = 1 << 16
_MAKERS: dict[str, Callable[[NDArray[np.int64]], NDArray[np.int64]]] = {
    "input_ids": np.asarray,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda tokens: np.indices(tokens.shape)[1],
}


class Network(NamedTuple):
    session: Any
    feed: Feed
    mixes_texts: bool = False  # It rounds a batch by one scale, so each text must run alone.


def start(graph: bytes, arrays: dict[str, NDArray[Any]] | None = None) -> Any:
    """A session, which keeps its own copy of the `arrays` that the graph only names."""
    runtime = without_telemetry("onnxruntime")
    options = runtime.SessionOptions()
    # Our own threads run one batch each: they obey set_threads, and survive a fork.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # Errors are raised as well.
    values = {name: runtime.OrtValue.ortvalue_from_numpy(x) for name, x in (arrays or {}).items()}
    if values:
        options.add_external_initializers(list(values), list(values.values()))
    return runtime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # Slower than the two steps that it replaces.
    )


def open_exported(files: Files, name: str) -> Network:
    """Everything is read now: given a path, ONNX Runtime maps files that may then change."""
    onnx = require("onnx", "models")
    model = onnx.load_from_string(files.path(name).read_bytes())
    parts, arrays = list(_parts(model)), {}
    outermost = {tensor.name for tensor in model.graph.initializer}
    for tensor in (part for part in parts if isinstance(part, onnx.TensorProto)):
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            content = _external(files, name, {x.key: x.value for x in tensor.external_data})
            kind = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type)
            if len(content) > _INLINE_BYTES and tensor.name in outermost and kind.kind in "fiu":
                count = int(np.prod(tensor.dims))
                arrays[tensor.name] = np.frombuffer(content, kind, count).reshape(tensor.dims)
            else:
                tensor.raw_data, tensor.data_location = content, onnx.TensorProto.DEFAULT
                del tensor.external_data[:]
    session = start(model.SerializeToString(), arrays)
    # A type reads like "tensor(int64)".
    types = {each.name: each.type[len("tensor(") : -1] for each in session.get_inputs()}
    if unknown := types.keys() - _MAKERS.keys():
        raise unsupported(files, f"an ONNX graph with the input {min(unknown)}")
    return Network(
        session,
        lambda tokens: {name: _MAKERS[name](tokens).astype(types[name]) for name in types},
        any(getattr(part, "op_type", "").startswith("DynamicQuantize") for part in parts),
    )


def _parts(message: Any) -> Iterator[Any]:
    """Every node and tensor, also in subgraphs, functions and attributes."""
    yield message
    if message.DESCRIPTOR.name not in ("TensorProto", "ValueInfoProto"):
        for field, value in message.ListFields():
            if field.message_type is not None:
                for each in [value] if hasattr(value, "ListFields") else value:
                    yield from _parts(each)


def _external(files: Files, graph: str, place: dict[str, str]) -> bytes:
    name = posixpath.normpath(posixpath.join(posixpath.dirname(graph), place["location"]))
    with files.path(name).open("rb") as file:
        file.seek(int(place.get("offset", 0)))
        return file.read(int(place.get("length", 0)) or -1)
