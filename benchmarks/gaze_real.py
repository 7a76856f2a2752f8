"""Limb lengths and object positions in real RGB-D frames, as figures and as a picture.

    python benchmarks/gaze_real.py FOLDER sheet.png

FOLDER holds `color/`, `depth/` (16-bit PNG) and `camera.json` (fx, fy, cx, cy, depth_unit_m).
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from attention_ros import overlay
from attention_ros.attention.stage import AttentionStage
from attention_ros.gaze.boxes import locate
from attention_ros.gaze.depth import DepthMap
from attention_ros.gaze.sighting import Space, Surveyor
from attention_ros.gaze.skeleton import JOINTS, PARENTS
from attention_ros.pipeline import perceive
from attention_ros.scene import Array, Frame, Intrinsics, Result
from attention_ros.settings import Settings

LIMBS = {
    "upper arm": [(f"{side}_shoulder", f"{side}_elbow") for side in ("left", "right")],
    "forearm": [(f"{side}_elbow", f"{side}_wrist") for side in ("left", "right")],
    "thigh": [(f"{side}_hip", f"{side}_knee") for side in ("left", "right")],
    "shoulder width": [("left_shoulder", "right_shoulder")],
    "trunk": [("neck", "pelvis")],
}
PX_PER_M, TILES = 130, 6


def frames(folder: Path) -> Iterator[Frame]:
    camera = json.loads((folder / "camera.json").read_text("utf-8"))
    intrinsics = Intrinsics(*(camera[name] for name in ("fx", "fy", "cx", "cy")))
    pairs = zip(sorted((folder / "color").iterdir()), sorted((folder / "depth").iterdir()), strict=True)
    for index, paths in enumerate(pairs):
        bgr, depth = (np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)) for path in paths)
        depth_m = np.where(depth > 0, depth * camera["depth_unit_m"], np.nan).astype(np.float32)
        yield Frame(index, index * 100_000_000, bgr[..., :3].copy(), depth_m=depth_m, intrinsics=intrinsics)


def limb_lengths(space: Space) -> Iterator[tuple[str, float]]:
    for person in space.people.values():
        skeleton = person.pose.skeleton
        for limb, pairs in LIMBS.items():
            for ends in ([JOINTS.index(name) for name in pair] for pair in pairs):
                if skeleton.seen[ends].all():
                    yield limb, float(np.linalg.norm(np.subtract(*skeleton.joints_m[ends])))
        yield "eyes above the floor", float(person.pose.heights_m(person.pose.eyes_m))


def from_above_and_aside(space: Space, result: Result, objects_m: list[Array]) -> Iterator[Array]:
    """Voxels in grey, skeletons in blue, gaze in red and objects in green."""
    if not space.people:
        return
    centre_m = np.mean([person.pose.skeleton.joints_m[:3] for person in space.people.values()], axis=(0, 1))
    for axes in (np.array([(1, 0, 0), (0, 0, -1)]), np.array([(0, 0, 1), (0, 1, 0)])):
        canvas = np.full((480, 480, 3), 255, np.uint8)

        def pixels(points_m: Array, axes: Array = axes) -> list[list[int]]:
            return ((np.reshape(points_m, (-1, 3)) - centre_m) @ axes.T * PX_PER_M + 240).astype(int).tolist()

        for points_m, radius, colour in (
            (space.voxels.centres_m, 1, (170,) * 3),
            (np.array(objects_m), 5, (0, 160, 0)),
        ):
            for pixel in pixels(points_m):
                cv2.circle(canvas, pixel, radius, colour, -1)
        for person in space.people.values():
            joints = pixels(person.pose.skeleton.joints_m)
            for joint in np.flatnonzero(person.pose.skeleton.seen):
                cv2.line(canvas, joints[joint], joints[PARENTS[joint]], (200, 80, 0), 2, cv2.LINE_AA)
        for gaze in filter(None, (attention.gaze for attention in result.attention)):
            start, end = pixels(
                np.array([gaze.origin, gaze.origin + gaze.direction if gaze.point is None else gaze.point])
            )
            cv2.arrowedLine(canvas, start, end, (0, 0, 220), 2, cv2.LINE_AA)
        yield canvas


def main(folder: Path, sheet: Path) -> None:
    settings = Settings(model="nearest", held_objects=False)
    stage, surveyor, tiles = AttentionStage(settings), Surveyor(), []
    lengths_m, places_m = defaultdict(list), defaultdict(list)
    for frame, observation in perceive(frames(folder), settings):
        assert frame.depth_m is not None and frame.intrinsics is not None
        result, space = (
            stage.step(observation, frame),
            surveyor.step(observation, DepthMap(frame.depth_m, frame.intrinsics)),
        )
        for limb, length_m in limb_lengths(space):
            lengths_m[limb].append(length_m)
        sure, objects_m = result.candidates[result.candidates.scores >= 0.25], []
        for object_id, label, xyxy in zip(sure.ids, sure.labels, sure.xyxy, strict=True):
            if box := locate(xyxy, space):
                objects_m.append(box.centre_m)
                places_m[f"{label} {object_id}"].append(np.append(box.centre_m, box.size_m))
        if views := list(from_above_and_aside(space, result, objects_m)):
            tiles.append(np.hstack([cv2.resize(overlay.draw(frame.bgr, result), (640, 480)), *views]))
    print(f"{len(tiles)} of {frame.index + 1} frames have a skeleton")
    for limb, values in lengths_m.items():
        print("{}: {:.2f} m ({:.2f} to {:.2f})".format(limb, *np.percentile(values, (50, 5, 95))))
    for name, boxes in places_m.items():
        middle = np.median(boxes, axis=0)
        off_m = np.percentile(np.linalg.norm((boxes - middle)[:, :3], axis=1), (50, 95)).round(3)
        print(f"{name}, {len(boxes)} frames: at {middle[:3].round(2)}, size {middle[3:].round(2)}, off by {off_m}")
    chosen = [tiles[index] for index in np.linspace(0, len(tiles) - 1, TILES).astype(int)]
    cv2.imwrite(str(sheet), np.hstack([np.vstack(chosen[: TILES // 2]), np.vstack(chosen[TILES // 2 :])]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
