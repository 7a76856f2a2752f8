"""The one list of nodes, and what each is started with, for both the launch file and `attention-ros up`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from attention_ros.errors import UserError
from attention_ros.io.tracks import is_tracks_file
from attention_ros.messages import topics
from attention_ros.nodes import settings as groups
from attention_ros.nodes.params_file import read_params_file
from attention_ros.nodes.settings import GraphSettings, NodeSettings, Parameters, share_of

EXECUTABLE = "attention-ros-node"
CANNOT_START = 78  # EX_CONFIG: starting it again would not help


class NodeKind(NamedTuple):
    name: str
    settings: type[NodeSettings]
    sends_pictures: bool = False


# Each key is also the module that holds the node.
NODES = {
    "camera": NodeKind("attention_camera", groups.CameraNodeSettings, sends_pictures=True),
    "pose": NodeKind("attention_pose", groups.PoseNodeSettings),
    "detector": NodeKind("attention_detector", groups.DetectorNodeSettings),
    "attention": NodeKind("attention", groups.AttentionNodeSettings, sends_pictures=True),
}


@dataclass(frozen=True)
class NodePlan:
    kind: str
    namespace: str
    parameters: dict[str, Any]
    remappings: list[tuple[str, str]]
    respawn: bool

    @property
    def name(self) -> str:
        return NODES[self.kind].name

    @property
    def final_codes(self) -> tuple[int, ...]:
        """The exit codes that stop the whole graph: the node cannot be brought back, or the recording is over."""
        return (CANNOT_START, 0) if self.kind == "camera" else (CANNOT_START,)

    def ends_graph(self, exit_code: int) -> bool:
        return exit_code in self.final_codes or not self.respawn


def environment() -> dict[str, str]:
    """What to add for each node. glibc would map and unmap every picture, which costs more than copying it."""
    wanted = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(256 << 20)}
    return {name: value for name, value in wanted.items() if name not in os.environ}


def replayed_tracks(source: str, tracks: str) -> str:
    """The tracks file that stands in for the pose and detector nodes, or nothing."""
    if tracks and is_tracks_file(source):
        raise UserError(f"{source} is itself a tracks file; leave out tracks")
    return source if is_tracks_file(source) else tracks


def plan(settings: GraphSettings) -> list[NodePlan]:
    """The nodes to start on this machine. A value the user gave wins over the file, and the file over the default."""
    namespace = f"/{settings.namespace.strip('/')}".rstrip("/")
    by_name = {node.name: node.settings for node in NODES.values()}
    filed = (
        read_params_file(Path(settings.params_file).expanduser(), namespace, by_name) if settings.params_file else {}
    )
    given = settings.model_dump(include=set(Parameters.model_fields), exclude_unset=True)
    values = {kind: share_of(node.settings, filed.get(node.name, {}) | given) for kind, node in NODES.items()}

    camera = values["camera"]
    kinds = _kinds(settings, bool(replayed := replayed_tracks(camera.get("source", ""), camera.get("tracks", ""))))
    if "camera" in kinds and "wait_for_subscribers" not in camera:
        viewing = "attention" in kinds and (replayed or _needs_pictures(values["attention"].get("model")))
        camera["wait_for_subscribers"] = len(kinds & {"pose", "detector"}) + bool(viewing)
    remappings = {"attention": [(topics.DETECTIONS.name, settings.detections)]} if settings.detections else {}
    return [
        NodePlan(kind, namespace, values[kind], remappings.get(kind, []), settings.respawn)
        for kind in NODES
        if kind in kinds
    ]


def _needs_pictures(model: str | None) -> bool:
    if model is None:
        return False
    from attention_ros.attention.catalogue import load_model  # slow to import, and the default has no need of it

    return load_model(model).needs_pictures


def _kinds(settings: GraphSettings, replaying: bool) -> set[str]:
    kinds = set(settings.nodes.lower().replace(",", " ").split())
    if unknown := kinds - NODES.keys():
        raise UserError(f"bad setting nodes: there is no node {min(unknown)!r}; choose from {', '.join(NODES)}")
    kinds -= {"pose", "detector"} if replaying else {"detector"} if settings.detections else set()
    if not kinds:
        raise UserError(
            "bad setting nodes: none is left to start; name one that `tracks` or `detections` does not replace"
        )
    return kinds
