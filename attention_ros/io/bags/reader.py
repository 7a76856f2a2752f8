"""One way to stream the messages of any bag."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import zstandard
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore
from ruamel.yaml import YAML, YAMLError

from attention_ros.errors import UserError
from attention_ros.io.bags import bag_files, mcap_file, ros1_file, sqlite_file, storage_of
from attention_ros.io.bags.storage import Channel, Record, unpack, unpack_blocks
from attention_ros.messages.bag import typestore

_log = logging.getLogger(__name__)
_STORAGES = {"mcap": mcap_file, "db3": sqlite_file, "bag": ros1_file}
_ROS_ENCODINGS = ("cdr", "ros1")


class Bag:
    """A bag's topics and messages. A damaged part is read as far as it goes, with one warning.

    Only standard message types are read, so a bag needs no type definitions of its own.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._parts = [_Part(file) for file in bag_files(path)]
        if not any(part.recognised for part in self._parts):
            raise UserError(f"{path} is not a bag, or is empty; give a ROS 1 .bag, a ROS 2 bag, an .mcap or a .db3")
        if missing := _missing_parts(path, [part.path for part in self._parts]):
            _log.warning("%s lacks %s; read the rest", path, ", ".join(missing))
        self.counts: Counter[Channel] = sum((part.count() for part in self._parts), Counter())

    def topics(self, *types: str) -> list[str]:
        """The topics that hold ROS messages of these types."""
        return sorted({c.topic for c in self.counts if c.type in types and c.encoding in _ROS_ENCODINGS})

    def contents(self, at_most: int = 12) -> str:
        """For an error message: what is there."""
        named = sorted(
            f"{c.topic} ({c.type}{'' if c.encoding in _ROS_ENCODINGS else f' as {c.encoding}, not ROS'})"
            for c in self.counts
        )
        more = f" and {len(named) - at_most} more" if len(named) > at_most else ""
        return (", ".join(named[:at_most]) or "no messages") + more

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, Any]]:
        """Topic and message in recorded order. The message is None where its bytes do not fit its type."""
        for part in self._parts:
            for record in part.records(topics):
                yield record.channel.topic, _deserialize(record)

    def first(self, topic: str) -> Any:
        """The first message of a topic that can be read, or None."""
        return next((message for _, message in self.messages([topic]) if message is not None), None)


class _Part:
    """One file of a bag. Parsers fail on damaged bytes in every possible way, hence the broad `except` clauses."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._storage: Any = _STORAGES[str(storage_of(path))]
        self._packed = path.suffix.lower() == ".zstd"
        self._indexed, self._warned = True, False
        magic = zstandard.FRAME_HEADER if self._packed else self._storage.MAGIC
        with path.open("rb") as file:
            self.recognised = file.read(len(magic)) == magic

    def count(self) -> Counter[Channel]:
        with self._unpacked() as file, suppress(Exception):
            if counts := self._storage.topics(file):
                return Counter(counts)
        self._indexed = False
        return Counter(record.channel for record in self.records(None))

    def records(self, topics: Collection[str] | None) -> Iterator[Record]:
        with self._unpacked() as file:
            try:
                for record in self._storage.records(file, topics) if self._indexed else self._storage.salvage(file):
                    if topics is None or record.channel.topic in topics:
                        yield record
            except Exception as error:
                if not self._warned:
                    _log.warning("%s is cut short or damaged (%s); read as far as it goes", self.path, error)
                self._warned = True

    @contextmanager
    def _unpacked(self) -> Iterator[Path]:
        if not self._packed:
            yield self.path
            return
        with TemporaryDirectory() as folder:
            plain = Path(folder, self.path.stem)
            with self.path.open("rb") as packed, plain.open("wb") as file, suppress(zstandard.ZstdError):
                file.writelines(unpack_blocks(packed, "zstd"))
            yield plain


def _missing_parts(path: Path, files: list[Path]) -> list[str]:
    """Parts that `metadata.yaml` lists and the folder lacks. Nothing else in that file is needed."""
    try:
        metadata = YAML(typ="safe").load((path / "metadata.yaml").read_bytes())
        listed = [Path(name).name for name in metadata["rosbag2_bagfile_information"]["relative_file_paths"]]
    except (OSError, YAMLError, KeyError, TypeError):
        return []
    present = {file.name.removesuffix(".zstd") for file in files}
    return [name for name in listed if name.removesuffix(".zstd") not in present]


@cache
def _ros1_types() -> Typestore:
    return get_typestore(Stores.ROS1_NOETIC)


def _deserialize(record: Record) -> Any:
    channel, data = record
    try:
        if channel.encoding == "ros1":
            return _ros1_types().deserialize_ros1(data, channel.type)
        if data.startswith(zstandard.FRAME_HEADER):  # compressed message by message; CDR starts with a zero
            data = unpack(data, "zstd").getvalue()
        return typestore().deserialize_cdr(data, channel.type)
    except (SerdeError, zstandard.ZstdError, ValueError, KeyError, IndexError):
        return None
