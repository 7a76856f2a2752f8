import functools
import http.server
import os
import shutil
import subprocess
import sys
import threading
from importlib import resources
from pathlib import Path

import onnxruntime
import pytest

from attention_ros.errors import UserError
from attention_ros.perception import weights
from attention_ros.perception.pose import PoseStage
from attention_ros.settings import Settings

TEST_WEIGHTS = Path(os.environ["ATTENTION_ROS_MODELS"])

# Loaded by every Python that the run starts, the exporters included.
WATCH_SOCKETS = """
import os, sys

def note(line):
    with open(os.environ["SOCKET_LOG"], "a") as log:
        print(line, file=log)

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        note(f"{event} {arguments}")
        raise OSError("no connection is allowed")

if "multiprocessing.resource_tracker" not in sys.orig_argv[-1]:  # Python's own helper is watched, but not counted.
    note("watching")
sys.addaudithook(watch)
"""


@pytest.fixture
def release(tmp_path, monkeypatch):
    """An empty cache, and a folder that a server on this machine offers in place of Ultralytics' release."""
    (tmp_path / "release").mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "release")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(weights, "RELEASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.delenv("ATTENTION_ROS_MODELS")
        yield tmp_path / "release"
        server.shutdown()


def test_weights_are_downloaded_once_and_that_is_announced(release, caplog):
    for name in ("yolo11n.pt", "yolo11n-pose.pt"):
        (release / name).write_text(name)
    first = weights.fingerprint(Settings(held_objects=False))
    shutil.rmtree(release)
    assert weights.fingerprint(Settings(held_objects=False)) == first
    assert weights.find("yolo11n", Settings()).read_text() == "yolo11n.pt"
    assert caplog.text.count("Downloading") == 2


def test_weights_that_cannot_be_had_are_named_with_the_remedy_and_leave_nothing(release):
    with pytest.raises(UserError, match=r"yolo11n-pose\.pt were not found.*save it as .*--models") as failure:
        PoseStage(Settings())
    assert "\n" not in str(failure.value)
    assert weights.find("yolo11n-pose", Settings()) is None


def test_the_named_folder_comes_before_the_environments_and_new_bytes_change_the_fingerprint(tmp_path):
    settings = Settings(models=str(tmp_path), held_objects=False)
    before = weights.fingerprint(settings)
    (tmp_path / "yolo11n.pt").write_text("other weights")
    assert weights.find("yolo11n", settings) == tmp_path / "yolo11n.pt"
    assert weights.fingerprint(settings) != before


@pytest.mark.filterwarnings("ignore:Specified provider")
@pytest.mark.skipif(onnxruntime.get_device() == "GPU", reason="CUDA may really start")
def test_a_runtime_that_lists_cuda_but_cannot_start_it_keeps_the_cpu_exports(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    assert weights.fingerprint(Settings()) == weights.fingerprint(Settings(device="cpu"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("cut.onnx", "not a usable ONNX"), ("cut.pt", "could not be exported"), ("absent.pt", "no weights at")],
)
def test_broken_or_absent_weights_are_refused_by_name(tmp_path, name, cause):
    for suffix, whole in ((".onnx", "yolo11n.onnx"), (".pt", "yolo11n-pose.pt")):
        (tmp_path / f"cut{suffix}").write_bytes((TEST_WEIGHTS / whole).read_bytes()[:100_000])
    with pytest.raises(UserError, match=cause) as failure:
        PoseStage(Settings(pose_weights=str(tmp_path / name)))
    assert name in str(failure.value)


def test_a_detector_is_refused_where_a_pose_model_is_needed():
    with pytest.raises(UserError, match="is for 'detect', but 'pose' weights are needed"):
        PoseStage(Settings(pose_weights="yolo11n"))


def test_a_first_run_in_a_new_home_exports_the_weights_and_attempts_no_connection(tmp_path):
    for name in ("home", "site"):
        (tmp_path / name).mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(WATCH_SOCKETS)
    clean = {"HOME": tmp_path / "home", "PYTHONPATH": tmp_path / "site", "SOCKET_LOG": tmp_path / "sockets"}
    clean |= {"PATH": os.defpath, "_ROS_WHEELS_BOOTSTRAP_COMPLETE": "1"}
    clip = resources.files("attention_ros") / "demo" / "demo.mp4"
    script = (
        "import sys, attention_ros; print(len(next(attention_ros.analyse(sys.argv[1], models=sys.argv[2])).attention))"
    )
    run = subprocess.run([sys.executable, "-c", script, clip, TEST_WEIGHTS], env=clean, capture_output=True, text=True)
    assert run.stdout == "1\n", run.stderr
    assert (tmp_path / "sockets").read_text().splitlines() == ["watching"] * 4
    assert len(list((tmp_path / "home").rglob("exported/*.onnx"))) == 3
