"""The sqlite3 files of ROS 2, of any schema version."""

import sqlite3
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from attention_ros.io.bags.storage import Channel, Record

MAGIC = b"SQLite format 3\0"


def topics(path: Path) -> Counter[Channel]:
    counts: Counter[Channel] = Counter()
    with _opened(path) as database:
        if _doubtful_bytes(path, database):
            raise EOFError("it ends in the middle of a page")
        for topic_id, channel in _channels(database).items():
            counts[channel] += database.execute(
                "SELECT count(*) FROM messages WHERE topic_id = ?", (topic_id,)
            ).fetchone()[0]
    return counts


def records(path: Path, names: Collection[str]) -> Iterator[Record]:
    with _opened(path) as database:
        channels = {key: channel for key, channel in _channels(database).items() if channel.topic in names}
        wanted = ", ".join("?" * len(channels))
        query = f"SELECT topic_id, data FROM messages WHERE topic_id IN ({wanted}) ORDER BY timestamp, id"
        for topic_id, data in database.execute(query, list(channels)):
            yield Record(channels[topic_id], data)


def salvage(path: Path) -> Iterator[Record]:
    with _opened(path) as database:
        database.execute("PRAGMA writable_schema = ON")  # lets SQLite read a file that is shorter than it says
        channels, doubtful_bytes = _channels(database), _doubtful_bytes(path, database)
        held: deque[Record] = deque()
        held_bytes = 0
        for topic_id, data in database.execute("SELECT topic_id, data FROM messages ORDER BY id"):
            held.append(Record(channels[topic_id], data))
            held_bytes += len(data)
            while held and held_bytes - len(held[0].data) >= doubtful_bytes:
                held_bytes -= len(held[0].data)
                yield held.popleft()
    raise EOFError("its index is damaged")


def _doubtful_bytes(path: Path, database: sqlite3.Connection) -> int:
    """SQLite fills a torn last page with zeros and says nothing, so the messages near such an end are left out."""
    (page_bytes,) = database.execute("PRAGMA page_size").fetchone()
    return 2 * page_bytes if path.stat().st_size % page_bytes else 0


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """A recorder that was killed leaves its latest messages in a log, which `immutable` would ignore."""
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True, check_same_thread=False)) as database:
        yield database


def _channels(database: sqlite3.Connection) -> dict[int, Channel]:
    rows = database.execute("SELECT id, name, type, serialization_format FROM topics")
    return {topic_id: Channel(*fields) for topic_id, *fields in rows}
