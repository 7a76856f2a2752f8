"""A trained network as one ONNX file, which both runs and can be trained further."""

import io
import re
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from pydantic import BaseModel

from attention_ros.io.whole_file import whole_file
from attention_ros.runtime import CARD_KEY


def save(
    network: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    card: BaseModel,
    path: Path,
    ragged: tuple[str, ...] = (),
    in_8_bits: bool = False,
) -> None:
    """`inputs` are an example to trace; those named in `ragged` may have any length."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracing exporter announces its own retirement.
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            buffer,
            input_names=list(inputs),
            dynamic_axes={name: {0: "count"} for name in ragged},
            opset_version=17,
            do_constant_folding=False,  # Keeps each parameter under its own name, for `load_into`.
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        node.doc_string = ""  # It holds source paths of the machine that trained it.
    if in_8_bits:
        _shrink(model.graph)
    onnx.helper.set_model_props(model, {CARD_KEY: card.model_dump_json()})
    with whole_file(path) as partial:
        partial.write_bytes(model.SerializeToString())


def _shrink(graph: onnx.GraphProto) -> None:
    """Stores each large array as bytes with a scale for each row. ONNX Runtime multiplies them out as it loads."""
    for tensor in [each for each in graph.initializer if len(each.dims) > 1 and np.prod(each.dims) > 20_000]:
        name, values = tensor.name, numpy_helper.to_array(tensor)
        # A scale for each frame of the 3D convolution too, since the newest has far larger weights than the rest.
        across = tuple(axis for axis in range(1, values.ndim) if (values.ndim, axis) != (5, 2))
        scale = np.abs(values).max(axis=across, keepdims=True).clip(1e-12) / np.float32(127)
        tensor.CopyFrom(numpy_helper.from_array(np.rint(values / scale).astype(np.int8), f"{name}:bytes"))
        graph.initializer.append(numpy_helper.from_array(scale, f"{name}:scale"))
        graph.node.insert(0, onnx.helper.make_node("Mul", [f"{name}:floats", f"{name}:scale"], [name]))
        graph.node.insert(
            0, onnx.helper.make_node("Cast", [f"{name}:bytes"], [f"{name}:floats"], to=onnx.TensorProto.FLOAT)
        )


def load_into(network: torch.nn.Module, path: Path) -> None:
    """Each member starts from one of the file's. What the file lacks, such as the rows of new tasks, stays fresh."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    for name in [name.removesuffix(":bytes") for name in stored if name.endswith(":bytes")]:
        stored[name] = stored[f"{name}:bytes"] * stored[f"{name}:scale"]
    # The exporter stores equal parameters once.
    stored |= {
        node.output[0]: stored[node.input[0]]
        for node in graph.node
        if node.op_type == "Identity" and node.input[0] in stored
    }
    members = len({name.split(".")[1] for name in stored if name.startswith("members.")})
    for name, parameter in network.state_dict().items():
        values = stored.get(re.sub(r"(?<=^members\.)\d+", lambda number: str(int(number[0]) % members), name))
        if values is not None:
            parameter[: len(values)] = values
