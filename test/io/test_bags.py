import shutil
import sqlite3
import tracemalloc
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from made_up import MESSAGES, STEP_NS, header, image, noise, picture, seeded
from mcap.writer import Writer as McapWriter
from rosbags import rosbag1, rosbag2
from rosbags.highlevel import AnyReader

from attention_ros.errors import UserError
from attention_ros.io.bag_writer import BagWriter
from attention_ros.io.bags.reader import Bag
from attention_ros.io.encodings import decode_depth
from attention_ros.io.sources import open_source
from attention_ros.messages.bag import typestore
from attention_ros.scene import Frame, Intrinsics

PINHOLE = Intrinsics(50, 50, 16, 12)
COUNT = 20


def camera(indices=range(COUNT)):
    """A RealSense's topics, with depth recorded after its picture and an unregistered depth topic beside it."""
    for index in indices:
        stamp_ns, depth_mm = index * STEP_NS, np.full((24, 32), 1000 + index, np.uint16)
        yield "/camera/color/image_raw", image(noise(index), stamp_ns=stamp_ns)
        yield "/camera/depth/image_rect_raw", image(depth_mm * 2, "16UC1", stamp_ns, "depth")
        yield "/camera/depth/camera_info", MESSAGES.camera_info(Intrinsics(9, 9, 9, 9), (32, 24), header(0, "depth"))
        yield "/camera/aligned_depth_to_color/image_raw", image(depth_mm, "mono16", stamp_ns + 3_000_000)
        yield "/camera/color/camera_info", MESSAGES.camera_info(PINHOLE, (32, 24), header(stamp_ns))


def record(writer, messages):
    """Through rosbags' writers, which share no code with ours."""
    store, connections, is_ros1 = typestore(), {}, isinstance(writer, rosbag1.Writer)
    with writer:
        for time_ns, (topic, message) in enumerate(messages, start=1):
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            data = store.serialize_cdr(message, kind)
            writer.write(connections[topic], time_ns, store.cdr_to_ros1(data, kind) if is_ros1 else data)
    return writer.path


def ros2(path, storage="MCAP", compression=None, messages=None):
    writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage])
    if compression:
        writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    return record(writer, camera() if messages is None else messages)


def ros1(path, compression=None):
    writer = rosbag1.Writer(path.with_suffix(".bag"))
    writer.chunk_threshold = 20_000
    if compression:
        writer.set_compression(rosbag1.Writer.CompressionFormat[compression])
    return record(writer, camera())


def humble(path):
    with closing(sqlite3.connect(bare(ros2(path, "SQLITE3")))) as database:
        database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version = 3")
    return path


def bare(folder):
    return next(file for file in folder.iterdir() if file.name != "metadata.yaml")


def split(path):
    """Eleven parts, so that 10 must sort after 2, and no metadata, as after a power loss."""
    path.mkdir()
    for number, indices in enumerate(np.array_split(range(COUNT), 11)):
        part = bare(ros2(path.with_name(f"part{number}"), messages=camera(indices.tolist())))
        part.rename(path / f"run_{number}.mcap")
    return path


def ours(path, messages=None):
    with BagWriter(path.with_suffix(".mcap")) as bag:
        for topic, message in camera() if messages is None else messages:
            bag.write(topic, message, 0)
    return bag.path


FORMS = {
    "mcap": ros2,
    "sqlite3 with no type definitions": humble,
    "zstd by file": lambda path: ros2(path, "SQLITE3", "FILE"),
    "zstd by message": lambda path: ros2(path, "SQLITE3", "MESSAGE"),
    "zstd by chunk": ours,
    "split": split,
    "bare db3": lambda path: bare(ros2(path, "SQLITE3")),
    "bare mcap": lambda path: bare(ros2(path)),
    "ros1": ros1,
    "ros1 lz4": lambda path: ros1(path, "LZ4"),
    "ros1 bz2": lambda path: ros1(path, "BZ2"),
}


