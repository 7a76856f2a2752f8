import os
import resource
import signal
import socket
import subprocess
import threading
import time
from dataclasses import replace

import av
import made_up
import pytest
from made_up import SIZE, frames, hand_at_cup_then_book, picture, records, write, write_video

import attention_ros
from attention_ros.errors import UserError
from attention_ros.io import video as video_input
from attention_ros.io.bag_writer import BagWriter
from attention_ros.io.bags.reader import Bag
from attention_ros.io.sources import open_source
from attention_ros.io.tracks import TracksWriter
from attention_ros.io.video_writer import VideoWriter
from attention_ros.messages.read import stamp_of


@pytest.fixture
def tracks(tmp_path):
    return write(TracksWriter(tmp_path / "a.tracks.jsonl"), hand_at_cup_then_book())


@pytest.fixture
def clip(tmp_path):
    return write_video(tmp_path / "a.mp4", [frame.bgr for frame in frames()])


def lossless_bag(path, pictures):
    with BagWriter(path) as bag:
        for frame in pictures:
            bag.write_frame(frame, lossless=True)
    return path


def test_analyse_yields_each_frames_answer(tracks):
    answers = [result.attention[0].attended.labels for result in attention_ros.analyse(tracks, model="nearest")]
    assert answers == [("cup",)] * 5 + [("book",)] * 5


def test_a_misspelt_setting_is_refused_by_name(tracks):
    with pytest.raises(UserError, match="treshold"):
        attention_ros.analyse(tracks, treshold=0.2)


def test_the_command_writes_all_three_kinds_of_file(tmp_path, clip, tracks):
    out = [tmp_path / "new" / f"out.{kind}" for kind in ("jsonl", "MP4", "mcap")]
    done = made_up.attention_ros("run", clip, "--tracks", tracks, "--model", "nearest", *(f"--out={o}" for o in out))
    assert done.returncode == 0, done.stderr
    assert [line["people"][0]["attended"][0]["label"] for line in records(out[0])] == ["cup"] * 5 + ["book"] * 5
    stamps = [frame.stamp_ns for frame in frames()]
    assert [(frame.stamp_ns, frame.size) for frame in open_source(out[1])] == [(stamp, SIZE) for stamp in stamps]
    with av.open(str(out[1])) as video:
        codec = video.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
    assert out[1].read_bytes().index(b"moov") < out[1].read_bytes().index(b"mdat")
    assert [stamp_of(message) for _, message in Bag(out[2]).messages(["/attention/objects"])] == stamps


def test_replaying_the_output_gives_the_same_output(tmp_path, tracks):
    attention_ros.run(tracks, tmp_path / "1.jsonl")
    attention_ros.run(tmp_path / "1.jsonl", tmp_path / "2.jsonl")
    assert (tmp_path / "1.jsonl").read_bytes() == (tmp_path / "2.jsonl").read_bytes()


def test_with_real_yolo_two_runs_on_a_bag_and_one_on_its_clip_are_identical(tmp_path, shared_data):
    real = [frame.bgr for frame in open_source(shared_data / "clips" / "a02.mp4") if 80 <= frame.index < 85]
    clip = write_video(tmp_path / "a.mp4", real)
    bag = lossless_bag(tmp_path / "a.mcap", open_source(clip))
    for name, source in (("clip", clip), ("once", bag), ("twice", bag)):
        attention_ros.run(source, [tmp_path / f"{name}.jsonl", tmp_path / f"{name}.mcap"], model="nearest")
    assert any(person["attended"] for line in records(tmp_path / "clip.jsonl") for person in line["people"])
    for kind in ("jsonl", "mcap"):
        assert len({(tmp_path / f"{name}.{kind}").read_bytes() for name in ("clip", "once", "twice")}) == 1


@pytest.mark.parametrize("stamps_s", [[0] * 6, [5, 5.1, 5.1, 5.05, 5.2, 5.3], [9, 9.1, 1, 1.1, 900, 900.1]])
def test_frozen_repeated_late_and_jumping_stamps_still_give_every_frame(tmp_path, tracks, stamps_s):
    odd = [replace(frame, stamp_ns=round(s * 1e9)) for frame, s in zip(frames(6), stamps_s, strict=True)]
    out = [tmp_path / f"out.{kind}" for kind in ("jsonl", "mp4", "mcap")]
    attention_ros.run(lossless_bag(tmp_path / "a.mcap", odd), out, tracks=tracks)
    assert [len(records(out[0])), *(len(list(open_source(path))) for path in out[1:])] == [6, 6, 6]


