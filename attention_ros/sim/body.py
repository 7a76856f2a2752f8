"""A person's build and manner, and the skeleton that follows from them. Pairs are always left, then right."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from attention_ros.scene import Array
from attention_ros.sim.space import across, length, rotation, turn, unit, vector

SIDES = np.array([1.0, -1.0])

# Lengths in metres for a person 1.7 m tall.
THIGH, SHIN, ANKLE, UPPER_ARM, FOREARM, PALM = 0.415, 0.415, 0.072, 0.28, 0.25, 0.085
HIP_HEIGHT = 0.899
HIPS = vector(0, 0.1 * SIDES, 0)
SHOULDERS = vector(0.005, 0.172 * SIDES, 0.295)
WAIST, NECK, SKULL = np.array([(-0.015, 0, 0.155), (0.015, 0, 0.39), (0.03, 0, 0.1)])
EYES, MOUTH = np.array([(0.09, 0, 0.042), (0.11, 0, -0.035)])
FACE = np.array([(0.122, 0, 0.005), *vector(0.092, 0.032 * SIDES, 0.042), *vector(0, 0.078 * SIDES, 0.02)])


@dataclass(frozen=True)
class Build:
    """The values of the Anny body model, each from 0 to 1."""

    gender: float
    age: float
    weight: float
    muscle: float


BUILDS = tuple(
    Build(gender, age, weight, muscle)
    for gender in (0.0, 1.0)
    for age, weight, muscle in ((0.6, 0.35, 0.5), (0.7, 0.6, 0.6), (0.85, 0.95, 0.3), (1.0, 0.3, 0.3), (1.0, 0.8, 0.3))
)


@dataclass(frozen=True)
class Body:
    """`pace` scales the speed of everything, and `head_share` is how much of a look the head does for the eyes."""

    build: int
    height_m: float
    pace: float
    stoop_rad: float
    unsteadiness: float
    head_share: float
    better_hand: int

    @classmethod
    def draw(cls, rng: Generator) -> Body:
        build = int(rng.integers(len(BUILDS)))
        frailty = rng.uniform(0.2, 1) if BUILDS[build].age > 0.9 else rng.uniform(0, 0.15)
        return cls(
            build=build,
            height_m=float(np.clip(rng.normal(1.77 - 0.12 * BUILDS[build].gender - 0.06 * frailty, 0.06), 1.5, 1.95)),
            pace=rng.uniform(0.9, 1.25) - 0.4 * frailty,
            stoop_rad=rng.uniform(0, 0.06) + 0.22 * frailty,
            unsteadiness=frailty,
            head_share=rng.uniform(0.5, 0.8),
            better_hand=int(rng.random() < 0.8),
        )

    @property
    def scale(self) -> float:
        return self.height_m / 1.7

    @property
    def arm_m(self) -> float:
        """From the shoulder to the middle of the palm."""
        return (UPPER_ARM + FOREARM + PALM) * self.scale


@dataclass(frozen=True, eq=False)
class Trunk:
    """Joints (..., 3), pairs of joints (..., 2, 3) and axes (..., 3, 3), in the world."""

    pelvis: Array
    waist: Array
    neck: Array
    hips: Array
    shoulders: Array
    facing: Array
    belly: Array
    chest: Array

    @classmethod
    def posed(cls, body: Body, pelvis: Array, heading: Array, bend: Array) -> Trunk:
        """`bend` (..., 3) is the chest's twist, forward lean and roll."""
        twist, lean, roll = np.moveaxis(bend, -1, 0)
        facing = rotation(heading)
        belly = facing @ rotation(0.3 * twist, 0.7 * lean, 0.6 * roll)
        chest = facing @ rotation(0, lean + body.stoop_rad, roll) @ rotation(twist)
        waist = pelvis + turn(belly, WAIST * body.scale)
        hips = pelvis[..., None, :] + turn(facing[..., None, :, :], HIPS * body.scale)
        shoulders = waist[..., None, :] + turn(chest[..., None, :, :], SHOULDERS * body.scale)
        return cls(pelvis, waist, waist + turn(chest, NECK * body.scale), hips, shoulders, facing, belly, chest)


def bend_limb(root: Array, goal: Array, upper_m: float, lower_m: float, towards: Array) -> tuple[Array, Array]:
    """The middle and end joints of a limb that gets as near to `goal` as it can, bending in the direction given."""
    axis = unit(goal - root)
    span = np.clip(length(goal - root), abs(upper_m - lower_m) + 0.03, 0.998 * (upper_m + lower_m))[..., None]
    along = (upper_m**2 - lower_m**2 + span**2) / (2 * span)
    return root + along * axis + np.sqrt(upper_m**2 - along**2) * across(towards, axis), root + span * axis
