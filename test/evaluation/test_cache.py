import shutil

import pytest
from made_up import picture, write_video

from attention_ros import pipeline
from attention_ros.evaluation.cache import cache_key, observations
from attention_ros.evaluation.recordings import Recording
from attention_ros.perception import weights
from attention_ros.settings import Settings


@pytest.fixture
def clip(tmp_path):
    return write_video(tmp_path / "a.mp4", [picture()] * 2)


def test_a_second_model_reads_the_cache_and_runs_no_network(tmp_path, clip, monkeypatch):
    recording, cache = Recording("a", tmp_path / "a.labels.jsonl", clip, None), tmp_path / "cache"
    first = [seen.stamp_ns for seen in observations(recording, Settings(model="nearest"), cache=cache)]
    monkeypatch.delattr(pipeline, "PoseStage")
    again = [seen.stamp_ns for seen in observations(recording, Settings(model="head-ray"), cache=cache)]
    assert (first, len(list(cache.iterdir()))) == (again, 1) and len(first) == 2


def test_the_key_ignores_names_and_attention_settings(tmp_path, clip):
    copy = shutil.copy(clip, tmp_path / "b.mp4")
    assert cache_key(copy, Settings(threshold=0.9, threads=2)) == cache_key(clip, Settings())


def test_the_key_follows_the_content_the_topic_the_settings_and_the_weights(tmp_path, clip):
    changes = [{}, {"person_threshold": 0.9}, {"detector_rate_hz": 9}, {"hand_crops": False}]
    keys = [cache_key(clip, Settings(**change)) for change in changes] + [cache_key(clip, Settings(), "/left")]
    original = weights.find(Settings().detector_weights, Settings())
    (tmp_path / original.name).write_bytes(original.read_bytes() + b"retrained")
    keys.append(cache_key(clip, Settings(models=str(tmp_path))))
    keys.append(cache_key(write_video(clip, [picture(1)] * 2), Settings()))
    assert len(set(keys)) == len(keys)
