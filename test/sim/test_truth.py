from collections import Counter

import numpy as np

from attention_ros.geometry import centres, gaps, sizes
from attention_ros.sim.camera import TO_OPTICAL, Camera
from attention_ros.sim.episode import generate
from attention_ros.sim.item import Item, Trajectory
from attention_ros.sim.space import length, rotation, unit, unturn
from attention_ros.sim.truth import observe


def test_labelled_objects_are_among_that_frames_tracks(truths):
    for observations, labels in truths:
        for label in labels:
            tracked = observations[label.frame].detections
            rows = [tracked.ids.index(one) for one in label.attended.ids]
            assert np.array_equal(tracked.xyxy[rows], label.attended.xyxy)
            assert (label.phase == "none") == (not rows)


def test_about_a_fifth_of_labels_are_idle_and_every_phase_is_there(truths):
    phases = Counter(label.phase for _, labels in truths for label in labels)
    assert set(phases) == {"approach", "reach", "use", "none"}
    assert 0.12 < phases["none"] / phases.total() < 0.32


def test_gaze_points_lie_along_the_gaze_and_eyes_differ_from_the_head(episodes, truths):
    angles_deg, intentions = [], set()
    for episode, (_, labels) in zip(episodes, truths, strict=True):
        forward = unturn(episode.camera.axes, episode.poses[0].head[..., 0])
        for label in (label for label in labels[::5] if label.gaze and len(episode.actors) == 1):
            gaze = label.gaze
            intentions.add(gaze.intention)
            angles_deg.append(np.degrees(np.arccos(forward[label.frame] @ gaze.direction)))
            if gaze.point is not None:
                assert length(unit(gaze.point - gaze.origin) - gaze.direction) < 0.05
    assert intentions == {"locate", "direct", "guide", "check"}
    assert 15 < np.median(angles_deg) < 35


def test_during_a_reach_the_eyes_are_mostly_on_its_object(episodes, truths):
    on_target = [
        gaps(label.attended.xyxy[0], episode.camera.pixels(label.gaze.point)) < 15
        for episode, (_, labels) in zip(episodes, truths, strict=True)
        for label in labels
        if label.phase == "reach" and label.gaze.point is not None
    ]
    assert np.mean(on_target) > 0.8


def test_under_a_panning_camera_the_view_follows_still_objects():
    observations, _ = observe(generate(2, task="open_fridge", fps=10, mount="panning"))
    moved_px, left_px = [], []
    for before, after in zip(observations, observations[5:], strict=False):
        now = dict(zip(after.detections.ids, after.detections.xyxy, strict=True))
        for name, box in zip(before.detections.ids, before.detections.xyxy, strict=True):
            if name in now and sizes(box).max() < 60:
                moved_px.append(length(centres(now[name]) - centres(box)))
                left_px.append(length(centres(now[name]) - after.view.since(before.view).move(centres(box))))
    assert np.mean(moved_px) > 5
    assert np.mean(left_px) < 0.25 * np.mean(moved_px)


def test_a_door_that_fills_the_picture_has_the_picture_as_its_box_and_none_from_behind():
    door = Item.draw(np.random.default_rng(0), "door")
    boxes = [
        Camera(np.array([(0.5, 0, 1)]), rotation([yaw]) @ TO_OPTICAL, 600).box(door, Trajectory.still(door))[0]
        for yaw in (np.pi, 0)
    ]
    np.testing.assert_allclose(boxes, [(0, 0, 639, 479), (0, 0, 0, 0)])
