"""`attention-ros models`."""

from typing import Annotated

import typer

from attention_ros.cli.options import with_settings
from attention_ros.errors import UserError
from attention_ros.settings import Settings

_ABOUT_WEIGHTS = {"models", "pose_weights", "detector_weights", "held_objects", "held_weights", "model"}


@with_settings(Settings, omit=Settings.model_fields.keys() - _ABOUT_WEIGHTS)
def command(
    settings: Settings,
    download: Annotated[bool, typer.Option("--download", help="Fetch what is missing, then check.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Export and load every network.")] = False,
) -> None:
    """List the weights, download them for use offline, or check that they load."""
    from attention_ros.attention.catalogue import load_model
    from attention_ros.hashing import sha256
    from attention_ros.perception import weights
    from attention_ros.perception.detector import DetectorStage
    from attention_ros.perception.pose import PoseStage

    failures = []
    for name in weights.needed(settings):
        if download:
            try:
                weights.onnx_file(name, settings)
            except UserError as error:
                failures.append(error)
        path = weights.find(name, settings)
        print(f"{name:16} " + (f"{sha256(path)[:12]}  {path}" if path else "missing"))
        if check and not path:
            failures.append(UserError(f"weights {name} are missing; get them with `attention-ros models --download`"))
    if settings.held_objects:
        print(f"{'held':16} {sha256(weights.held_head(settings))[:12]}  {weights.held_head(settings)}")
    print(f"{'attention':16} {load_model(settings.model).name}")
    if failures:
        raise failures[0]
    if check or download:
        PoseStage(settings)
        DetectorStage(settings)
        print("Every network loads.")
