import array
import struct
import zlib
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import MESSAGES, compressed, header, image, noise, picture, seeded

from attention_ros.io.encodings import BadImage, decode_colour, decode_depth, frame_from, intrinsics_from
from attention_ros.scene import Intrinsics

BGR = picture()
GREY = BGR[..., 0]
OPAQUE = np.full_like(GREY, 255)
DEPTH_MM = np.arange(24 * 32, dtype=np.uint16).reshape(24, 32) * 7
DEPTH_M = np.where(DEPTH_MM > 0, DEPTH_MM / 1000, np.nan).astype(np.float32)
PINHOLE = Intrinsics(50, 60, 16, 12)


def encoded(suffix, pixels):
    return cv2.imencode(suffix, pixels)[1].tobytes()


def mosaic(pattern):
    pixels = np.empty_like(GREY)
    for place, colour in enumerate(pattern):
        pixels[place // 2 :: 2, place % 2 :: 2] = BGR[place // 2 :: 2, place % 2 :: 2, "bgr".index(colour)]
    return pixels


def yuv(encoding):
    """From the BT.601 equations, not from the library that decodes it."""
    b, g, r = np.moveaxis(BGR / 255, 2, 0)
    y = 16 + 65.481 * r + 128.553 * g + 24.966 * b
    u, v = (128 - 37.797 * r - 74.203 * g + 112 * b)[:, ::2], (128 + 112 * r - 93.786 * g - 18.214 * b)[:, ::2]
    chroma = np.dstack([v, u] if encoding == "nv21" else [u, v]).reshape(24, 32)
    if encoding.startswith("nv"):
        return replace(image(np.vstack([y, chroma[::2]]).round().astype(np.uint8), encoding), height=24)
    planes = [chroma, y] if encoding in ("yuv422", "uyvy") else [y, chroma]
    return image(np.dstack(planes).round().astype(np.uint8), encoding)


def padded(message, extra):
    rows = np.pad(message.data.reshape(-1, message.step), ((0, 0), (0, extra)), constant_values=99)
    return replace(message, step=message.step + extra, data=rows.ravel())


def big_endian(pixels, encoding):
    return replace(image(pixels.byteswap(), encoding), is_bigendian=1)


def info(frame_id="camera", size=(32, 24), pinhole=PINHOLE):
    return MESSAGES.camera_info(pinhole, size, header(0, frame_id))


RAW_COLOUR = [
    (image(BGR), 0),
    (image(BGR, "8UC3"), 0),
    (image(BGR[..., ::-1], "rgb8"), 0),
    (image(np.dstack([BGR, OPAQUE]), "bgra8"), 0),
    (image(np.dstack([BGR[..., ::-1], OPAQUE]), "rgba8"), 0),
    (big_endian(BGR[..., ::-1].astype(np.uint16) << 8, "rgb16"), 0),
    (image(mosaic("rggb").astype(np.uint16) << 8, "bayer_rggb16"), 4),
    *((image(mosaic(pattern), f"bayer_{pattern}8"), 4) for pattern in ("rggb", "bggr", "gbrg", "grbg")),
    *((yuv(encoding), 4) for encoding in ("yuv422", "uyvy", "yuv422_yuy2", "yuyv", "nv12", "nv21")),
]


@pytest.mark.parametrize("extra", [0, 5])
@pytest.mark.parametrize(("message", "tolerance"), RAW_COLOUR, ids=[message.encoding for message, _ in RAW_COLOUR])
def test_every_colour_encoding_gives_the_bgr8_picture_whatever_the_row_padding(message, tolerance, extra):
    np.testing.assert_allclose(decode_colour(padded(message, extra)).astype(int), BGR, atol=tolerance)


@pytest.mark.parametrize(
    "message",
    [
        image(GREY, "mono8"),
        image(GREY, "8UC1"),
        image(GREY.astype(np.uint16) * 257, "mono16"),
        big_endian(GREY.astype(np.uint16) << 8, "mono16"),
        compressed(encoded(".png", GREY), "mono8; png compressed "),
        compressed(encoded(".png", GREY.astype(np.uint16) << 8), "mono16; png compressed "),
    ],
)
def test_grey_encodings_give_three_equal_channels(message):
    np.testing.assert_array_equal(decode_colour(message), np.dstack([GREY] * 3))


def test_nv12_whose_step_includes_the_chroma_is_decoded():
    np.testing.assert_array_equal(decode_colour(replace(yuv("nv12"), step=48)), decode_colour(yuv("nv12")))


def test_data_held_as_rclpy_holds_it_is_decoded():
    np.testing.assert_array_equal(decode_colour(replace(image(BGR), data=array.array("B", BGR.tobytes()))), BGR)


@pytest.mark.parametrize(
    ("format_name", "suffix", "pixels"),
    [
        *((name, ".jpg", BGR) for name in ("jpeg", "jpg", "JPEG", "", "rgb8; jpeg compressed bgr8")),
        ("png", ".png", BGR),
        ("bgra8; png compressed bgra8", ".png", np.dstack([BGR, OPAQUE])),
        ("rgb8; jpeg compressed rgb8", ".jpg", BGR[..., ::-1]),
        ("bayer_grbg8; png compressed ", ".png", mosaic("grbg")),
    ],
)
def test_compressed_pictures_come_out_with_the_right_colours(format_name, suffix, pixels):
    np.testing.assert_allclose(decode_colour(compressed(encoded(suffix, pixels), format_name)).astype(int), BGR, atol=6)


def png_claiming(side):
    png = encoded(".png", GREY)
    chunk = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return compressed(png[:12] + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:], "png")


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (replace(image(BGR), step=32), "step too small"),
        (replace(image(BGR), data=BGR.ravel()[:-1]), "data cut short"),
        (replace(image(BGR), width=0), "empty image"),
        (image(BGR, "h264"), "unknown encoding"),
        (image(np.zeros((4, 3, 2), np.uint8), "yuyv"), "odd size"),
        (compressed(encoded(".jpg", noise())[:-300], "jpeg"), "broken picture"),
        (compressed(b"", "jpeg"), "broken picture"),
        (replace(image(BGR), width=9000, height=9000, step=27000), "too large"),
        *((png_claiming(side), "too large") for side in (9000, 10_000, 60_000)),
    ],
)
def test_a_bad_picture_is_refused_with_its_cause(message, cause):
    with pytest.raises(BadImage) as refusal:
        decode_colour(message)
    assert refusal.value.cause == cause


