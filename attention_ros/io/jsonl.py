"""JSON Lines, plain or gzipped by name, with an optional first line that names the format."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, BinaryIO, TypeVar

from pydantic import AfterValidator, Field, ValidationError

from attention_ros.errors import UserError, describe
from attention_ros.io.whole_file import Output

VERSION = 1
MAX_LINE_CHARACTERS = 2_000_000
MAX_BOXES = 1000

_Record = TypeVar("_Record")


def _corners(box: tuple[float, ...]) -> tuple[float, ...]:
    if box[2] < box[0] or box[3] < box[1]:
        raise ValueError("a box is [x1, y1, x2, y2], top left corner first")
    return box


Number = Annotated[float, Field(ge=-1e12, le=1e12)]
Box = Annotated[tuple[Number, Number, Number, Number], AfterValidator(_corners)]
Triple = tuple[Number, Number, Number]
FrameNumber = Annotated[int, Field(ge=0, lt=2**63)]


def read_records(path: Path, format_name: str, parse: Callable[[str], _Record]) -> Iterator[_Record]:
    """Parses each line that holds a record. A fault is named by file and line."""
    for position, (number, line) in enumerate(_lines(path)):
        try:
            if position > 0 or not _is_header(line, format_name):
                yield parse(line)
        except ValueError as error:
            reason = describe(error) if isinstance(error, ValidationError) else str(error)
            reason = re.sub(r"at line \d+ column", "at column", reason)
            remedy = "each line must be one whole JSON record" if "Invalid JSON" in reason else "mend or remove it"
            raise UserError(f"{path}, line {number}: {reason}; {remedy}") from None


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with (gzip.open if _gzipped(path) else open)(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), start=1):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise UserError(f"{path}, line {number}: over {len(line):,} characters; write one record a line")
                if record := line.strip():
                    yield number, record
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8, and name it .gz only if it is gzipped") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UserError(f"{path} is not a whole gzip file ({error}); copy or write it again") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}; check the path") from None


def _is_header(line: str, format_name: str) -> bool:
    try:
        record = json.loads(line.lower())
    except (ValueError, RecursionError):
        return False
    if not isinstance(record, dict) or "format" not in record or "frame" in record:
        return False
    if record.get("version", VERSION) not in (VERSION, str(VERSION)):
        raise ValueError(f"format version {record['version']!r} is not the {VERSION} that this release reads")
    if str(record["format"]).startswith("attention_ros.") and record["format"] != format_name:
        raise ValueError(f"the file says it holds {record['format']!r}, where {format_name!r} is needed")
    return True


def _gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


class JsonlWriter(Output):
    """The same records always give the same bytes: the gzip header holds no name or time."""

    FORMAT: str

    def _open(self, partial: Path, stack: ExitStack) -> None:
        self._file: BinaryIO | gzip.GzipFile = stack.enter_context(partial.open("wb"))
        if _gzipped(self.path):
            self._file = stack.enter_context(gzip.GzipFile("", "wb", 3, self._file, mtime=0))
        self._write_record({"format": self.FORMAT, "version": VERSION})

    def _write_record(self, record: dict[str, Any]) -> None:
        self._file.write(json.dumps(record, separators=(",", ":"), allow_nan=False).encode() + b"\n")
