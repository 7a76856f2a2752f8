"""Real networks on the rendered demo clip, whose labels are exact."""

from dataclasses import replace
from importlib import resources

import cv2
import numpy as np
import pytest
from scenes import STILL, person, shifted

from attention_ros import geometry
from attention_ros.io.labels import read_labels
from attention_ros.io.sources import open_source
from attention_ros.perception import weights
from attention_ros.perception.change import Thumbnail
from attention_ros.perception.detector import DetectorStage
from attention_ros.perception.flow import KeypointFlow
from attention_ros.perception.motion import CameraMotion
from attention_ros.perception.patches import Crop
from attention_ros.perception.pose import PoseStage
from attention_ros.perception.yolo import Boxes
from attention_ros.pipeline import perceive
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
    ("step_ns", "step_px", "looks"),
    [(33_333_333, 5, 5), (16_666_667, 5, 3), (33_333_333, 0, 3), (33_333_333, None, 3), (0, 0, 5)],
    ids=["30 Hz", "60 Hz", "at rest", "nobody", "frozen stamps"],
)
def test_the_detector_paces_itself_by_the_stamps_and_the_hands(step_ns, step_px, looks):
    detector, looked = DetectorStage(Settings(held_objects=False, hand_crops=False)), 0
    for index in range(30):
        people = People.empty() if step_px is None else person((335 + step_px * index, 270))
        looked += detector.step(Frame(index, index * step_ns, np.zeros((16, 64, 3), np.uint8)), people) is not None
    assert looked == looks


def test_in_an_empty_room_a_changed_picture_is_looked_at_afresh(clip):
    detector, room = DetectorStage(Settings(held_objects=False)), clip[0][0].bgr
    pictures = [np.zeros_like(room), room, room]
    blank, first, again = (detector.step(Frame(0, i * 10**9, bgr), People.empty()) for i, bgr in enumerate(pictures))
    assert "refrigerator" in set(first.labels) - set(blank.labels)
    assert (again.labels, again.xyxy.tolist()) == (first.labels, first.xyxy.tolist())


def test_a_small_change_in_an_empty_room_waits_a_moment_for_its_look(clip):
    detector, room = DetectorStage(Settings(held_objects=False)), clip[0][0].bgr
    marked = cv2.rectangle(room.copy(), (20, 20), (60, 60), (0, 0, 255), cv2.FILLED)
    frames = (Frame(0, i * 10**9, bgr) for i, bgr in enumerate([room, marked, marked]))
    first, soon, later = (detector.step(frame, People.empty()).xyxy.tolist() for frame in frames)
    assert first == soon != later


def test_with_someone_there_the_room_is_kept_for_a_moment_or_while_it_is_unchanged(clip):
    frame, detector = clip[0][0], DetectorStage(Settings(held_objects=False))
    people, lower = PoseStage(Settings()).step(frame).people, np.roll(frame.bgr, 20, axis=0)

    def fridge(time_s, bgr, view=STILL):
        found = detector.look(Frame(0, round(time_s * 1e9), bgr), people, view)
        return found.xyxy[found.labels.index("refrigerator")]

    first = fridge(0, frame.bgr)
    assert fridge(0.2, lower, View(0, 20)) == pytest.approx(shifted(first, 0, 20))
    assert fridge(0.4, frame.bgr).tolist() == first.tolist()
    assert fridge(0.6, lower)[1] == pytest.approx(first[1] + 20, abs=8)


def test_eight_bits_find_the_same_boxes_as_the_file_as_it_is(clip):
    whole = Settings(detector_weights="yolo11n.onnx", held_objects=False)
    assert weights.fingerprint(whole) != weights.fingerprint(Settings(held_objects=False))
    frame = Frame(0, 0, cv2.resize(clip[32][0].bgr[:, ::-1], None, fx=1.3, fy=1.3))
    exact, quick = (next(perceive([frame], settings))[1] for settings in (whole, Settings(held_objects=False)))
    assert exact.detections.scores.tolist() != quick.detections.scores.tolist()
    strong = exact.detections[exact.detections.scores > 0.4]
    assert geometry.iou(strong.xyxy, quick.detections.xyxy).max(axis=1).min() > 0.6


def test_the_pose_network_without_its_finest_scale_gives_the_same_person(clip):
    whole = Settings(pose_weights="yolo11n-pose.pt")
    assert (
        weights.onnx_file("yolo11n-pose", whole).stat().st_size
        < weights.onnx_file(whole.pose_weights, whole).stat().st_size
    )
    exact, quick = (PoseStage(settings).step(clip[32][0]).people for settings in (whole, Settings()))
    assert len(exact) == 1
    assert quick.keypoints == pytest.approx(exact.keypoints, abs=0.11)


@pytest.mark.parametrize("someone_there", [False, True])
def test_a_person_who_enters_a_still_room_is_noticed_at_once(clip, someone_there):
    (frame, _), pose = clip[0], PoseStage(Settings())
    blank = np.full_like(frame.bgr, 120)
    for index in range(14):
        bgr = np.hstack([frame.bgr if someone_there else blank, frame.bgr if index >= 11 else blank])
        people = pose.step(Frame(index, index * 10**8, bgr)).people
        assert len(people) == someone_there or index >= 11
    assert len(people) == someone_there + 1


@pytest.mark.parametrize(("shift_px", "followed"), [(3, True), (60, False)])
def test_flow_moves_the_keypoints_with_the_picture_or_gives_up(clip, shift_px, followed):
    frame = clip[20][0]  # At first a wrist is on the picture's edge.
    people = PoseStage(Settings()).step(frame).people
    flow = KeypointFlow(frame.bgr, Boxes(people.xyxy, people.scores, np.zeros(1), people.keypoints))
    moved = flow.at(np.roll(frame.bgr, shift_px, axis=1), wrists_needed=True)
    assert (moved is not None) == followed
    if followed:
        assert moved.extras - people.keypoints == pytest.approx(np.tile((shift_px, 0, 0), (1, 17, 1)), abs=1)


def test_the_cameras_pan_and_zoom_are_recovered(clip):
    picture, motion = clip[0][0].bgr, CameraMotion()
    for step in range(20):
        truth = View(-4.0 * step, -1.0 * step, 1 + 0.01 * step)
        placing = np.array([[truth.scale, 0, truth.x], [0, truth.scale, truth.y]])
        view = motion.step(Thumbnail(cv2.warpAffine(picture, placing, (560, 420))), step / 30, np.empty((0, 4)))
    middle = np.array([100.0, 100, 450, 350])
    assert view.move(middle) == pytest.approx(truth.move(middle), abs=4)


@pytest.mark.parametrize(("mirrored", "in_grid"), [(False, [1, 2, 4, 6]), (True, [10, 2, 13, 6])])
def test_boxes_go_into_a_crops_grid_and_back(mirrored, in_grid):
    crop, box = Crop(np.array([100.0, 50, 240, 190]), mirrored), np.array([[110.0, 70, 140, 110]])
    assert crop.boxes_to_grid(box).tolist() == [in_grid]
    assert crop.boxes_to_source(crop.boxes_to_grid(box)) == pytest.approx(box)
