"""`attention-ros import-cvat`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from attention_ros.errors import UserError


def command(
    xml: Annotated[Path, typer.Argument(help='The annotations.xml of a "CVAT for video 1.1" export.')],
    out: Annotated[Path, typer.Option(help="NAME.labels.jsonl, beside the recording called NAME.")],
) -> None:
    """Turn CVAT tracks with an `attended` attribute into a labels file."""
    from attention_ros.io.cvat import read_cvat
    from attention_ros.io.labels import LabelsWriter
    from attention_ros.io.whole_file import refuse_overwriting

    refuse_overwriting([out], [xml])
    if not out.name.lower().endswith((".jsonl", ".jsonl.gz")):
        raise UserError(f"{out} is no name for a labels file; call it NAME.labels.jsonl, after the recording")
    labels = read_cvat(xml)
    with LabelsWriter(out) as writer:
        for label in labels:
            writer.write(label)
    attending = sum(len(label.attended) > 0 for label in labels)
    print(f"Wrote {len(labels)} labels, {attending} with an attended object, to {out}", file=sys.stderr)
