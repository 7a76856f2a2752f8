"""A trained network as one ONNX file, which both runs and can be trained further."""

import io
import warnings
from collections.abc import Mapping
from pathlib import Path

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
    onnx.helper.set_model_props(model, {CARD_KEY: card.model_dump_json()})
    with whole_file(path) as partial:
        partial.write_bytes(model.SerializeToString())


def load_into(network: torch.nn.Module, path: Path) -> None:
    """Each member starts from one of the file's. Rows that the file lacks, for new tasks, stay fresh."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    # The exporter stores equal parameters once.
    stored |= {
        node.output[0]: stored[node.input[0]]
        for node in graph.node
        if node.op_type == "Identity" and node.input[0] in stored
    }
    members = len({name.split(".")[1] for name in stored if name.startswith("members.")})
    for name, parameter in network.state_dict().items():
        _, number, part = name.split(".", 2)
        values = stored[f"members.{int(number) % members}.{part}"]
        parameter[: len(values)] = values
