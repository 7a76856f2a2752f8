"""One episode's world: the room, the people, everything that moves, and the camera."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from attention_ros.errors import UserError
from attention_ros.scene import Array
from attention_ros.sim.actor import Actor
from attention_ros.sim.animation import Pose, animate, trajectories
from attention_ros.sim.camera import Camera
from attention_ros.sim.casting import Plot, act
from attention_ros.sim.chance import DeadEndError, pick
from attention_ros.sim.framing import MOUNTS, Mount, set_up
from attention_ros.sim.item import Item, Trajectory
from attention_ros.sim.layouts import LAYOUTS, Split, furnish
from attention_ros.sim.room import Room
from attention_ros.sim.space import frame_along, length
from attention_ros.sim.tasks import repertoire

_SHOT_STEP_S = 0.8
_MISS_M = 0.015


@dataclass(frozen=True, eq=False)
class Episode:
    """`times_s` (T,) is each frame's time in the actors' scores. `seed` is for whatever else needs chance."""

    name: str
    seed: int
    fps: float
    plot: Plot
    room: Room
    actors: list[Actor]
    times_s: Array
    poses: list[Pose]
    paths: dict[Item, Trajectory]
    camera: Camera

    def __len__(self) -> int:
        return len(self.times_s)

    def stamp_ns(self, frame: int) -> int:
        return round((1 + frame / self.fps) * 1e9)


def generate(
    seed: int,
    number: int = 0,
    split: Split = "train",
    task: str | None = None,
    fps: float = 30.0,
    mount: Mount | None = None,
) -> Episode:
    """The same arguments always give the same episode, and `fps` changes only how often it is sampled."""
    if task is not None and task not in repertoire().tasks:
        raise UserError(f"no task is called {task!r}; choose one of {', '.join(repertoire().tasks)}")
    rng = np.random.default_rng([seed, number, split == "test"])
    while True:
        plot, chosen_mount = Plot.draw(rng, task), mount or pick(rng, MOUNTS)
        name = f"{split}-{seed}-{number:04d}-{plot.tasks[0]}"
        for _ in range(15):
            with suppress(DeadEndError):
                return _stage(rng, name, plot, furnish(plot.room, pick(rng, LAYOUTS[split])), chosen_mount, fps)


def _stage(rng: np.random.Generator, name: str, plot: Plot, room: Room, mount: Mount, fps: float) -> Episode:
    actors = act(rng, plot, room)
    seed = int(rng.integers(2**32))

    def play(times_s: Array) -> list[Pose]:
        return [animate(actor, times_s, np.random.default_rng([seed, n])) for n, actor in enumerate(actors)]

    for number, actor in enumerate(actors):
        if actor.contacts:
            when_s, sides, points = (np.array(column) for column in zip(*actor.contacts, strict=True))
            grips = animate(actor, when_s, np.random.default_rng([seed, number])).grips
            if length(grips[np.arange(len(sides)), sides] - points).max() > _MISS_M:
                raise DeadEndError("a hand falls short")

    begin_s, end_s = actors[0].begin_s, actors[0].now_s
    shot_s = np.arange(begin_s, end_s + _SHOT_STEP_S, _SHOT_STEP_S)
    items = room.furniture + room.props
    attended = {item for activity in actors[0].activities for item in activity.attended}
    fixtures = [item for item in items if item in attended and not item.kind.grip and item.kind.shape == "box"]
    camera = set_up(rng, mount, room, play(shot_s), fixtures, shot_s)

    times_s = np.arange(begin_s, end_s, 1 / fps)
    if not camera.still:
        position, axes = (CubicSpline(shot_s, values)(times_s) for values in (camera.position, camera.axes))
        camera = Camera(position, frame_along(axes[..., 0], axes[..., 1]), camera.focal_px)
    poses = play(times_s)
    return Episode(
        name, seed, fps, plot, room, actors, times_s, poses, trajectories(items, actors, poses, times_s), camera
    )
