"""The settings that only the live graph has, and each node's full set of parameters."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from attention_ros.errors import UserError
from attention_ros.settings import AttentionSettings, DetectorSettings, PoseSettings, SettingsGroup

SILENT_S = 0.9
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
TOPIC_PATTERN = rf"^(/?{_NAME}(/{_NAME})*)?$"


class NodeSettings(SettingsGroup):
    autostart: bool = Field(True, description="Configure and activate at start; off leaves it to a lifecycle manager.")
    use_sim_time: bool = Field(False, description="Take the time from `/clock`.")


class ViewerSettings(NodeSettings):
    compressed: bool = Field(
        False, description="Take the camera node's pictures as JPEG, for a node on another machine."
    )


class CameraNodeSettings(NodeSettings):
    source: str = Field(
        "0", description="A camera index, device, video, image folder, bag, tracks file, stream URL or /image/topic."
    )
    topic: str = Field("", description="The colour topic, where the source is a bag with several.")
    depth: str = Field("", pattern=TOPIC_PATTERN, description="Registered depth topic, where the source is a topic.")
    camera_info: str = Field("", pattern=TOPIC_PATTERN, description="CameraInfo topic, where the source is a topic.")
    loop: bool = Field(False, description="Play a recording again and again.")
    doze: bool = Field(True, description="Pass on only four to eight frames a second while nobody is in view.")
    tracks: str = Field(
        "", description="A tracks file of the source, replayed in place of the pose and detector nodes."
    )
    wait_for_subscribers: int = Field(
        0,
        ge=0,
        le=32,
        description="Hold a recording back until this many listen; launch and `up` count their own nodes.",
    )


class PoseNodeSettings(PoseSettings, ViewerSettings):
    pass


class DetectorNodeSettings(DetectorSettings, ViewerSettings):
    pass


class AttentionNodeSettings(AttentionSettings, ViewerSettings):
    input_timeout_s: float = Field(
        SILENT_S,
        ge=0.1,
        le=60,
        description="How long people or detections may be silent before the state is `no_input`.",
    )


class Parameters(AttentionNodeSettings, DetectorNodeSettings, PoseNodeSettings, CameraNodeSettings):
    """The parameters of all nodes together."""


class LaunchSettings(SettingsGroup):
    params_file: str = Field("", description="A ROS parameters file; arguments given beside it win.")
    namespace: str = Field("", pattern=TOPIC_PATTERN + "|^/$", description="Put before every node and topic name.")
    nodes: str = Field("camera,pose,detector,attention", description="Comma-separated nodes to start on this machine.")
    detections: str = Field(
        "", pattern=TOPIC_PATTERN, description="Detection2DArray topic of another detector, to use in place of ours."
    )
    respawn: bool = Field(True, description="Start a node again when it dies.")


class GraphSettings(Parameters, LaunchSettings):
    """Everything that `ros2 launch` and `attention-ros up` take."""


def typed_in(values: Mapping[str, Any]) -> dict[str, Any]:
    """Values as people type them, made ready for `checked`: `Person: 1` is `person: "1"`, and a list has commas."""
    tidied = {}
    for given_name, value in values.items():
        name = str(given_name).strip().lower()
        if name in tidied:
            raise UserError(f"the setting {name} is given twice; keep one")
        field = GraphSettings.model_fields.get(name)
        if field and isinstance(field.default, str) and not isinstance(value, dict):
            value = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            value = value if field.annotation is str else value.lower()
        tidied[name] = value
    return tidied


def share_of(group: type[SettingsGroup], values: Mapping[str, Any]) -> dict[str, Any]:
    """Of values meant for all nodes, those that `group` has. A name that no node has is refused."""
    checked = Parameters.checked(typed_in(values))
    return checked.model_dump(include=checked.model_fields_set & group.model_fields.keys())
