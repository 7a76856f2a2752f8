"""`attention-ros run`."""

import signal
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from attention_ros.cli.options import with_settings
from attention_ros.cli.progress import progress
from attention_ros.settings import Settings


@with_settings(Settings)
def command(
    source: Annotated[
        str, typer.Argument(metavar="INPUT", help="A video, image folder, bag, tracks file, camera or stream URL.")
    ],
    out: Annotated[list[Path], typer.Option(help="A .jsonl, .mp4 or .mcap file to write. May be repeated.")],
    settings: Settings,
    topic: Annotated[str | None, typer.Option(help="A bag's colour topic, where it has several.")] = None,
    tracks: Annotated[Path | None, typer.Option(help="Replay this tracks file in place of YOLO.")] = None,
) -> None:
    """Find the attended objects in a recording, with no ROS needed."""
    from attention_ros.api import Job

    job, stop = Job(source, out, settings, topic, tracks), threading.Event()
    with progress("frames", job.frame_count) as advance:
        if job.live:  # it has no end of its own, so Ctrl-C is how it finishes
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: stop.set())

        def carry_on() -> bool:
            advance()
            return not stop.is_set()

        count = job.write(carry_on)
    print(f"Wrote {count} frames to {', '.join(map(str, out))}", file=sys.stderr)
