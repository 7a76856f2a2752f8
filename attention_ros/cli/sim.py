"""`attention-ros sim`: labelled episodes from the household simulator."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from attention_ros.errors import UserError

_FPS_RANGE = (1, 120)


class Split(str, Enum):
    train = "train"
    test = "test"


class Mount(str, Enum):
    still = "still"
    panning = "panning"
    driving = "driving"


def command(
    out: Annotated[Path | None, typer.Option(help="The folder to write to.")] = None,
    episodes: Annotated[int, typer.Option(help="How many episodes.")] = 1,
    seed: Annotated[int, typer.Option(help="The same seed gives the same episodes.")] = 0,
    split: Annotated[Split, typer.Option(help="`test` uses the rooms kept from training.")] = Split.train,
    task: Annotated[str | None, typer.Option(help="One task only, such as drink, open_fridge or pass_fridge.")] = None,
    camera: Annotated[Mount | None, typer.Option(help="One kind of camera only.")] = None,
    fps: Annotated[float, typer.Option(help="Frames a second.")] = 30.0,
    render: Annotated[bool, typer.Option("--render", help="Also write an RGB-D bag for each episode.")] = False,
    prepare: Annotated[bool, typer.Option("--prepare", help="Build the meshes that --render needs, and stop.")] = False,
) -> None:
    """Write simulated episodes: true tracks and labels, and with --render RGB-D bags."""
    if prepare:
        from attention_ros.sim.render.prepare import prepare_meshes

        return prepare_meshes()

    from attention_ros.cli.progress import progress
    from attention_ros.sim.episode import generate
    from attention_ros.sim.recording import write_bag, write_credits, write_truth

    if out is None:
        raise UserError("no output folder is named; give --out DIR")
    if episodes < 1 or seed < 0:
        raise UserError(f"cannot make {episodes} episodes from seed {seed}; give --episodes from 1 and --seed from 0")
    if not _FPS_RANGE[0] <= fps <= _FPS_RANGE[1]:
        raise UserError(f"--fps {fps:g} is out of range; give {_FPS_RANGE[0]} to {_FPS_RANGE[1]}")

    frames = 0
    with progress("episodes", episodes) as advance:
        for number in range(episodes):
            episode = generate(seed, number, split.value, task, fps, camera.value if camera else None)
            if render:
                write_bag(episode, out)
            write_truth(episode, out)
            frames += len(episode)
            advance()
    if render:
        write_credits(out)
    print(f"Wrote {episodes} episode{'s' * (episodes > 1)}, {frames:,} frames, to {out}")
