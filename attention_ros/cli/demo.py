"""`attention-ros demo`."""

from pathlib import Path
from typing import Annotated

import typer

from attention_ros.cli.options import with_settings
from attention_ros.settings import Settings


@with_settings(Settings)
def command(
    settings: Settings,
    source: Annotated[str | None, typer.Option(help="Anything that `up` takes, in place of the demo clip.")] = None,
    out: Annotated[Path, typer.Option(help="Where the overlay video goes.")] = Path("out/demo.mp4"),
) -> None:
    """Run the nodes on a rendered clip, print each change of attention, and write an overlay video."""
    from attention_ros.nodes.supervisor import require_ros

    require_ros()
    from attention_ros.nodes.demo import run_demo

    raise typer.Exit(run_demo(source, out.expanduser(), settings))
