"""ONNX networks in 8 bits. The reduced range of the weights keeps them exact on CPUs without VNNI."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_dynamic, quantize_static

from attention_ros.io.video import VideoSource
from attention_ros.scene import Array

_DEMO = Path(__file__).parent.parent / "demo" / "demo.mp4"
_CALIBRATION_PX = 320
_YOLO_OPERATORS = ["Conv", "Sigmoid", "Mul", "Add", "Concat", "Split", "MaxPool", "Resize"]
# In 8 bits, the first three blocks would cause most of the error and save little.
_SENSITIVE = ("/model.0/", "/model.1/", "/model.2/")


def transformer(path: Path) -> None:
    """Rewrites the file. Its activations are scaled anew for each picture."""
    quantize_dynamic(_folded(path), path, ["MatMul"], per_channel=True, reduce_range=True)


def yolo(path: Path) -> None:
    """Rewrites the file. Its activations get the ranges that they have on pictures that every install holds."""
    folded = _folded(path)
    model = onnx.load(folded)
    graph = model.graph
    _spell_out_softmax(graph)
    onnx.save(model, folded)
    quantize_static(
        folded,
        path,
        _Calibration(graph.input[0].name),
        op_types_to_quantize=_YOLO_OPERATORS,
        nodes_to_exclude=_after_last_activation(graph) + [n.name for n in graph.node if n.name.startswith(_SENSITIVE)],
        per_channel=True,
        reduce_range=True,
        activation_type=QuantType.QUInt8,
        extra_options={"CalibMovingAverage": True},
    )


def _folded(path: Path) -> Path:
    folded = path.with_name("folded.onnx")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folded)
    onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    return folded


def _spell_out_softmax(graph: onnx.GraphProto) -> None:
    """ONNX Runtime transposes for a softmax over the 16 bins of a box's side, which takes a tenth of the time."""
    for place, node in enumerate(graph.node):
        if node.name.endswith("/dfl/Softmax"):
            powers, axes, total = (f"{node.name}/{part}" for part in ("powers", "axes", "total"))
            graph.initializer.append(onnx.numpy_helper.from_array(np.array([node.attribute[0].i]), axes))
            graph.node.insert(place, onnx.helper.make_node("Exp", node.input, [powers], powers))
            graph.node.insert(place + 1, onnx.helper.make_node("ReduceSum", [powers, axes], [total], total))
            node.CopyFrom(onnx.helper.make_node("Div", [powers, total], node.output, node.name))
            return


def _after_last_activation(graph: onnx.GraphProto) -> list[str]:
    """The nodes that no SiLU depends on. They make pixels and weak scores, for which 256 levels are too few."""
    gates = {(node.input[0], node.output[0]) for node in graph.node if node.op_type == "Sigmoid"}
    needed: set[str] = set()
    names = []
    for node in reversed(graph.node):
        if tuple(node.input) in gates or needed.intersection(node.output):
            needed.update(node.input)
        else:
            names.append(node.name)
    return names


class _Calibration(CalibrationDataReader):
    def __init__(self, input_name: str) -> None:
        self._inputs = ({input_name: planes} for planes in _crops())

    def get_next(self) -> dict[str, Array] | None:
        return next(self._inputs, None)


def _crops() -> Iterator[Array]:
    """Of Ultralytics' sample photographs and of the demo clip."""
    from ultralytics.utils import ASSETS  # slow to import, and DINOv2 has no need of it

    photographs = [cv2.imread(str(path)) for path in sorted(ASSETS.glob("*.jpg"))]
    renders = [frame.bgr for frame in itertools.islice(VideoSource(_DEMO), 0, None, 25)]
    rng = np.random.default_rng(0)
    for bgr in photographs * 3 + renders:
        assert bgr is not None
        side = int(min(bgr.shape[:2]) * rng.uniform(0.5, 1))
        y, x = (rng.integers(length - side + 1) for length in bgr.shape[:2])
        yield cv2.dnn.blobFromImage(bgr[y : y + side, x : x + side], 1 / 255, (_CALIBRATION_PX,) * 2, swapRB=True)
