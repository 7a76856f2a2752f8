"""The camera node on files and streams."""

import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import cv2
import numpy as np
import psutil
import pytest
from live_ros import PATIENCE_S, write_tracks

from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.messages.topics import Topic


@pytest.fixture
def pictures(tmp_path):
    for index in range(5):
        cv2.imwrite(str(tmp_path / f"{index}.png"), np.full((48, 64, 3), index, np.uint8))
    return tmp_path


def test_a_tracks_file_plays_once_through_the_attention_node_and_the_graph_ends_cleanly(probe, tmp_path):
    labels = probe.hear(topics.LABEL)
    graph = probe.up("--source", write_tracks(tmp_path / "naïve $(a) 'b'.tracks.jsonl"), "--model", "nearest")
    probe.until(lambda: graph.process.poll() is not None)
    assert graph.process.returncode == 0
    assert "cup" in [each.message.data for each in labels]
    assert "Traceback" not in graph.log


def test_stamps_keep_rising_across_the_loop_and_jpeg_is_offered_beside_raw(probe, pictures):
    images, jpegs = probe.hear(topics.IMAGE), probe.hear(topics.COMPRESSED_IMAGE)
    probe.up("--nodes", "camera", "--source", pictures, "--loop")
    messages = probe.more(images, 16)
    assert all(stamp_of(earlier) < stamp_of(later) for earlier, later in pairwise(messages))
    assert any(earlier.data[0] > later.data[0] for earlier, later in pairwise(messages))
    assert cv2.imdecode(np.frombuffer(probe.more(jpegs)[0].data, np.uint8), cv2.IMREAD_COLOR).shape == (48, 64, 3)


def test_with_sim_time_a_recording_follows_the_simulators_clock(probe, pictures):
    clock = Topic("/clock", "rosgraph_msgs/msg/Clock")
    images, simulator, ticks = probe.hear(topics.IMAGE), probe.publisher(clock), iter(range(10**6))
    probe.up("--nodes", "camera", "--source", pictures, "--loop", "--use-sim-time")
    probe.until(lambda: "/clock stands still" in probe.report("attention_camera")["message"])

    def tick():
        simulator.publish(
            simulator.msg_type(clock=probe.writer.header(500 * 10**9 + next(ticks) * 20_000_000, "").stamp)
        )

    with probe.repeating(tick, 0.02):
        assert 500 <= probe.more(images, 5)[-1].header.stamp.sec < 500 + PATIENCE_S


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--nodes=camera", "--source=missing.mp4"], "missing.mp4 does not exist"),
        (["--nodes=pose", "--pose-weights=gone/pose.onnx"], "no weights at gone/pose.onnx"),
        (["--nodes=attention", "--model=oracle"], "oracle"),
        (["--threshold=7"], "threshold"),
    ],
)
def test_what_the_user_must_mend_ends_the_graph_with_one_line(probe, arguments, cause):
    graph = probe.up(*arguments)
    assert graph.process.wait(PATIENCE_S) == 1
    (line,) = graph.log.splitlines()
    assert cause in line


def test_a_streams_password_reaches_no_log_diagnostic_parameter_or_node_command_line(probe):
    events = probe.hear(Topic("/parameter_events", "rcl_interfaces/msg/ParameterEvent"))
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        url = f"rtsp://carer:hunter2@127.0.0.1:{refusing.getsockname()[1]}/kitchen"
        graph = probe.up("--nodes", "camera", "--source", url, "--no-autostart")
        assert probe.change_state("attention_camera", "configure")
        assert not probe.change_state("attention_camera", "activate")
    probe.until(lambda: "could not activate" in probe.report("attention_camera")["message"])
    assert "/kitchen" in graph.log
    public = [graph.log, probe.report("attention_camera"), probe.get_text("attention_camera", "source"), events]
    assert "hunter2" not in str([*public, graph.nodes()["camera"].cmdline()])


def test_a_stream_that_goes_away_is_reported_and_taken_up_again(probe):
    serving, jpeg = threading.Event(), cv2.imencode(".jpg", np.zeros((48, 64, 3), np.uint8))[1].tobytes()

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if serving.is_set() else 503)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=next")
            self.end_headers()
            with suppress(ConnectionError):
                while serving.is_set():
                    part = b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"
                    self.wfile.write(part % (len(jpeg), jpeg))
                    time.sleep(0.02)

    images = probe.hear(topics.IMAGE)
    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        serving.set()
        graph = probe.up("--nodes=camera", "--no-respawn", f"--source=http://127.0.0.1:{server.server_port}/video")
        probe.more(images)
        serving.clear()
        probe.until(lambda: "cannot open" in probe.report("attention_camera")["message"])
        serving.set()
        assert probe.more(images)[0].width == 64
        assert graph.stop() == 0
        server.shutdown()


def test_when_up_is_killed_outright_the_camera_does_not_stay_on(probe, pictures):
    graph = probe.up("--nodes", "camera", "--source", pictures, "--loop")
    probe.more(probe.hear(topics.IMAGE))
    camera = graph.nodes()["camera"]
    graph.process.kill()
    _, alive = psutil.wait_procs([camera], timeout=10)
    assert not [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
