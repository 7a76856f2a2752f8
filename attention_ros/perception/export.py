"""Run as a child process: turns one checkpoint into an ONNX file beside it. A second argument names a saving."""

import sys
from pathlib import Path
from typing import Any

from attention_ros.perception import quantise
from attention_ros.perception.patches import CROP_PX, GRID
from attention_ros.perception.weights import COARSE, INT8


def export_yolo(checkpoint: Path, saving: str) -> None:
    from ultralytics import YOLO

    if checkpoint.suffix == ".pt":
        network = YOLO(str(checkpoint))
        if saving == COARSE:
            _drop_finest_scale(network.get_submodule("model.model")[-1])
        network.export(format="onnx", dynamic=True, simplify=False, opset=17, device="cpu")
    if saving == INT8:
        quantise.yolo(checkpoint.with_suffix(".onnx"))


def _drop_finest_scale(head: Any) -> None:
    """A pose head's stride of 8 pixels takes a quarter of the time, and finds hardly anyone whom the others miss."""
    head.nl -= 1
    for name in ("f", "stride", "cv2", "cv3", "cv4"):
        setattr(head, name, getattr(head, name)[1:])


def export_backbone(checkpoint: Path) -> None:
    """Always in 8 bits, which is 2.4 times as fast."""
    import torch
    from transformers import Dinov2Config, Dinov2Model

    small = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
    network, report = Dinov2Model.from_pretrained(
        checkpoint.parent, config=small, attn_implementation="eager", local_files_only=True, output_loading_info=True
    )
    if report["missing_keys"]:
        sys.exit("it does not hold DINOv2-small")

    class Pooled(torch.nn.Module):
        """`pooling` averages the patches' embeddings into fewer tokens."""

        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def forward(self, picture: torch.Tensor, pooling: torch.Tensor) -> torch.Tensor:
            return network.layernorm(network.encoder(pooling @ network.embeddings(picture))[0])

    target = checkpoint.with_suffix(".onnx")
    torch.onnx.export(
        Pooled().eval(),
        (torch.zeros(1, 3, CROP_PX, CROP_PX), torch.eye(1 + GRID * GRID)),
        target,
        input_names=["picture", "pooling"],
        dynamic_axes={"pooling": {0: "tokens"}},
        opset_version=20,
        dynamo=False,
    )
    quantise.transformer(target)


if __name__ == "__main__":
    given = Path(sys.argv[1])
    if given.suffix == ".safetensors":
        export_backbone(given)
    else:
        export_yolo(given, sys.argv[2])