def assert_are_the_first_frames(frames):
    for index, frame in enumerate(frames):
        assert (frame.index, frame.stamp_ns) == (index, index * STEP_NS)
        np.testing.assert_array_equal(frame.bgr, noise(index))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_bag_gives_each_picture_with_its_own_depth_and_intrinsics(tmp_path, form, caplog):
    source = open_source(FORMS[form](tmp_path / "my #1 bag" if form == "ros1" else tmp_path / "bag"))
    frames = list(source)
    assert_are_the_first_frames(frames)
    assert [round(frame.depth_m[0, 0] * 1000) for frame in frames] == list(range(1000, 1000 + COUNT))
    assert ({frame.intrinsics for frame in frames}, source.frame_count, caplog.text) == ({PINHOLE}, COUNT, "")


@pytest.mark.parametrize("form", ["bare db3", "bare mcap", "ros1", "ros1 lz4", "ros1 bz2"])
def test_a_recording_cut_off_is_read_as_far_as_it_goes_with_one_warning(tmp_path, form, caplog):
    path = FORMS[form](tmp_path / "bag")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    frames = list(open_source(path, depth=False))
    assert COUNT // 3 <= len(frames) < COUNT
    assert_are_the_first_frames(frames)
    assert caplog.text.count("cut short") == 1


def test_a_compressed_chunk_that_was_cut_off_still_gives_its_first_pictures(tmp_path):
    path = ours(tmp_path / "bag", camera(range(100)))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    frames = list(open_source(path))
    assert len(frames) > 40
    assert_are_the_first_frames(frames)


@pytest.fixture(scope="module")
def small_bags(tmp_path_factory):
    return [FORMS[form](tmp_path_factory.mktemp("whole") / "bag") for form in ("bare db3", "bare mcap", "ros1")]


@seeded
@given(st.integers(0, 2), st.floats(0, 1), st.sampled_from([0, 4096]))
def test_a_bag_cut_anywhere_gives_its_first_frames_or_a_message(tmp_path, small_bags, which, share, zeros):
    whole = small_bags[which]
    path = tmp_path / whole.name
    path.write_bytes(whole.read_bytes()[: int(whole.stat().st_size * share)] + bytes(zeros))
    try:
        frames = list(open_source(path))
    except UserError as error:
        assert whole.name in str(error)
    else:
        assert_are_the_first_frames(frames[: -1 if zeros else None])


def test_messages_that_a_killed_recorder_left_in_the_sqlite_log_are_read(tmp_path):
    path = bare(ros2(tmp_path / "bag", "SQLITE3"))
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL;"
            "INSERT INTO messages (topic_id, timestamp, data) SELECT topic_id, timestamp + 999, data FROM messages"
        )
        killed = shutil.copytree(path.parent, tmp_path / "killed")
    assert len(list(open_source(killed))) == 2 * COUNT


def test_a_missing_part_is_named(tmp_path, caplog):
    folder = ros2(tmp_path / "bag")
    metadata = folder / "metadata.yaml"
    metadata.write_text(metadata.read_text().replace("- bag.mcap", "- bag.mcap\n  - bag_1.mcap"))
    assert len(list(open_source(folder))) == COUNT
    assert "lacks bag_1.mcap" in caplog.text


def test_an_unpacked_copy_beside_a_compressed_part_is_not_read_twice(tmp_path):
    packed = bare(ros2(tmp_path / "bag", "SQLITE3", "FILE"))
    packed.with_suffix("").write_bytes(zstandard.ZstdDecompressor().decompressobj().decompress(packed.read_bytes()))
    assert len(list(open_source(tmp_path / "bag"))) == COUNT


def test_broken_frames_are_dropped_and_counted_and_the_rest_keep_their_numbers(tmp_path):
    good = image(picture())
    source = open_source(ours(tmp_path / "bag", [("/image", m) for m in (good, replace(good, step=3), good)]))
    assert ([frame.index for frame in source], source.dropped) == ([0, 2], {"step too small": 1})


def test_the_one_colour_topic_is_chosen_among_grey_ones_and_the_overlay(tmp_path):
    grey, colour = image(picture()[..., 0], "mono8"), image(picture())
    path = ours(tmp_path / "bag", [("/infra1", grey), ("/depth_cam/image", colour), ("/attention/overlay", colour)])
    assert open_source(path).topic == "/depth_cam/image"


def test_several_colour_topics_are_listed_until_one_is_named(tmp_path):
    path = ours(tmp_path / "bag", [("/left", image(picture(1))), ("/right", image(picture(2)))])
    for topic in (None, "/middle"):
        with pytest.raises(UserError, match=r"--topic.*/left, /right"):
            open_source(path, topic)
    np.testing.assert_array_equal(next(iter(open_source(path, "right"))).bgr, picture(2))


