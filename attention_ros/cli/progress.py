"""The progress bar of the commands that take a while."""

import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


class _AboveTheBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"attention-ros: {record.getMessage()}", file=sys.stderr)


@contextmanager
def progress(unit: str, total: int | None, done: int = 0) -> Iterator[Callable[[], None]]:
    """Gives a function that counts one more. Meanwhile SIGTERM unwinds like Ctrl-C, so unfinished files are removed."""
    console, handler = Console(stderr=True), _AboveTheBar(logging.WARNING)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logging.getLogger("attention_ros").addHandler(handler)
    try:
        with Progress(*columns, console=console, refresh_per_second=2, disable=not console.is_terminal) as bar:
            task = bar.add_task(unit, total=total, completed=done)
            yield lambda: bar.advance(task)
    finally:
        logging.getLogger("attention_ros").removeHandler(handler)
