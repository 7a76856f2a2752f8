"""ONNX Runtime sessions that share a small CPU politely."""

from pathlib import Path
from typing import TypeVar

import onnxruntime
from pydantic import BaseModel, ValidationError

from attention_ros.errors import UserError, describe

CARD_KEY = "attention_ros"
_Card = TypeVar("_Card", bound=BaseModel)


def open_session(path: Path, threads: int = 1, cuda: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It would keep one plan for every input shape.
    options.log_severity_level = 3
    wanted = ["CUDAExecutionProvider"] * cuda + ["CPUExecutionProvider"]
    providers = [name for name in wanted if name in onnxruntime.get_available_providers()]
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=providers)
    except Exception as error:  # ONNX Runtime's errors share no narrower base class.
        raise UserError(f"{path} is not a usable ONNX model ({type(error).__name__}); get it again") from None


def read_card(session: onnxruntime.InferenceSession, kind: type[_Card], path: Path) -> _Card:
    """What one of our own weights files says about itself. Only training writes it."""
    try:
        return kind.model_validate_json(session.get_modelmeta().custom_metadata_map.get(CARD_KEY, "{}"))
    except ValidationError as error:
        raise UserError(
            f"{path} does not hold the weights that are needed here ({describe(error)}); "
            "give a file from the matching `attention-ros train`"
        ) from None
