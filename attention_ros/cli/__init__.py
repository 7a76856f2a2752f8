"""The `attention-ros` command. Each sub-command is the function `command` of the module with its name.

Those modules import their heavy libraries inside the function, so that `--help` and start-up stay quick.
"""

import importlib
import sys

import typer

from attention_ros.errors import UserError

COMMANDS = ("run", "eval", "import-cvat", "up", "demo", "sim", "train", "models")


def main() -> None:
    app = typer.Typer(
        help="Which object is a person walking to, reaching for or using?",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    asked = [name for name in COMMANDS if [name] == sys.argv[1:2]]
    for name in asked or COMMANDS:
        app.command(name)(importlib.import_module(f"{__name__}.{name.replace('-', '_')}").command)
    try:
        app(prog_name="attention-ros")
    except (UserError, OSError) as error:
        sys.exit(f"attention-ros: {error}")
