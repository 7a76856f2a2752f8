"""Small recordings and messages for the tests of reading, writing and scoring."""

import json
import subprocess
import sys
from fractions import Fraction

import av
import numpy as np
from hypothesis import HealthCheck, settings

from attention_ros.messages.bag import bag_writer, typestore
from attention_ros.scene import KEYPOINTS, Attention, Frame, Label, Objects, Observation, People, Result

seeded = settings(
    derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)

MESSAGES = bag_writer()
STEP_NS = 100_000_000
SIZE = (320, 240)
PERSON, CUP, BOOK = [100, 20, 200, 220], [220, 100, 260, 140], [20, 100, 60, 140]


def picture(seed=0, width=32, height=24):
    """Smooth, and different in each channel, so that it survives JPEG and shows swapped colours."""
    y, x = np.mgrid[:height, :width]
    return np.dstack([30 + 60 * x / width + seed % 50, 100 + 50 * y / height, 220 - 40 * x / width]).astype(np.uint8)


def noise(seed=0, width=32, height=24):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def header(stamp_ns=0, frame_id="camera"):
    return MESSAGES.header(stamp_ns, frame_id)


def image(pixels, encoding="bgr8", stamp_ns=0, frame_id="camera"):
    return MESSAGES.image(pixels, header(stamp_ns, frame_id), encoding)


def compressed(data, format_name, stamp_ns=0):
    message = typestore().types["sensor_msgs/msg/CompressedImage"]
    return message(header(stamp_ns), format_name, np.frombuffer(bytes(data), np.uint8))


def objects(*named_boxes, score=1.0):
    names = tuple(name for name, _ in named_boxes)
    return Objects(names, names, np.array([box for _, box in named_boxes]), np.full(len(names), score))


def people(*boxes, wrist=None):
    """Each person's nose is 20 pixels below the middle of their box's top."""
    keypoints = np.zeros((len(boxes), len(KEYPOINTS), 3))
    for points, box in zip(keypoints, boxes, strict=True):
        points[KEYPOINTS.index("nose")] = (box[0] + box[2]) / 2, box[1] + 20, 1
        if wrist:
            points[KEYPOINTS.index("right_wrist")] = *wrist, 1
    return People(tuple(str(row + 1) for row in range(len(boxes))), np.array(boxes), np.ones(len(boxes)), keypoints)


def result(index, *answers, boxes=(PERSON,), candidates=(("cup", CUP), ("book", BOOK)), score=1.0):
    """`answers` holds a (name, box) or None for each person."""
    seen = Observation(index, index * STEP_NS, SIZE, people(*boxes), objects(*candidates))
    attention = tuple(
        Attention(person_id, objects(*filter(None, [answer]), score=score))
        for person_id, answer in zip(seen.people.ids, answers, strict=True)
    )
    return Result(seen, seen.detections, attention, "1" if boxes else None)


def label(frame, phase, *attended, person=PERSON, task=None):
    return Label(frame, None if person is None else np.array(person, float), phase, objects(*attended), task)


def hand_at_cup_then_book(count=10, cup="cup"):
    """Observations on which `nearest` answers the cup for the first half, and then the book."""
    things = objects((cup, CUP), ("book", BOOK))
    wrists = [(240, 120) if index < count / 2 else (40, 120) for index in range(count)]
    return [Observation(i, i * STEP_NS, SIZE, people(PERSON, wrist=wrist), things) for i, wrist in enumerate(wrists)]


def frames(count=10):
    return [Frame(index, index * STEP_NS, picture(index, *SIZE)) for index in range(count)]


def write(writer, items):
    with writer:
        for item in items:
            writer.write(item)
    return writer.path


def write_video(path, pictures, times_ms=None, rotation=0):
    """Nearly lossless H.264, in the container that the name asks for."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("h264", 10, {"crf": "5", "preset": "ultrafast"})
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        for index, bgr in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(bgr, "bgr24")
            frame.pts, frame.time_base = times_ms[index] if times_ms else 100 * index, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()[1:]]


def command(*arguments):
    return [sys.executable, "-m", "attention_ros", *map(str, arguments)]


def attention_ros(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, check=False, timeout=300, **options)
