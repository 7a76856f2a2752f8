"""The `.bag` files of ROS 1."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from rosbags.rosbag1 import Reader
from rosbags.rosbag1.reader import Header, RecordType, normalize, read_uint32
from rosbags.typesys.msg import normalize_msgtype

from attention_ros.io.bags.storage import Channel, Record, read_at_most, read_exactly, unpack

MAGIC = b"#ROSBAG V2.0\n"

_UNFINISHED_CHUNK_BYTES = 2**26


def topics(path: Path) -> Counter[Channel]:
    counts: Counter[Channel] = Counter()
    with Reader(path) as reader:
        for connection in reader.connections:
            counts[Channel(connection.topic, connection.msgtype, "ros1")] += connection.msgcount
    return counts


def records(path: Path, names: Collection[str]) -> Iterator[Record]:
    with Reader(path) as reader:
        if wanted := [connection for connection in reader.connections if connection.topic in names]:
            for connection, _, data in reader.messages(wanted):
                yield Record(Channel(connection.topic, connection.msgtype, "ros1"), data)


def salvage(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        file.seek(len(MAGIC))
        yield from _walk(file, {})
    raise EOFError("its index is missing")


def _walk(file: BinaryIO, channels: dict[int, Channel]) -> Iterator[Record]:
    while file.read(1):
        file.seek(-1, 1)
        header = Header.read(file)
        kind = header.get_uint8("op")
        if kind == RecordType.CONNECTION:
            message_type = normalize_msgtype(Header.read(file).get_string("type"))
            channels[header.get_uint32("conn")] = Channel(normalize(header.get_string("topic")), message_type, "ros1")
        elif kind == RecordType.CHUNK:
            length = read_uint32(file) or _UNFINISHED_CHUNK_BYTES  # it is filled in only when the chunk is closed
            yield from _walk(unpack(read_at_most(file, length), header.get_string("compression")), channels)
        else:
            data = read_exactly(file, read_uint32(file))
            if kind == RecordType.MSGDATA:
                yield Record(channels[header.get_uint32("conn")], data)
