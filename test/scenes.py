"""A stick figure in a room of boxes, for the tests of memory, window and models."""

import numpy as np

from attention_ros.scene import KEYPOINTS, Objects, Observation, People, View

SIZE = (640, 480)
CUP, BOOK, FRIDGE = [400, 200, 430, 235], [180, 210, 230, 235], [520, 40, 630, 400]
HAND_AT_SIDE, HAND_ON_CUP = (335, 270), (410, 220)
STILL = View()


def person(hand=HAND_AT_SIDE, person_id="1", view=STILL):
    """Facing right, with a torso of 120 pixels. `hand` is the right palm."""
    elbow = (np.array([335, 130]) + hand) / 2 + (0, 10)
    wrist = (np.array(hand) + 0.35 * elbow) / 1.35
    parts = {
        "nose": (322, 92), "right_eye": (316, 84), "right_ear": (298, 86), "left_ear": (304, 84),
        "left_shoulder": (275, 130), "right_shoulder": (335, 130), "left_elbow": (268, 195), "right_elbow": elbow,
        "left_wrist": (268, 255), "right_wrist": wrist, "left_hip": (285, 250), "right_hip": (325, 250),
    }  # fmt: skip
    keypoints = np.array(
        [(*view.move(np.array(parts[name])), 0.9) if name in parts else (0, 0, 0) for name in KEYPOINTS]
    )
    return People((person_id,), view.move(np.array([[255.0, 60, 350, 450]])), np.ones(1), keypoints[None])


def found(*things, view=STILL):
    """Each thing is (label, box) or (label, box, score)."""
    labels, boxes, scores = zip(*((*thing, 0.8)[:3] for thing in things), strict=True) if things else ((), (), ())
    return Objects(("",) * len(labels), labels, view.move(np.reshape(boxes, (-1, 4))), np.array(scores))


def shifted(box, dx, dy=0):
    return (np.array(box) + np.array((dx, dy, dx, dy))).tolist()


def stream(moments, rate_hz=10):
    """Each moment is (people, detections) or (people, detections, view)."""
    return [
        Observation(index, 10**9 + round(index * 1e9 / rate_hz), SIZE, *moment) for index, moment in enumerate(moments)
    ]
