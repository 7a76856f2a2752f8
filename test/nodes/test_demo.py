import re

import av
from live_ros import PATIENCE_S, Up


def test_with_no_weights_the_demo_says_so_replays_the_tracks_and_leaves_a_video(tmp_path):
    demo = Up("--out", tmp_path / "overlay.mp4", "--pose-weights", tmp_path / "absent.onnx", command="demo")
    assert demo.process.wait(2 * PATIENCE_S) == 0, demo.log
    assert "Perception cannot run" in demo.log
    assert re.search(r"\d s  person \w+: [a-z]", demo.log)
    with av.open(tmp_path / "overlay.mp4") as video:
        assert video.duration > 5 * av.time_base


def test_the_demo_never_writes_over_its_source(tmp_path):
    clip = tmp_path / "clip.mp4"
    clip.write_bytes(b"precious")
    demo = Up("--source", clip, "--out", clip, command="demo")
    assert demo.process.wait(PATIENCE_S) == 1
    assert "overwritten" in demo.log
    assert clip.read_bytes() == b"precious"
