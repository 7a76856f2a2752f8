"""Run as a child process: turns one checkpoint into an ONNX file beside it. A second argument asks for 8 bits."""

import sys
from pathlib import Path

from attention_ros.perception import quantise
from attention_ros.perception.patches import CROP_PX


def export_yolo(checkpoint: Path, in_8_bits: bool) -> None:
    from ultralytics import YOLO

    if checkpoint.suffix == ".pt":
        YOLO(str(checkpoint)).export(format="onnx", dynamic=True, simplify=False, opset=17, device="cpu")
    if in_8_bits:
        quantise.yolo(checkpoint.with_suffix(".onnx"))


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
    network.register_forward_hook(lambda module, inputs, output: output.last_hidden_state)
    target, picture = checkpoint.with_suffix(".onnx"), torch.zeros(1, 3, CROP_PX, CROP_PX)
    torch.onnx.export(network.eval(), (picture,), target, input_names=["picture"], opset_version=20, dynamo=False)
    quantise.transformer(target)


if __name__ == "__main__":
    given = Path(sys.argv[1])
    if given.suffix == ".safetensors":
        export_backbone(given)
    else:
        export_yolo(given, in_8_bits=len(sys.argv) > 2)
