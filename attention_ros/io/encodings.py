"""Every image, depth and camera-info encoding that we read, from rclpy and rosbags messages alike."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps

from attention_ros.messages.read import stamp_of
from attention_ros.scene import Array, Depth, Frame, Intrinsics

MAX_PIXELS = 64_000_000


class BadImage(Exception):
    """A message that cannot be used. `cause` is one of a few short phrases to count by; the text adds the detail."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(f"{cause}: {detail}" if detail else cause)
        self.cause = cause


class _Layout(NamedTuple):
    dtype: str
    channels: int
    to_bgr: int | None


# OpenCV names a Bayer pattern by its second row, ROS by its first.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}
_AT_8_OR_16_BITS = {
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    "mono": (1, cv2.COLOR_GRAY2BGR),
} | {f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()}
_COLOUR = {
    **{f"{name}{bits}": _Layout(f"u{bits // 8}", *how) for name, how in _AT_8_OR_16_BITS.items() for bits in (8, 16)},
    "8uc1": _Layout("u1", 1, cv2.COLOR_GRAY2BGR),
    "16uc1": _Layout("u2", 1, cv2.COLOR_GRAY2BGR),
    "8uc3": _Layout("u1", 3, None),
    "8uc4": _Layout("u1", 4, cv2.COLOR_BGRA2BGR),
    **dict.fromkeys(("yuv422", "uyvy"), _Layout("u1", 2, cv2.COLOR_YUV2BGR_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), _Layout("u1", 2, cv2.COLOR_YUV2BGR_YUY2)),
    "nv12": _Layout("u1", 1, cv2.COLOR_YUV2BGR_NV12),
    "nv21": _Layout("u1", 1, cv2.COLOR_YUV2BGR_NV21),
}
_DEPTH = {"16uc1": "u2", "mono16": "u2", "32fc1": "f4", "64fc1": "f8"}
_FILE_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "PPM")
_DEPTH_HEADER = struct.Struct("<iff")
_EIGHT_BITS = "depth has only 8 bits"


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise BadImage("too large", f"{width}x{height} is over {MAX_PIXELS // 10**6} megapixels")
    if width * height == 0:
        raise BadImage("empty image", f"{width}x{height}")


def decode_colour(message: Any) -> Array:
    """An Image or CompressedImage as (H, W, 3) uint8 BGR. It may share the message's memory: copy before drawing."""
    encoding = _encoding(message)
    if _is_compressed(message):
        return _decode_compressed_colour(message, encoding)
    if encoding not in _COLOUR:
        raise BadImage("unknown encoding", f"{message.encoding!r} is not a colour or grey encoding")
    layout = _COLOUR[encoding]
    pixels = _planes(message) if encoding.startswith("nv") else _raw(message, layout.dtype, layout.channels)
    return _to_bgr(pixels, layout.to_bgr)


def decode_file(data: bytes) -> Array:
    """The bytes of a picture file as BGR, turned upright as its EXIF data asks."""
    with _opened(data) as picture:
        ImageOps.exif_transpose(picture, in_place=True)
        return _picture_to_bgr(picture)


def decode_depth(message: Any) -> Array:
    """An Image or CompressedImage as (H, W) float32 metres, NaN where missing. The encoding decides the unit."""
    encoding = _encoding(message)
    if _is_compressed(message):
        return _decode_compressed_depth(message, encoding)
    if encoding in _DEPTH:
        return _metres(_raw(message, _DEPTH[encoding], 1))
    if encoding in _COLOUR and _COLOUR[encoding].dtype == "u1":
        raise BadImage(_EIGHT_BITS, f"it is {message.encoding}; use 16UC1 or 32FC1")
    raise BadImage("unknown encoding", f"{message.encoding!r} is not a depth encoding")


def is_depth(message: Any) -> bool:
    """Whether the encoding is one used for depth alone. mono16 and a bare 16-bit PNG may be either."""
    encoding = _encoding(message)
    return "compresseddepth" in encoding or encoding.startswith(("16uc1", "32fc1", "64fc1"))


