"""What a turning camera costs: `python benchmarks/attention_pan.py DATA WORK`, after attention_recipe.py.

Each clip swings sideways by 12% of its width every four seconds, and the labels swing with it.
"""

import math
import sys
from dataclasses import replace

import cv2
import numpy as np
from attention_recipe import Recipe

from attention_ros import geometry
from attention_ros.evaluation.cache import observations
from attention_ros.evaluation.metrics import accuracy_gain
from attention_ros.io.sources import open_source
from attention_ros.settings import Settings


def swing_px(stamp_ns, width):
    return round(0.12 * width * math.sin(2 * math.pi * stamp_ns / 4e9))


def panned(video):
    for frame in open_source(video):
        shift = np.array([[1.0, 0, swing_px(frame.stamp_ns, frame.size[0])], [0, 1, 0]])
        yield replace(frame, bgr=cv2.warpAffine(frame.bgr, shift, frame.size, flags=cv2.INTER_NEAREST))


def main(recipe):
    def panned_labels(recording):
        frames, labels = list(observations(recording, Settings())), []
        for label in recipe.given_labels(recording):
            seen = frames[label.frame]
            shift = np.array([1, 0, 1, 0]) * swing_px(seen.stamp_ns, seen.size[0])
            attended = replace(label.attended, xyxy=geometry.clip_to(label.attended.xyxy + shift, seen.size))
            person = None if label.person_xyxy is None else label.person_xyxy + shift
            labels.append(replace(label, person_xyxy=person, attended=attended))
        return labels

    recipe.perceived("clips", "-panned", panned)
    still = recipe.score("as recorded", "clips", recipe.unseen_model)
    moving = recipe.score("panned", "clips", recipe.unseen_model, "-panned", panned_labels)
    print("change in accuracy:", accuracy_gain(moving, still))


if __name__ == "__main__":
    main(Recipe(*sys.argv[1:]))
