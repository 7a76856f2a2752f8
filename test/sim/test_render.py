import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from attention_ros.errors import UserError
from attention_ros.geometry import iou
from attention_ros.perception.yolo import Yolo
from attention_ros.settings import Settings
from attention_ros.sim.episode import generate
from attention_ros.sim.render import cache, furniture
from attention_ros.sim.render.renderer import Renderer, frames, open_context
from attention_ros.sim.render.sensor import Sensor
from attention_ros.sim.truth import observe


@pytest.fixture(scope="module")
def shots(can_render):
    episodes = [generate(8, number, "test", fps=0.25) for number in range(6)]
    return [(episode, *observe(episode), list(frames(episode))) for episode in episodes]


def test_depth_under_a_clearly_seen_keypoint_is_that_of_the_flesh_over_it(shots):
    nearer_m = []
    for episode, observations, _, pictures in shots:
        joints = episode.camera.optical(episode.poses[0].keypoints)
        for seen, picture in zip(observations, pictures, strict=True):
            if seen.people.ids[:1] == ("1",):
                x, y, confidence = seen.people.keypoints[0].T
                depth_m = picture.depth_m[y.round().astype(int), x.round().astype(int)]
                nearer_m += list((joints[seen.index, :, 2] - depth_m)[(confidence == 1) & np.isfinite(depth_m)])
    assert len(nearer_m) > 200
    assert 0 < np.median(nearer_m) < 0.1
    assert np.mean(np.array(nearer_m) > -0.08) > 0.95, "keypoints fall beside the body"


def test_an_objects_box_is_around_the_pixels_it_covers(shots):
    overlaps = []
    for episode, observations, _, _ in shots[:3]:
        labelled = [item for item in episode.paths if item.kind.label]
        objects = observations[0].detections
        with closing(Renderer(replace(episode, paths={}, poses=[]))) as renderer:
            empty_m = renderer.draw(0)[1]
        for name, box in list(zip(objects.ids, objects.xyxy, strict=True))[::2]:
            item = labelled[int(name) - 1]
            with closing(Renderer(replace(episode, paths={item: episode.paths[item]}, poses=[]))) as renderer:
                y, x = np.nonzero(renderer.draw(0)[1] < empty_m - 1e-4)
            overlaps.append(iou(box[None], np.array([(x.min(), y.min(), x.max() + 1, y.max() + 1)]) - 0.5)[0, 0])
    assert len(overlaps) > 10
    assert np.median(overlaps) > 0.75
    assert np.mean(np.array(overlaps) > 0.5) > 0.85


def test_a_gaze_point_lies_on_the_depth_image(shots):
    errors_m = []
    for episode, _, labels, pictures in shots:
        for label in (label for label in labels if label.gaze and label.gaze.point is not None):
            x, y = episode.camera.pixels(label.gaze.point).round().astype(int)
            errors_m.append(abs(pictures[label.frame].depth_m[y, x] - label.gaze.point[2]))
    assert np.nanmedian(errors_m) < 0.08


def test_stock_yolo_finds_nine_in_ten_rendered_people(shots):
    network, found = Yolo(Settings().pose_weights, "pose", Settings()), []
    for _, observations, _, pictures in shots:
        for seen, picture in zip(observations, pictures, strict=True):
            found += list(iou(seen.people.xyxy, network.whole(picture.bgr, 0.25).xyxy).max(axis=1, initial=0) > 0.5)
    assert len(found) > 25
    assert np.mean(found) >= 0.9


def test_depth_noise_grows_with_distance_and_leaves_holes_at_edges():
    depth_m = np.tile(np.repeat(np.float32([1, 4]), 320), (480, 1))
    measured_m = Sensor(0).capture(0, np.zeros((480, 640, 3), np.uint8), depth_m)[1]
    assert 0.0005 < np.nanstd(measured_m[:, :300]) < 0.004
    assert 0.015 < np.nanstd(measured_m[:, 340:]) < 0.06
    assert np.isnan(measured_m[:, 319:321]).mean() > 0.4 > 0.02 > np.isnan(measured_m).mean()


def test_a_damaged_cache_file_is_built_again_and_a_sound_one_is_not(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cache.cached("recipe", lambda: {"build": np.array(1)})
    assert cache.cached("recipe", lambda: {"build": np.array(2)})["build"] == 1
    cache.cache_file("recipe").write_bytes(cache.cache_file("recipe").read_bytes()[:40])
    assert cache.cached("recipe", lambda: {"build": np.array(3)})["build"] == 3


def test_without_the_furniture_package_the_error_names_it(monkeypatch, tmp_path):
    monkeypatch.setattr(furniture, "LIBRARIES", tmp_path)
    with pytest.raises(UserError, match="apt install sweethome3d-furniture"):
        furniture.entry("Absent/door")


def test_without_the_sim_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "moderngl", None)
    with pytest.raises(UserError, match=r"attention_ros\[sim\]"):
        open_context()