def test_a_bag_with_no_pictures_lists_what_it_has(tmp_path):
    with pytest.raises(UserError, match=r"no colour topic, only /chatter \(std_msgs/msg/String\)"):
        open_source(ours(tmp_path / "bag", [("/chatter", MESSAGES.text("hello"))]))


def test_an_mcap_that_is_not_ros_lists_what_it_has(tmp_path):
    writer = McapWriter(str(tmp_path / "a.mcap"))
    writer.start()
    schema = writer.register_schema("foxglove.RawImage", "jsonschema", b"{}")
    writer.add_message(writer.register_channel("/cam", "json", schema), 0, b"{}", 0)
    writer.finish()
    with pytest.raises(UserError, match=r"/cam \(foxglove.RawImage as json, not ROS\)"):
        open_source(tmp_path / "a.mcap")


@pytest.mark.parametrize(("lossless", "colour_error", "depth_error"), [(True, 0, 0), (False, 6, 0.0005)])
def test_a_written_frame_comes_back_and_another_library_reads_the_bag(tmp_path, lossless, colour_error, depth_error):
    depth_m = np.linspace(0.3, 9, 24 * 32, dtype=np.float32).reshape(24, 32)
    depth_m[0, 0] = np.nan
    with BagWriter(tmp_path / "a.mcap") as bag:
        bag.write_frame(Frame(0, 12_345_678_901, picture(), "eye", depth_m, PINHOLE), lossless)
    (back,) = open_source(bag.path)
    assert (back.stamp_ns, back.frame_id, back.intrinsics) == (12_345_678_901, "eye", PINHOLE)
    np.testing.assert_allclose(back.bgr.astype(int), picture(), atol=colour_error)
    np.testing.assert_allclose(back.depth_m, depth_m, atol=depth_error)
    with AnyReader([bag.path]) as reader:
        assert [reader.deserialize(data, c.msgtype).header.frame_id for c, _, data in reader.messages()] == ["eye"] * 3


def test_a_bag_ten_times_as_long_is_read_in_the_same_memory(tmp_path):
    def peak_bytes(count):
        pictures = (("/image", image(picture(0, 320, 240), stamp_ns=i * STEP_NS)) for i in range(count))
        source = open_source(ours(tmp_path / str(count), pictures))
        tracemalloc.start()
        assert sum(1 for _ in source) == count
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak_bytes(300) < 1.2 * peak_bytes(30)


@pytest.mark.parametrize(
    ("name", "topic", "count", "size"),
    [
        ("b01.bag", None, 1, (640, 480)),
        ("b02.bag", None, 1, (640, 480)),
        ("b05.bag", None, 1, (1280, 960)),
        ("b07.mcap", "/dvs/image_raw", 4, (346, 260)),
        ("b07.mcap", "/dvs1/image_raw", 3, (346, 260)),
        ("b10", None, 3, (2, 2)),
    ],
)
def test_bags_written_by_other_peoples_tools_are_read(shared_data, name, topic, count, size):
    assert [frame.size for frame in open_source(shared_data / "bags" / name, topic)] == [size] * count


@pytest.mark.parametrize("camera_name", ["hand_color", "hand_mono", "frontleft"])
def test_a_real_robots_compressed_pictures_match_its_raw_ones(shared_data, camera_name):
    topic = f"/spot/camera/{camera_name}/image"
    (raw,), (jpeg,) = (open_source(shared_data / "bags" / name, topic) for name in ("b01.bag", "b02.bag"))
    without_jpeg_noise = cv2.blur(raw.bgr.astype(np.float32) - jpeg.bgr, (16, 16))
    assert np.abs(without_jpeg_noise).mean() < 1


@pytest.mark.parametrize(("name", "transport"), [("b02.bag", "compressed"), ("b03.bag", "compressedDepth")])
def test_a_real_robots_compressed_depth_equals_its_raw_depth(shared_data, name, transport):
    topic = "/spot/depth/frontleft/image"
    raw_m = decode_depth(Bag(shared_data / "bags" / "b01.bag").first(topic))
    assert np.isfinite(raw_m).any()
    np.testing.assert_array_equal(decode_depth(Bag(shared_data / "bags" / name).first(f"{topic}/{transport}")), raw_m)
