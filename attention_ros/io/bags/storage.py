"""What the three storage formats have in common.

Each module offers `topics(path)` and `records(path, names)`, which use the file's index and fail without one, and
`salvage(path)`, which walks from the start and raises where the file stops making sense.
"""

import bz2
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple

import lz4.frame
import zstandard

MAX_RECORD_BYTES = 2**30

_UNPACKERS: dict[str, Callable[[BinaryIO], Any]] = {
    "zstd": lambda file: zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True),
    "lz4": lz4.frame.open,
    "bz2": bz2.open,
}


class Channel(NamedTuple):
    """`type` is spelt the ROS 2 way; `encoding` is `cdr` or `ros1` in a ROS bag."""

    topic: str
    type: str
    encoding: str


class Record(NamedTuple):
    channel: Channel
    data: bytes


def read_exactly(file: BinaryIO, count: int) -> bytes:
    data = read_at_most(file, count)
    if len(data) < count:
        raise EOFError("it ends in the middle of a record")
    return data


def read_at_most(file: BinaryIO, count: int) -> bytes:
    if count > MAX_RECORD_BYTES:
        raise ValueError(f"a record claims {count:,} bytes")
    return file.read(count)


def unpack_blocks(file: BinaryIO, compression: str) -> Iterator[bytes]:
    """Decompresses as far as the data goes."""
    with _UNPACKERS[compression](file) as unpacked, suppress(EOFError):
        yield from iter(lambda: unpacked.read1(2**16), b"")


def unpack(data: bytes, compression: str) -> io.BytesIO:
    if compression in ("", "none"):
        return io.BytesIO(data)
    whole = io.BytesIO()
    for block in unpack_blocks(io.BytesIO(data), compression):
        if whole.write(block) and whole.tell() > MAX_RECORD_BYTES:
            raise ValueError(f"a record unpacks to over {MAX_RECORD_BYTES:,} bytes")
    whole.seek(0)
    return whole
