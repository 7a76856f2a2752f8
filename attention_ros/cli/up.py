"""`attention-ros up`: the live graph without `ros2 launch`."""

from typing import Annotated

import typer

from attention_ros.cli.options import with_settings
from attention_ros.nodes.settings import GraphSettings


@with_settings(GraphSettings)
def command(
    settings: GraphSettings,
    network: Annotated[
        bool, typer.Option("--network", help="Let other machines see the topics, the camera's pictures included.")
    ] = False,
) -> None:
    """Run the nodes as separate processes over DDS, on this machine only unless told otherwise."""
    from attention_ros.nodes import dds, graph
    from attention_ros.nodes.supervisor import require_ros, supervise

    plans = graph.plan(settings)
    require_ros()
    if not network:
        dds.keep_local()
    raise typer.Exit(supervise(plans))