def test_odd_tiny_and_changing_sizes_make_one_playable_video(tmp_path):
    with VideoWriter(tmp_path / "a.mp4") as video:
        for second, size in enumerate([(33, 25), (1, 1), (48, 200)]):
            video.write(picture(0, *size), second)
    assert [frame.size for frame in open_source(video.path)] == [(34, 26)] * 3


def test_tracks_of_another_recording_are_refused(tmp_path, tracks):
    with pytest.raises(UserError, match=r"320x240.*32x24"):
        attention_ros.run(write_video(tmp_path / "b.mp4", [picture()]), tmp_path / "out.jsonl", tracks=tracks)


def test_an_output_that_is_an_input_even_through_a_link_is_refused(tmp_path, clip, tracks):
    (tmp_path / "link.mp4").symlink_to(clip)
    before = clip.read_bytes(), tracks.read_bytes()
    for out in (clip, tmp_path / "link.mp4", tracks):
        with pytest.raises(UserError, match="also an input"):
            attention_ros.run(clip, out, tracks=tracks)
    assert (clip.read_bytes(), tracks.read_bytes()) == before


def test_an_output_of_no_known_kind_is_refused(tmp_path, tracks):
    with pytest.raises(UserError, match=r"\.mp4 or \.mcap"):
        attention_ros.run(tracks, tmp_path / "out.avi")


def test_a_failure_part_way_leaves_no_new_file_and_keeps_the_old_one(tmp_path, tracks):
    tracks.write_text(tracks.read_text() + "{broken")
    out = [tmp_path / "out" / f"out.{kind}" for kind in ("jsonl", "mp4", "mcap")]
    out[0].parent.mkdir()
    out[0].write_text("yesterday")
    with pytest.raises(UserError, match="line 12"):
        attention_ros.run(tracks, out)
    assert (list(out[0].parent.iterdir()), out[0].read_text()) == ([out[0]], "yesterday")


@pytest.mark.parametrize("kind", ["jsonl", "mp4", "mcap"])
def test_running_out_of_room_is_named_and_leaves_no_file(tmp_path, tracks, kind):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(UserError, match=rf"out\.{kind}.*make room"):
            attention_ros.run(tracks, tmp_path / f"out.{kind}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [tracks]


def test_when_a_live_stream_stalls_what_it_gave_is_kept(tmp_path, tracks, monkeypatch):
    monkeypatch.setattr(video_input, "STREAM_TIMEOUT_S", 1.0)
    data = write_video(tmp_path / "a.flv", [frame.bgr for frame in frames(80)]).read_bytes()
    with socket.create_server(("127.0.0.1", 0)) as camera:

        def send_then_stall():
            with camera.accept()[0] as connection:
                connection.sendall(data)
                connection.recv(1)

        threading.Thread(target=send_then_stall, daemon=True).start()
        with pytest.raises(UserError, match=r"stopped.*frames until then were written"):
            attention_ros.run(f"tcp://127.0.0.1:{camera.getsockname()[1]}", tmp_path / "out.jsonl", tracks=tracks)
    assert len(records(tmp_path / "out.jsonl")) > 70


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_leaves_no_file_and_no_traceback(tmp_path, number):
    endless, out = tmp_path / "endless.jsonl", tmp_path / "out" / "out.jsonl"
    os.mkfifo(endless)
    with subprocess.Popen(made_up.command("run", endless, "--out", out), stderr=subprocess.PIPE, text=True) as child:
        while child.poll() is None and not any(out.parent.glob(".*")):
            time.sleep(0.02)
        assert child.poll() is None
        with endless.open("w"):
            child.send_signal(number)
            errors = child.communicate(timeout=60)[1]
    assert (child.returncode, "Traceback" in errors, list(out.parent.iterdir())) == (130, False, [])