def has_colour(message: Any) -> bool:
    """False for a grey picture, and for one that cannot be read."""
    encoding = _encoding(message)
    if encoding.startswith(("bayer", "nv")):
        return True
    if not _is_compressed(message):
        return encoding in _COLOUR and _COLOUR[encoding].channels > 1
    try:
        with _opened(_bytes(message).tobytes()) as picture:
            return Image.getmodebase(picture.mode) != "L"
    except BadImage:
        return False


def intrinsics_from(camera_info: Any) -> Intrinsics:
    """The pinhole of the pictures as published, after the region of interest and binning."""
    k = np.asarray(camera_info.k if hasattr(camera_info, "k") else camera_info.K, dtype=float).tolist()
    if not (np.isfinite(k).all() and k[0] > 0 and k[4] > 0):
        raise BadImage("camera is not calibrated", f"K[0] is {k[0]:g} and K[4] is {k[4]:g} in its camera info")
    across, down = _binning(camera_info)
    roi = camera_info.roi
    return Intrinsics(k[0] / across, k[4] / down, (k[2] - roi.x_offset) / across, (k[5] - roi.y_offset) / down)


def frame_from(index: int, colour_msg: Any, depth_msg: Any = None, info_msg: Any = None) -> Frame:
    """Raises BadImage only for the colour picture. Depth that cannot be trusted is left out, with the reason."""
    bgr = decode_colour(colour_msg)
    depth = depth_from(colour_msg, (bgr.shape[1], bgr.shape[0]), depth_msg, info_msg)
    return Frame(index, stamp_of(colour_msg), bgr, colour_msg.header.frame_id, **vars(depth))


def depth_from(colour_msg: Any, size: tuple[int, int], depth_msg: Any, info_msg: Any) -> Depth:
    """The depth for a picture of this size. Any message with the picture's header will do for `colour_msg`."""
    intrinsics, depth_m, problem = None, None, ""
    try:
        if info_msg is not None:
            _check_registered("camera info", info_msg, _published_size(info_msg) or size, colour_msg, size)
            intrinsics = intrinsics_from(info_msg)
        if depth_msg is not None:
            decoded = decode_depth(depth_msg)
            _check_registered("depth", depth_msg, decoded.shape[::-1], colour_msg, size)
            if intrinsics is None:
                raise BadImage("no camera info", "depth needs the colour camera's intrinsics")
            depth_m = decoded
    except BadImage as error:
        problem = "" if depth_msg is None else str(error)
    return Depth(depth_m, intrinsics, problem)


def same_frame_id(one: Any, other: Any) -> bool:
    return bool(one.header.frame_id.lstrip("/") == other.header.frame_id.lstrip("/"))


def _check_registered(what: str, message: Any, size: tuple[int, ...], colour: Any, wanted: tuple[int, int]) -> None:
    cause = f"{what} is not registered to colour"
    if not same_frame_id(message, colour):
        raise BadImage(cause, f"its frame id is {message.header.frame_id!r}, not {colour.header.frame_id!r}")
    if size != wanted:
        raise BadImage(cause, f"it is {size[0]}x{size[1]}, not {wanted[0]}x{wanted[1]}")


def _binning(camera_info: Any) -> tuple[int, int]:
    return max(camera_info.binning_x, 1), max(camera_info.binning_y, 1)


