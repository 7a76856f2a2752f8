"""Run as a child process: turns one Ultralytics checkpoint into an ONNX file beside it."""

import sys

if __name__ == "__main__":
    from ultralytics import YOLO

    YOLO(sys.argv[1]).export(format="onnx", dynamic=True, simplify=False, opset=17, device="cpu")
