"""Tasks and the gestures that they are made of, read from `tasks.yaml`."""

from functools import cache
from typing import Literal

from pydantic import Field

from attention_ros.sim.catalogue import Data, Triple, read_yaml
from attention_ros.sim.layouts import ROOMS


class Gesture(Data):
    """Brings the `touch` point of the held item to `offset_m` (forward, outward, up) from `at`, and works it there.

    Angles are the item's, in degrees, for the left hand; the right hand mirrors them. It is done up to `repeats` times.
    """

    at: Literal["mouth", "neck", "pelvis", "target"]
    offset_m: Triple = (0, 0, 0)
    touch: Literal["middle", "top", "tip"] = "middle"
    yaw: float = 0
    pitch: float = 0
    roll: float = 0
    palm_down: float | None = None
    both_hands: bool = False
    shake_m: Triple = (0, 0, 0)
    hertz: float = 1
    seconds: tuple[float, float] = (1, 2.5)
    repeats: int = 1
    eyes: Literal["on", "away"] = "on"


class Task(Data):
    """A step is a verb of `director.Director` and its arguments, where a list stands for one of its members.

    An argument is a gesture, a kind from the catalogue, or one of the `roles`. `seated` is the share of performances
    that are given from a seat, and `weight` says how often the task is drawn.
    """

    steps: tuple[tuple[str | tuple[str, ...], ...], ...]
    rooms: tuple[str, ...] = ROOMS
    roles: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    stands_on: dict[str, str] = Field(default_factory=dict)
    seated: float = 0
    weight: float = 1


class Repertoire(Data):
    gestures: dict[str, Gesture]
    tasks: dict[str, Task]


@cache
def repertoire() -> Repertoire:
    return Repertoire.model_validate(read_yaml("tasks.yaml"))
