"""How two ways of running differ on one video: how often they give the same answer, and how much later one gives it.

Answers are a dictionary from frame number to the surest attended object, at 30 frames a second.
"""

from unittest.mock import patch

import numpy as np

from attention_ros import analyse, geometry
from attention_ros.perception import detector, pace, pose
from attention_ros.scene import Objects

FPS = 30
SAME_THING = 0.3
STANDS_FRAMES = 15


def answers_of(video, **settings):
    """What `run` answers."""
    answers = {}
    for result in analyse(video, **settings):
        attended = [each.attended for each in result.attention if len(each.attended)]
        surest = max(attended, key=lambda objects: objects.scores[0], default=Objects.empty())
        answers[result.observation.index] = surest[:1]
    return answers


def with_nothing_skipped(video):
    """Every network on every frame."""
    with (
        patch.object(pose, "_FLOW_S", 0),
        patch.object(detector, "_ROOM_KEPT_NS", 0),
        patch.object(pace, "_AT_REST_TORSOS", -1),
    ):
        return answers_of(video, detector_rate_hz=FPS)


def same(one, other):
    if not len(one) or not len(other):
        return len(one) == len(other)
    return geometry.iou(one.xyxy[:1], other.xyxy[:1])[0, 0] >= SAME_THING


def turns(answers):
    """The stretches of frames in which a new object stands for at least half a second."""
    frames = sorted(answers)
    starts = [row for row in range(1, len(frames)) if not same(answers[frames[row - 1]], answers[frames[row]])]
    stretches = np.split(frames, starts)[1:]
    return [stretch for stretch in stretches if len(stretch) >= STANDS_FRAMES and len(answers[stretch[0]])]


def compared(answers, reference):
    """A delay runs from a turn of the reference until the answers name that object too."""
    agreed = {frame: same(answers[frame], reference[frame]) for frame in answers.keys() & reference.keys()}
    found = [[frame - turn[0] for frame in turn if agreed.get(frame)] for turn in turns(reference)]
    delays_s = [frames[0] / FPS for frames in found if frames]
    figures = {"same_answer": np.mean(list(agreed.values())), "turns": len(found), "turns_followed": len(delays_s)}
    return figures | ({"delay_median_s": np.median(delays_s), "delay_most_s": max(delays_s)} if delays_s else {})
