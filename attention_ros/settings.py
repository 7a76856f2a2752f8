"""Every setting of the stages, defined once. ROS parameters, launch arguments and options follow from here."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from attention_ros.errors import UserError, describe

_Self = TypeVar("_Self", bound="SettingsGroup")


class SettingsGroup(BaseModel):
    """Fields are str, int, float or bool, with names unique across groups, so that each is one ROS parameter."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def checked(cls: type[_Self], values: Mapping[str, Any]) -> _Self:
        """Builds the group from a user's values, refusing a wrong one by name."""
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            raise UserError(f"bad setting {describe(error)}") from None


class RuntimeSettings(SettingsGroup):
    models: str = Field(
        "", description="Folder of pretrained weights, searched before ATTENTION_ROS_MODELS and the cache."
    )
    device: Literal["auto", "cpu"] = Field(
        "auto", description="`auto` runs perception on CUDA where ONNX Runtime has it."
    )
    threads: int = Field(1, ge=1, le=64, description="CPU threads for each perception network.")


class PoseSettings(RuntimeSettings):
    pose_weights: str = Field("yolo11n-pose", description="An Ultralytics pose model: a name, or a .pt or .onnx file.")
    person_threshold: float = Field(
        0.6, ge=0.3, lt=1, description="Confidence that a newcomer needs to count as a person."
    )
    max_people: int = Field(8, ge=1, le=32, description="The most people followed at once; the largest are kept.")


class DetectorSettings(RuntimeSettings):
    detector_weights: str = Field("yolo11n", description="An Ultralytics detector: a name, or a .pt or .onnx file.")
    detector_rate_hz: float = Field(
        5.0, ge=1.5, le=60, description="Looks a second while hands move; half as many at rest."
    )
    detector_threshold: float = Field(0.01, gt=0, lt=1, description="The weakest detection kept as a candidate.")
    held_objects: bool = Field(True, description="Also find whatever the hands are on, whether or not it has a class.")
    held_weights: str = Field("", description="A file from `train held`, in place of the shipped one.")
    hand_crops: bool = Field(True, description="Also look closely around each person's hands.")


class AttentionSettings(SettingsGroup):
    model: str = Field(
        "relational", description="`relational`, `heatmap`, `nearest`, `head-ray`, or a file from `train`."
    )
    threshold: float = Field(
        0.78,
        ge=0,
        le=1,
        description="Probability that something is attended, needed to answer; one object with 0.5 is enough.",
    )
    classes: str = Field("", description="Comma-separated classes that may be reported; empty for all.")
    ignore_classes: str = Field("", description="Comma-separated classes that are never reported.")
    task: str = Field("", description="The task the person is known to be doing; empty to infer it.")
    person: str = Field("", description="Id of the primary person; empty for the largest in view.")
    max_detection_age_s: float = Field(
        1.0, gt=0, le=2, description="Detections that arrive later than this are dropped."
    )
    use_depth: bool = Field(True, description="Find gaze and object positions in 3D wherever there is depth.")
    gaze_weights: str = Field("", description="A file from `train gaze`, in place of the shipped one.")


class Settings(PoseSettings, DetectorSettings, AttentionSettings):
    """All stages together, as `run`, `eval` and the Python API take them."""

    whole_sequence: bool = Field(False, description="Decode 3D gaze from the whole recording, later frames included.")
