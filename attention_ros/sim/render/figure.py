"""A dressed body mesh, stretched over the simulator's skeleton so that it agrees with the true keypoints."""

import numpy as np
from numpy.random import Generator

from attention_ros.scene import Array
from attention_ros.sim.animation import Pose
from attention_ros.sim.body import BUILDS, EYES, SIDES, Body
from attention_ros.sim.chance import pick
from attention_ros.sim.render.bodies import bodies
from attention_ros.sim.render.cache import Arrays
from attention_ros.sim.space import affine, frame_along, length, rotation, turn

_SKINS = ((0.93, 0.75, 0.65), (0.87, 0.67, 0.55), (0.76, 0.56, 0.42), (0.58, 0.4, 0.28), (0.4, 0.27, 0.2))
_HAIR = ((0.08, 0.07, 0.06), (0.25, 0.16, 0.1), (0.55, 0.42, 0.25))
_TROUSERS = ((0.16, 0.22, 0.4), (0.13, 0.13, 0.15), (0.45, 0.4, 0.3), (0.35, 0.36, 0.38))
_CURL_RAD = (1.0, 1.2, 0.7)


def _bone(start: Array, end: Array, sideways: Array, girth: float) -> Array:
    axes = frame_along(end - start, sideways) * girth
    axes[..., 0] = end - start
    return affine(start, axes)


def _limbs(joints: list[Array], hand: Array, knee_axis: Array, girth: float) -> dict[str, Array]:
    """A frame for each segment of one side's limbs, by the start of the names of Anny's bones in it."""
    shoulder, elbow, wrist, hip, knee, ankle = joints
    hinge = np.cross(elbow - shoulder, wrist - elbow)
    return {
        "upperarm": _bone(shoulder, elbow, hinge, girth),
        "lowerarm01": _bone(elbow, wrist, hinge, girth),
        "lowerarm02": _bone(elbow, wrist, hand[..., 2], girth),
        "wrist metacarpal finger": affine(wrist, hand * girth),
        "upperleg": _bone(hip, knee, knee_axis, girth),
        "lowerleg": _bone(knee, ankle, knee_axis, girth),
    }


