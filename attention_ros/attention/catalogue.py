"""From the `model` setting to a model."""

import importlib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from attention_ros import models
from attention_ros.attention.baselines import HeadRay, Nearest
from attention_ros.attention.model import Model
from attention_ros.errors import UserError
from attention_ros.runtime import WeightsFile

_SHIPPED = ("relational", "heatmap")
_CLASSES = {"relational": "Relational", "heatmap": "Heatmap", "bincls": "BinCls"}


class _Card(BaseModel):
    model: Literal["relational", "heatmap", "bincls"]


def load_model(name: str) -> Model:
    for baseline in (Nearest, HeadRay):
        if name == baseline.name:
            return baseline()
    path = models.FOLDER / f"{name}.onnx" if name in _SHIPPED else Path(name).expanduser()
    if name == "bincls" and not path.is_file():
        raise UserError("no bincls weights are shipped; make some with `attention-ros train bincls` and name that file")
    if not path.is_file():
        choices = ", ".join([*_SHIPPED, Nearest.name, HeadRay.name])
        raise UserError(f"there is no model '{name}'; choose {choices} or a file of trained weights")
    file = WeightsFile(path)
    kind = file.card(_Card).model
    # Only the models that see pictures need OpenCV, which is slow to load.
    return getattr(importlib.import_module(f"attention_ros.attention.{kind}"), _CLASSES[kind])(file)
