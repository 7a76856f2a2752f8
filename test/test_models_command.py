import os

from made_up import attention_ros


def test_every_network_is_listed_and_loads():
    listed = attention_ros("models", "--check")
    names = [line.split()[0] for line in listed.stdout.splitlines()]
    assert names == ["yolo11n-pose", "yolo11n", "dinov2-small", "held", "attention", "Every"], listed.stderr


def test_a_check_fails_on_missing_weights_without_fetching_them(tmp_path):
    bare = {**os.environ, "ATTENTION_ROS_MODELS": "", "XDG_CACHE_HOME": str(tmp_path)}
    listed = attention_ros("models", "--check", env=bare)
    assert (listed.returncode, listed.stdout.count("missing")) == (1, 3)
    assert "models --download" in listed.stderr
    assert not any(tmp_path.iterdir())