@pytest.mark.parametrize(
    "message",
    [
        image(DEPTH_MM, "16UC1"),
        padded(image(DEPTH_MM, "mono16"), 3),
        big_endian(DEPTH_MM, "16UC1"),
        image(DEPTH_M, "32FC1"),
        big_endian(np.nan_to_num(DEPTH_M, nan=np.inf), "32FC1"),
        compressed(encoded(".png", DEPTH_MM), "png"),
        compressed(bytes(12) + encoded(".png", DEPTH_MM), "16UC1; compressedDepth png"),
    ],
)
def test_every_depth_encoding_gives_the_same_metres(message):
    depth_m = decode_depth(message)
    assert depth_m.dtype == np.float32
    np.testing.assert_allclose(depth_m, DEPTH_M, rtol=1e-6)


def test_compressed_float_depth_is_inverted_with_the_numbers_in_its_header():
    data = struct.pack("<iff", 0, 1000, -100) + encoded(".png", np.array([[0, 400, 900]], np.uint16))
    np.testing.assert_allclose(decode_depth(compressed(data, "32FC1; compressedDepth")), [[np.nan, 2, 1]])


@pytest.mark.parametrize(
    ("depth", "camera_info", "reason"),
    [
        (image(GREY, "mono8"), info(), "8 bits"),
        (compressed(encoded(".jpg", GREY), "16UC1; jpeg compressed "), info(), "8 bits"),
        (compressed(bytes(40), "16UC1; compressedDepth rvl"), info(), "RVL"),
        (image(DEPTH_MM, "16UC1", frame_id="infrared"), info(), "not registered.*infrared"),
        (image(DEPTH_MM[::2, ::2], "16UC1"), info(), "not registered.*16x12"),
        (image(DEPTH_MM, "16UC1"), info(pinhole=Intrinsics(0, 0, 0, 0)), "not calibrated"),
        (image(DEPTH_MM, "16UC1"), info(size=(64, 48)), "camera info.*64x48"),
        (image(DEPTH_MM, "16UC1"), info("infrared"), "camera info.*infrared"),
        (image(DEPTH_MM, "16UC1"), None, "no camera info"),
    ],
)
def test_depth_that_cannot_be_trusted_is_left_out_with_the_reason_and_colour_goes_on(depth, camera_info, reason):
    frame = frame_from(3, image(BGR), depth, camera_info)
    assert frame.depth_m is None and frame.size == (32, 24)
    assert all(words in frame.depth_problem for words in reason.split(".*"))


def test_registered_depth_comes_with_the_frame():
    frame = frame_from(3, image(BGR, stamp_ns=1_500_000_000), image(DEPTH_MM, "16UC1", frame_id="/camera"), info())
    assert (frame.index, frame.stamp_ns, frame.intrinsics, frame.depth_problem) == (3, 1_500_000_000, PINHOLE, "")
    np.testing.assert_allclose(frame.depth_m, DEPTH_M)


def test_binning_and_a_region_of_interest_adjust_the_intrinsics():
    full = info(size=(640, 480), pinhole=Intrinsics(500, 520, 320, 240))
    roi = replace(full.roi, x_offset=300, y_offset=200, width=64, height=96)
    cropped = replace(full, binning_x=2, binning_y=4, roi=roi)
    assert (
        intrinsics_from(cropped) == frame_from(0, image(BGR), None, cropped).intrinsics == Intrinsics(250, 130, 10, 10)
    )


@seeded
@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 9), st.integers(0, 99))
def test_any_size_and_padding_is_decoded_exactly(width, height, extra, seed):
    bgr = noise(seed, width, height)
    np.testing.assert_array_equal(decode_colour(padded(image(bgr[..., ::-1], "rgb8"), extra)), bgr)


@seeded
@given(
    st.sampled_from([message.encoding for message, _ in RAW_COLOUR] + ["16UC1", "32FC1"]),
    *[st.integers(0, 6)] * 2,
    st.integers(0, 40),
    st.binary(min_size=100, max_size=300),
)
def test_any_raw_message_gives_its_own_size_or_a_refusal(encoding, width, height, step, data):
    message = replace(image(BGR, encoding), width=width, height=height, step=step, data=data)
    with suppress(BadImage):
        assert decode_colour(message).shape == (height, width, 3)
    with suppress(BadImage):
        assert decode_depth(message).shape == (height, width)


@seeded
@given(st.sampled_from([".jpg", ".png"]), st.integers(0, 999), st.binary(max_size=4))
def test_a_damaged_file_gives_a_picture_or_a_refusal(suffix, place, damage):
    data = bytearray(encoded(suffix, BGR))
    data[place % len(data) : place % len(data) + 2] = damage
    with suppress(BadImage):
        assert decode_colour(compressed(data, "")).shape[2] == 3
