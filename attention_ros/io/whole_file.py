"""Output files that appear only once they are complete, and never in place of an input."""

import errno
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from attention_ros.errors import UserError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_Self = TypeVar("_Self", bound="Output")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a hidden path to write to, which becomes `path` on success and is removed on any failure."""
    partial = path.with_name(f".{uuid.uuid4().hex[:12]}.partial")
    try:
        if path.exists() and not path.is_file():
            raise UserError(f"cannot write {path}: it is a folder or a device; name a file")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}; choose another place") from None
    try:
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise UserError(f"cannot finish {path}: {error.strerror}; make room or write elsewhere") from None
    finally:
        partial.unlink(missing_ok=True)


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuses an output that is an input (through a link too) or another output."""
    existing = [path for path in inputs if path.exists()]
    taken = set()
    for output in outputs:
        if output.exists() and any(output.samefile(path) for path in existing):
            raise UserError(f"{output} is also an input and would be overwritten; choose another output name")
        if os.path.realpath(output) in taken:
            raise UserError(f"{output} is named as an output twice; name it once")
        taken.add(os.path.realpath(output))


class Output:
    """Base of the writers: a context manager around `whole_file`. Subclasses open their library in `_open`."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    def _open(self, partial: Path, stack: ExitStack) -> None:
        raise NotImplementedError

    def __enter__(self: _Self) -> _Self:
        with ExitStack() as stack:
            self._open(stack.enter_context(whole_file(self.path)), stack)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)
