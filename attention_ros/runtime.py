"""ONNX Runtime sessions that share a small CPU politely."""

import contextlib
import functools
import sys
from pathlib import Path
from typing import TypeVar

import onnxruntime
from pydantic import BaseModel, ValidationError

from attention_ros import models
from attention_ros.errors import UserError, describe
from attention_ros.hashing import sha256

CARD_KEY = "attention_ros"
_CUDA = "CUDAExecutionProvider"
_Card = TypeVar("_Card", bound=BaseModel)


def uses_cuda(device: str) -> bool:
    return device == "auto" and _CUDA in onnxruntime.get_available_providers() and _cuda_starts()


@functools.cache
def _cuda_starts() -> bool:
    """The GPU build lists CUDA even with no GPU or no libraries, and would then run the heavier exports on the CPU."""
    with contextlib.redirect_stdout(sys.stderr):  # ONNX Runtime prints what is missing.
        onnxruntime.preload_dlls()  # those that pip installed with PyTorch
        return _CUDA in open_session(models.FOLDER / "held.onnx", cuda=True).get_providers()


def open_session(path: Path, threads: int = 1, cuda: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It would keep one plan for every input shape.
    options.log_severity_level = 3
    providers = [_CUDA] * cuda + ["CPUExecutionProvider"]
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=providers)
    except Exception as error:  # ONNX Runtime's errors share no narrower base class.
        raise UserError(f"{path} is not a usable ONNX model ({type(error).__name__}); get it again") from None


class WeightsFile:
    """One of our own trained networks. Its metadata holds a card, which only training writes."""

    def __init__(self, path: Path) -> None:
        self.path, self.session = path, open_session(path)

    def card(self, kind: type[_Card]) -> _Card:
        try:
            return kind.model_validate_json(self.session.get_modelmeta().custom_metadata_map.get(CARD_KEY, "{}"))
        except ValidationError as error:
            raise UserError(
                f"{self.path} does not hold the weights that are needed here ({describe(error)}); "
                "give a file from the matching `attention-ros train`"
            ) from None

    def identity(self) -> str:
        """Such as `relational@1a2b3c4d`."""
        return f"{self.card(_AnyCard).model}@{sha256(self.path)[:8]}"


class _AnyCard(BaseModel):
    model: str
