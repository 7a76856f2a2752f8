"""The kinds of thing that a room can hold, read from `catalogue.yaml`."""

from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, TypeAdapter

Triple = tuple[float, float, float]


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Model(Data):
    """`top_m` is the height of the seat or worktop, where something rises above it. `handle` overrides the kind's."""

    mesh: str
    size_m: Triple
    top_m: float | None = None
    handle: Triple | None = None


class Kind(Data):
    """A kind without a `label` is scenery, which no track reports.

    A `solid` kind hides what is behind it, and a `surface` takes props. `grip` says where a hand takes it, and `handle`
    where a hand works it in place, as shares of its size from the middle of its base.
    """

    models: tuple[Model, ...]
    label: str | None = None
    shape: Literal["box", "round", "table", "seat"] = "box"
    solid: bool = True
    surface: bool = False
    grip: Literal["side", "top", "edge", "handle"] | None = None
    handle: Triple = (0.0, 0.0, 1.0)
    colour: Triple = (1.0, 1.0, 1.0)
    tinted: bool = False


def read_yaml(name: str) -> object:
    return yaml.safe_load(Path(__file__).with_name(name).read_text())


def meshes() -> list[str]:
    return [model.mesh for kind in kinds().values() for model in kind.models]


@cache
def kinds() -> dict[str, Kind]:
    return TypeAdapter(dict[str, Kind]).validate_python(read_yaml("catalogue.yaml"))
