"""The demo: the live graph on a clip, watched by an ordinary subscriber."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from attention_ros.errors import UserError
from attention_ros.io.encodings import frame_from
from attention_ros.io.playtime import Playtime
from attention_ros.io.sources import files_of
from attention_ros.io.video_writer import VideoWriter
from attention_ros.io.whole_file import refuse_overwriting
from attention_ros.messages import topics
from attention_ros.messages.read import attended_from, stamp_of
from attention_ros.messages.write import Message
from attention_ros.nodes import dds, graph
from attention_ros.nodes.ros import plain_node, subscribe
from attention_ros.nodes.settings import GraphSettings
from attention_ros.nodes.supervisor import supervise
from attention_ros.perception import weights
from attention_ros.settings import Settings

# Not the default one, so that a planner on this machine never acts on the demo.
NAMESPACE = "demo"
_CLIP = Path(__file__).parent.parent / "demo" / "demo.mp4"


def run_demo(source: str | None, out: Path, settings: Settings) -> int:
    """Gives the exit code."""
    if out.suffix.lower() != ".mp4":
        raise UserError(f"{out} is not an .mp4 name; the overlay is written as MP4")
    refuse_overwriting([out], files_of(source or _CLIP))
    values = settings.model_dump(exclude_unset=True) | {"source": source or str(_CLIP), "namespace": NAMESPACE}
    try:
        for name in weights.needed(settings):
            weights.onnx_file(name, settings)
        values["wait_for_subscribers"] = 3  # pose, detector and the overlay
    except UserError as error:
        if source:
            raise
        print(f"Perception cannot run: {error}.", file=sys.stderr)
        print("Replaying the tracks that YOLO gave on this clip through the real attention node.", file=sys.stderr)
        values["tracks"] = str(_CLIP.with_name("demo.tracks.jsonl.gz"))

    dds.keep_local()
    with plain_node("viewer", NAMESPACE) as (node, spin_once), _Viewer(out) as viewer:
        subscribe(node, topics.OBJECTS.type, topics.OBJECTS.name, viewer.on_objects, 100)
        subscribe(node, topics.OVERLAY.type, topics.OVERLAY.name, viewer.on_overlay, 30)
        exit_code = supervise(graph.plan(GraphSettings.checked(values)), spin_once)
    if viewer.frames:
        print(f"Wrote the overlay, {viewer.frames} frames, to {out}")
    elif not exit_code:
        raise UserError("no answer came before the source ended; try a longer one")
    return exit_code


class _Viewer(ExitStack):
    """Prints each change of attention, and opens the video with its first picture."""

    def __init__(self, out: Path) -> None:
        super().__init__()
        self.frames = 0
        self._video, self._playtime = VideoWriter(out), Playtime()
        self._first_ns: int | None = None
        self._tops: dict[str, tuple[str, str]] | None = None

    def on_objects(self, message: Message, delivery: Mapping[str, Any]) -> None:
        self._first_ns = stamp_of(message) if self._first_ns is None else self._first_ns
        attended = attended_from(message)
        tops = {person: (objects.ids[0], objects.labels[0]) for person, objects in attended.items()}
        if tops != self._tops:
            self._tops = tops
            said = [f"person {who}: {it.labels[0]} #{it.ids[0]} ({it.scores[0]:.2f})" for who, it in attended.items()]
            print(f"{(stamp_of(message) - self._first_ns) / 1e9:6.1f} s  {', '.join(said) or 'nothing'}", flush=True)

    def on_overlay(self, message: Message, delivery: Mapping[str, Any]) -> None:
        if not self.frames:
            self.enter_context(self._video)
        frame: Any = frame_from(self.frames, message)
        self._video.write(frame.bgr, self._playtime.at(frame))
        self.frames += 1
