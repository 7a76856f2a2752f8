import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import av
import cv2
import numpy as np
import pytest
from made_up import noise, picture, write_video
from PIL import Image

from attention_ros.errors import UserError
from attention_ros.io import video
from attention_ros.io.sources import open_source
from attention_ros.io.video_writer import VideoWriter


def test_a_video_with_a_variable_rate_keeps_its_true_times_and_can_be_read_twice(tmp_path):
    source = open_source(write_video(tmp_path / "a 100%: b.mp4", [picture()] * 4, [0, 17, 217, 250]))
    assert source.frame_count == 4
    for _ in range(2):
        assert [(f.index, round(f.stamp_ns / 1e6)) for f in source] == [(0, 0), (1, 17), (2, 217), (3, 250)]


@pytest.mark.skipif(not hasattr(av.VideoStream, "set_display_rotation"), reason="this PyAV cannot write the metadata")
@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
def test_rotation_metadata_turns_the_picture_upright(tmp_path, degrees):
    (frame,) = open_source(write_video(tmp_path / "a.mp4", [picture()], rotation=degrees))
    np.testing.assert_allclose(frame.bgr.astype(int), np.rot90(picture(), degrees // 90), atol=8)


def test_a_video_whose_tags_are_not_utf8_is_read(tmp_path):
    path = write_video(tmp_path / "a.avi", [picture()] * 2)
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Tür ".encode("cp1252")))
    assert len(list(open_source(path))) == 2


def test_a_change_of_resolution_within_a_video_is_followed(tmp_path):
    parts = [write_video(tmp_path / "a.h264", [picture(0, *size)] * 2).read_bytes() for size in ((32, 24), (48, 64))]
    (tmp_path / "a.h264").write_bytes(b"".join(parts))
    assert [frame.size for frame in open_source(tmp_path / "a.h264")] == [(32, 24)] * 2 + [(48, 64)] * 2


def test_a_video_cut_short_is_read_as_far_as_it_goes_with_a_warning(tmp_path, caplog):
    path = tmp_path / "a.mp4"
    with VideoWriter(path) as writer:
        for second in range(20):
            writer.write(noise(second), second)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert 3 < len(list(open_source(path))) < 20
    assert "cut short" in caplog.text


def test_an_avi_with_skipped_frames_is_called_cut_short_only_when_it_is(tmp_path, caplog):
    path = write_video(tmp_path / "a.avi", [noise(seed) for seed in range(20)], range(0, 40, 2))
    assert (len(list(open_source(path))), caplog.text) == (20, "")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert 3 < len(list(open_source(path))) < 20
    assert "cut short" in caplog.text


def test_an_image_folder_is_read_in_natural_order_without_its_strays(tmp_path, caplog):
    for number, name in enumerate(["1.png", "2.PNG", "10.png", "a11.Png", "B3.png"]):
        (tmp_path / name).write_bytes(cv2.imencode(".png", picture(number))[1].tobytes())
    for stray in ("notes.txt", "._1.png", "Thumbs.db", "z broken.jpg"):
        (tmp_path / stray).write_text("stray")
    (tmp_path / "more.png").mkdir()
    assert [int(frame.bgr[0, 0, 0]) - 30 for frame in open_source(tmp_path)] == [0, 1, 2, 3, 4]
    assert "dropped 1 of 6 frames (1 broken picture)" in caplog.text


def test_a_phones_portrait_photo_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(picture()).save(tmp_path / "1.jpg", exif=exif)
    assert [frame.size for frame in open_source(tmp_path)] == [(24, 32)]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.mp4", None, "does not exist"),
        ("a.mp4", b"", "as a video"),
        ("a.mp4", b"not a video" * 99, "as a video"),
        ("a.txt", b"some notes\n" * 999, "no video"),
        ("a.mcap", b"not a bag", "not a bag"),
        ("a.y4m", b"YUV4MPEG2 W9000 H9000 F30:1\nFRAME\n", "64 megapixels"),
        (".", None, "neither a bag nor a folder of pictures"),
    ],
    ids=range(7),
)
def test_an_unreadable_source_is_refused_on_opening(tmp_path, name, data, words):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=words):
        open_source(tmp_path / name)


def test_a_camera_that_is_not_plugged_in_is_named():
    with pytest.raises(UserError, match=r"camera.*987"):
        open_source("987")


def test_a_stream_is_read_and_its_password_is_not_in_its_name(tmp_path):
    write_video(tmp_path / "a.mkv", [picture()] * 5)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            source = open_source(f"http://nurse:hunter2@127.0.0.1:{server.server_port}/a.mkv")
            assert (len(list(source)), source.live) == (5, True)
        finally:
            server.shutdown()
    assert "hunter2" not in source.name


def test_a_stream_that_never_answers_is_given_up_without_showing_the_password(monkeypatch):
    monkeypatch.setattr(video, "STREAM_TIMEOUT_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(UserError, match=r"127\.0\.0\.1") as refusal:
        open_source(f"rtsp://nurse:hunter2@127.0.0.1:{silent.getsockname()[1]}/live")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://cam:554/live", "rtsp://cam:554/live"),
        ("rtsp://me:se@cr/et@cam/live", "rtsp://***@cam/live"),
        ("http://cam/video?user=me&pwd=secret", "http://cam/video?***"),
        ("http://cam/video?user=me@home&pwd=secret", "http://***"),
        ("rtsp://cam/user=me_password=secret_channel=1", "rtsp://cam/user=***"),
    ],
)
def test_a_url_is_shown_without_its_secrets(url, shown):
    assert video.without_secrets(url) == shown