def _published_size(camera_info: Any) -> tuple[int, int] | None:
    across, down = _binning(camera_info)
    width, height = camera_info.roi.width or camera_info.width, camera_info.roi.height or camera_info.height
    return (width // across, height // down) if width and height else None


def _is_compressed(message: Any) -> bool:
    return hasattr(message, "format")


def _encoding(message: Any) -> str:
    return str(message.format if _is_compressed(message) else message.encoding).strip().lower()


def _bytes(message: Any) -> Array:
    return np.frombuffer(message.data, np.uint8)


def _raw(message: Any, dtype: str, channels: int) -> Array:
    check_size(message.width, message.height)
    stored = np.dtype(dtype).newbyteorder(">" if message.is_bigendian else "<")
    rows = _rows(_bytes(message), message.height, message.width * channels * stored.itemsize, message.step)
    return rows.view(stored).astype(dtype, copy=False).reshape(message.height, message.width, channels)


def _planes(message: Any) -> Array:
    """NV12 and NV21: the grey rows, then half as many rows of chroma."""
    check_size(message.width, message.height)
    if message.height % 2:
        raise BadImage("odd size", f"{message.encoding} cannot have {message.height} rows")
    data, step = _bytes(message), message.step
    if 2 * step == 3 * message.width and len(data) == step * message.height:
        step = message.width  # some drivers give the whole size divided by the height
    return _rows(data, message.height * 3 // 2, message.width, step)


def _rows(data: Array, count: int, row_bytes: int, step: int) -> Array:
    if step < row_bytes:
        raise BadImage("step too small", f"{step} bytes, where a row takes {row_bytes}")
    if len(data) < step * (count - 1) + row_bytes:
        raise BadImage("data cut short", f"{len(data)} of {step * count} bytes")
    return np.ascontiguousarray(np.ndarray((count, row_bytes), np.uint8, data, strides=(step, 1)))


def _to_bgr(pixels: Array, conversion: int | None) -> Array:
    if pixels.dtype != np.uint8:
        pixels = (pixels >> 8).astype(np.uint8)
    try:
        return pixels if conversion is None else cv2.cvtColor(pixels, conversion)
    except cv2.error:
        raise BadImage("odd size", f"this encoding cannot be {pixels.shape[1]} pixels wide") from None


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    """Pillow, unlike OpenCV, tells the size before decoding and refuses a file that is cut short."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(io.BytesIO(data), formats=_FILE_FORMATS) as picture:
                check_size(*picture.size)
                yield picture
    except Image.DecompressionBombError:
        raise BadImage("too large", f"over {MAX_PIXELS // 10**6} megapixels") from None
    except Image.UnidentifiedImageError:
        raise BadImage("broken picture", "the data is not JPEG, PNG, TIFF, BMP, WebP or PPM") from None
    except (OSError, SyntaxError, ValueError, struct.error) as error:
        raise BadImage("broken picture", str(error)) from None


def _picture_to_bgr(picture: Image.Image) -> Array:
    if picture.mode.startswith("I"):
        return _to_bgr(np.asarray(picture), cv2.COLOR_GRAY2BGR)
    rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
    return np.frombuffer(rgb.tobytes("raw", "BGR"), np.uint8).reshape(rgb.height, rgb.width, 3)


def _decode_compressed_colour(message: Any, encoding: str) -> Array:
    """The format is `<encoding before compression>; <codec> compressed <channel order given to the codec>`."""
    if "compresseddepth" in encoding:
        raise BadImage("unknown encoding", f"{message.format!r} holds depth, not a picture")
    original = encoding.partition(";")[0]
    with _opened(_bytes(message).tobytes()) as picture:
        if original.startswith("bayer") and original in _COLOUR and len(picture.getbands()) == 1:
            return _to_bgr(np.asarray(picture), _COLOUR[original].to_bgr)
        bgr = _picture_to_bgr(picture)
    return _to_bgr(bgr, cv2.COLOR_RGB2BGR if "compressed rgb" in encoding else None)


def _decode_compressed_depth(message: Any, encoding: str) -> Array:
    if "rvl" in encoding:
        raise BadImage("RVL depth is not supported", "set the publisher's compressedDepth format to png")
    data = _bytes(message).tobytes()
    has_header = data.startswith(b"\x89PNG", _DEPTH_HEADER.size)
    with _opened(data[_DEPTH_HEADER.size :] if has_header else data) as picture:
        if picture.mode != "F" and not picture.mode.startswith("I"):
            raise BadImage(_EIGHT_BITS, f"it is {picture.format}; use compressedDepth or a 16-bit PNG")
        values = np.asarray(picture)
    if not encoding.startswith("32fc1") or values.dtype.kind == "f":
        return _metres(values)
    if not has_header:
        raise BadImage("unknown encoding", "32FC1 depth in a PNG needs the compressedDepth header")
    _, a, b = _DEPTH_HEADER.unpack_from(data)
    with np.errstate(all="ignore"):
        return _metres(np.where(values == 0, np.nan, a / (values.astype(np.float32) - b)))


def _metres(values: Array) -> Array:
    with np.errstate(all="ignore"):
        metres = values.reshape(values.shape[:2]).astype(np.float32)
    if values.dtype.kind != "f":
        metres /= 1000
    metres[(metres <= 0) | np.isinf(metres)] = np.nan
    return metres
