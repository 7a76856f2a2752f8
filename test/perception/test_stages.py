"""Real networks on the rendered demo clip, whose labels are exact."""

from dataclasses import replace
from importlib import resources

import cv2
import numpy as np
import pytest

from attention_ros import geometry
from attention_ros.io.labels import read_labels
from attention_ros.io.sources import open_source
from attention_ros.perception.detector import DetectorStage
from attention_ros.perception.motion import CameraMotion
from attention_ros.perception.patches import Crop
from attention_ros.perception.pose import PoseStage
from attention_ros.scene import HELD, Frame, People, View
from attention_ros.settings import Settings

DEMO = resources.files("attention_ros") / "demo"


@pytest.fixture(scope="module")
def clip():
    labels = {label.frame: label for label in read_labels(next(DEMO.glob("demo.labels.*")))}
    return [(frame, labels[frame.index]) for frame in open_source(DEMO / "demo.mp4") if frame.index in labels]


def test_a_walking_person_keeps_one_id_and_a_still_camera_stays_still(clip):
    pose = PoseStage(Settings())
    for frame, label in clip[:60:2]:
        seen = pose.step(frame)
        assert seen.people.ids == ("1",)
        assert geometry.iou(seen.people.xyxy, label.person_xyxy[None]) > 0.6
        assert seen.view == View()


@pytest.mark.parametrize("copies", [2, 6])
def test_several_people_keep_their_own_ids(clip, copies):
    pose, ids = PoseStage(Settings()), set()
    for frame, label in clip[:12:2]:
        left = int(np.clip(geometry.centres(label.person_xyxy)[0] - 110, 0, frame.size[0] - 220))
        people = pose.step(replace(frame, bgr=np.hstack([frame.bgr[:, left : left + 220]] * copies))).people
        ids.add(people[np.argsort(people.xyxy[:, 0])].ids)
    assert [len(set(each)) for each in ids] == [copies]


@pytest.mark.parametrize("zoom", [0.5, 6])
def test_boxes_are_in_source_pixels_after_the_resolution_changes(clip, zoom):
    (frame, label), pose = clip[0], PoseStage(Settings())
    pose.step(frame)
    people = pose.step(Frame(1, frame.stamp_ns + 10**7, cv2.resize(frame.bgr, None, fx=zoom, fy=zoom))).people
    assert geometry.iou(people.xyxy, zoom * label.person_xyxy[None]).tolist() > [[0.7]]


@pytest.mark.parametrize("shape", [(2, 2), (1, 900), (480, 640)])
def test_a_blank_picture_of_any_shape_has_nobody_and_nothing_strong(shape):
    pose, detector = PoseStage(Settings()), DetectorStage(Settings(held_objects=False))
    frames = [Frame(index, index * 10**9, np.zeros((*shape, 3), np.uint8)) for index in range(2)]
    for frame in frames:
        assert len(pose.step(frame).people) == 0
        assert detector.step(frame, People.empty()).scores.max(initial=0) < 0.3


def test_every_variant_of_a_look_finds_the_fridge_in_the_same_place(clip):
    frame, label = next(pair for pair in clip if pair[1].attended.labels == ("refrigerator",))
    people, detector = PoseStage(Settings()).step(frame).people, DetectorStage(Settings())
    for look in range(4):
        found = detector.step(replace(frame, stamp_ns=look * 10**9), people)
        on_it = found[geometry.iou(found.xyxy, label.attended.xyxy)[:, 0] > 0.7]
        assert "refrigerator" in on_it.labels
        assert "person" not in found.labels


def test_the_cup_in_the_hand_is_found_without_its_class(clip):
    drinking = [pair for pair in clip if pair[1].phase == "use" and pair[1].attended.labels == ("cup",)][::8]
    pose, detector, hits = PoseStage(Settings()), DetectorStage(Settings()), []
    for frame, label in drinking:
        found = detector.step(frame, pose.step(frame).people)
        best = found[np.array(found.labels) == HELD][:1]
        hits.append(geometry.iou(best.xyxy, label.attended.xyxy).max() > 0.3)
    assert np.mean(hits) > 0.5


@pytest.mark.parametrize(
    ("step_ns", "someone", "looks"),
    [(33_333_333, True, 5), (16_666_667, True, 3), (33_333_333, False, 2), (0, True, 5)],
    ids=["30 Hz", "60 Hz", "nobody", "frozen stamps"],
)
def test_the_detector_paces_itself_by_the_stamps(step_ns, someone, looks):
    people = People(("1",), [[0, 0, 9, 9]], [1], np.zeros((1, 17, 3)))[: int(someone)]
    detector = DetectorStage(Settings(held_objects=False, hand_crops=False))
    frames = (Frame(index, index * step_ns, np.zeros((16, 64, 3), np.uint8)) for index in range(30))
    assert sum(detector.step(frame, people) is not None for frame in frames) == looks


def test_the_cameras_pan_and_zoom_are_recovered(clip):
    picture, motion = clip[0][0].bgr, CameraMotion()
    for step in range(20):
        truth = View(-4.0 * step, -1.0 * step, 1 + 0.01 * step)
        placing = np.array([[truth.scale, 0, truth.x], [0, truth.scale, truth.y]])
        view = motion.step(cv2.warpAffine(picture, placing, (560, 420)), step / 30, np.empty((0, 4)))
    middle = np.array([100.0, 100, 450, 350])
    assert view.move(middle) == pytest.approx(truth.move(middle), abs=4)


@pytest.mark.parametrize(("mirrored", "in_grid"), [(False, [1, 2, 4, 6]), (True, [10, 2, 13, 6])])
def test_boxes_go_into_a_crops_grid_and_back(mirrored, in_grid):
    crop, box = Crop(np.array([100.0, 50, 240, 190]), mirrored), np.array([[110.0, 70, 140, 110]])
    assert crop.boxes_to_grid(box).tolist() == [in_grid]
    assert crop.boxes_to_source(crop.boxes_to_grid(box)) == pytest.approx(box)