class Figure:
    """`mesh` is the body at rest, and `vertices(frame)` replaces its vertices."""

    def __init__(self, rng: Generator, pose: Pose) -> None:
        data = bodies()
        self._bones: list[str] = data["bones"].tolist()
        self._joints = dict(zip(self._bones, data["joints"][pose.body.build].astype(float), strict=True))
        self._weights = data["weights"]
        vertices = self._dress(rng, pose.body)
        self.mesh: Arrays = {
            "vertices": vertices,
            "faces": data["faces"],
            "ends": np.array([len(data["faces"])]),
            "textures": np.full((1, 1, 1, 3), 255, np.uint8),
        }
        self._moves = self._retarget(pose)[:, :, :3].reshape(len(pose.skull), -1, 12).astype("f4")

    def vertices(self, frame: int) -> Array:
        rest = self.mesh["vertices"]
        moves = (self._weights @ self._moves[frame]).reshape(-1, 3, 4)
        posed = rest.copy()
        posed[:, :3] = turn(moves[..., :3], rest[:, :3]) + moves[..., 3]
        posed[:, 3:6] = turn(moves[..., :3], rest[:, 3:6])
        return posed

    def _named(self, starts: str, suffix: str = "") -> list[int]:
        return [
            n for n, name in enumerate(self._bones) if name.startswith(tuple(starts.split())) and name.endswith(suffix)
        ]

    def _middle(self, bone: str) -> Array:
        return (self._joints[f"{bone}.L"] + self._joints[f"{bone}.R"]) / 2

    def _retarget(self, pose: Pose) -> Array:
        """For each frame and bone, the map (4, 4) from the mesh at rest to the world."""
        trunk, scale = pose.trunk, pose.body.scale
        moves = np.empty((len(pose.skull), len(self._bones), 4, 4))

        def carry(bones: list[int], rest: Array, origin: Array, axes: Array) -> None:
            moves[:, bones] = (affine(origin, axes * scale) @ affine(-rest, np.eye(3)))[:, None]

        carry(self._named("root pelvis spine"), self._middle("upperleg01"), trunk.pelvis, trunk.belly)
        chest = self._named("spine02 spine01 clavicle shoulder neck01")
        carry(chest, self._middle("upperarm01"), trunk.shoulders.mean(axis=1), trunk.chest)
        head = self._named("head eye neck02 neck03")
        carry(head, self._middle("eye"), pose.on_head(EYES - (0.01, 0, 0))[:, 0], pose.head)
        for bones in (self._named("neck02"), self._named("spine03")):
            moves[:, bones] = (moves[:, bones] + moves[:, chest[:1]]) / 2

        for side, suffix in enumerate((".L", ".R")):
            names = "upperarm01 lowerarm01 wrist upperleg01 lowerleg01 foot finger2-1 finger3-1 finger5-1"
            *joints, index, middle, little = (self._joints[name + suffix] for name in names.split())
            hand = frame_along(middle - joints[2], SIDES[side] * np.cross(middle - joints[2], index - little))
            at_rest = _limbs(joints, hand, np.array((0.0, 1, 0)), 1)
            posed = [
                part[:, side]
                for part in (trunk.shoulders, pose.elbows, pose.wrists, trunk.hips, pose.knees, pose.ankles)
            ]
            knee_axis = np.cross(posed[4] - posed[3], posed[5] - posed[4])
            for starts, frame in _limbs(posed, pose.hands[:, side], knee_axis, scale).items():
                moves[:, self._named(starts, suffix)] = (frame @ np.linalg.inv(at_rest[starts]))[:, None]
            carry(self._named("foot toe", suffix), joints[5], pose.ankles[:, side], pose.feet[:, side])
            self._curl(moves, suffix, hand, pose.curl[:, side] - 0.25)
        return moves

    def _curl(self, moves: Array, suffix: str, hand: Array, curl: Array) -> None:
        for finger in range(2, 6):
            parent = self._bones.index("wrist" + suffix)
            for joint, full_rad in enumerate(_CURL_RAD, 1):
                name = f"finger{finger}-{joint}{suffix}"
                axes, pivot = hand @ rotation(full_rad * curl) @ hand.T, self._joints[name]
                bone = self._bones.index(name)
                moves[:, bone], parent = moves[:, parent] @ affine(pivot - axes @ pivot, axes), bone

    def _dress(self, rng: Generator, body: Body) -> Array:
        data, build = bodies(), BUILDS[body.build]
        skin, normals = data["skins"][body.build], data["normals"][body.build]

        def part(starts: str) -> Array:
            return self._weights[:, self._named(starts)].sum(axis=1) > 0.5

        shoes = part("foot toe")
        covered = part(
            "root pelvis spine clavicle shoulder upper lowerleg foot toe" + " lowerarm" * (rng.random() < 0.6)
        )
        below_belt = (0.5 + (self._middle("upperleg01")[2] + 0.06 - skin[:, 2:]) / 0.05).clip(0, 1)
        colours = np.tile(pick(rng, _SKINS), (len(skin), 1))
        colours[covered] = rng.uniform(0.05, 0.35) + rng.uniform(0, 0.5, 3)
        colours += (covered & ~part("lowerarm"))[:, None] * below_belt * (pick(rng, _TROUSERS) - colours)
        colours[shoes] = rng.uniform(0.08, 0.4)

        forward, sideways, up = (skin - self._middle("eye")).T
        hairline = np.interp(forward, (-0.13, -0.085, -0.03, 0), (-0.07 - 0.04 * build.gender, 0.01, 0.03, 0.062))
        hair = part("head neck03") & (up > hairline)
        brows = (abs(up - 0.02) < 0.0045) & (abs(abs(sideways) - 0.033) < 0.022) & (forward > 0)
        colours[hair | brows] = (0.72, 0.72, 0.7) if build.age > 0.9 else pick(rng, _HAIR)
        colours[(abs(up + 0.071) < 0.008) & (abs(sideways) < 0.022) & (forward > 0.015)] *= (0.88, 0.66, 0.68)
        colours[part("eye")] = 0.85
        for suffix in (".L", ".R"):
            colours[part("eye") & (length((skin - self._joints["eye" + suffix])[:, 1:]) < 0.0075)] = 0.1

        normals = np.where(covered[:, None], data["clothed_normals"][body.build], normals)
        thickness_m = 0.015 * covered + 0.012 * hair
        surface = np.where(covered[:, None], data["clothed"][body.build], skin) + thickness_m[:, None] * normals
        return np.column_stack([surface, normals, np.zeros((len(skin), 2)), colours]).astype("f4")
