"""MCAP files, with the ROS 1 or the ROS 2 profile."""

import io
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from mcap import records as mcap
from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.reader import SeekingReader
from mcap.writer import MCAP0_MAGIC
from rosbags.typesys.msg import normalize_msgtype

from attention_ros.io.bags.storage import Channel, Record, read_at_most, read_exactly, unpack

MAGIC = MCAP0_MAGIC

_RECORD = struct.Struct("<BQ")
_CHUNK = struct.Struct("<28xI")


def topics(path: Path) -> Counter[Channel]:
    with path.open("rb") as file:
        summary = SeekingReader(file).get_summary()
    if not (summary and summary.chunk_indexes and summary.statistics and summary.statistics.channel_message_counts):
        raise ValueError("it has no index")
    counts: Counter[Channel] = Counter()
    for channel_id, channel in summary.channels.items():
        count = summary.statistics.channel_message_counts.get(channel_id, 0)
        counts[_channel(channel, summary.schemas.get(channel.schema_id))] += count
    return counts


def records(path: Path, names: Collection[str]) -> Iterator[Record]:
    with path.open("rb") as file:
        channels: dict[int, Channel] = {}
        for schema, channel, message in SeekingReader(file, validate_crcs=True).iter_messages(names):
            if channel.id not in channels:
                channels[channel.id] = _channel(channel, schema)
            yield Record(channels[channel.id], message.data)


def salvage(path: Path) -> Iterator[Record]:
    schemas: dict[int, mcap.Schema] = {}
    channels: dict[int, Channel] = {}
    with path.open("rb") as file:
        file.seek(len(MAGIC))
        for opcode, body in _walk(file):
            stream = ReadDataStream(io.BytesIO(body))
            if opcode == Opcode.SCHEMA:
                schema = mcap.Schema.read(stream)
                schemas[schema.id] = schema
            elif opcode == Opcode.CHANNEL:
                channel = mcap.Channel.read(stream)
                channels[channel.id] = _channel(channel, schemas.get(channel.schema_id))
            elif opcode == Opcode.MESSAGE:
                message = mcap.Message.read(stream, len(body))
                yield Record(channels[message.channel_id], message.data)
            elif opcode == Opcode.DATA_END:
                return
    raise EOFError("its end is missing")


def _walk(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """The library's own walk gives up a whole chunk, seconds of video, when the chunk's end is missing."""
    while head := file.read(_RECORD.size):
        opcode, length = _RECORD.unpack(head)
        if opcode == 0:
            raise EOFError("it ends in zeros")
        if opcode == Opcode.CHUNK:
            compression = read_exactly(file, *_CHUNK.unpack(file.read(_CHUNK.size))).decode()
            yield from _walk(unpack(read_at_most(file, *struct.unpack("<Q", file.read(8))), compression))
        else:
            yield opcode, read_exactly(file, length)


def _channel(channel: mcap.Channel, schema: mcap.Schema | None) -> Channel:
    name = schema.name if schema else "no type"
    return Channel(channel.topic, normalize_msgtype(name) if "/" in name else name, channel.message_encoding)
