"""Command-line options that follow from a settings group."""

import functools
import inspect
from collections.abc import Callable, Collection
from typing import Annotated, Any

import typer

from attention_ros.settings import SettingsGroup

Command = Callable[..., None]


def with_settings(group: type[SettingsGroup], omit: Collection[str] = ()) -> Callable[[Command], Command]:
    """Gives a command one option for each field of `group`, and hands it the checked group as `settings`.

    `settings.model_fields_set` holds the options that the user gave.
    """
    fields = {name: field for name, field in group.model_fields.items() if name not in omit}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**arguments: Any) -> None:
            values = {name: arguments.pop(name) for name in fields}
            given = {name: value for name, value in values.items() if value is not None}
            command(settings=group.checked(given), **arguments)

        parameters = [p for p in inspect.signature(command, eval_str=True).parameters.values() if p.name != "settings"]
        for name, field in fields.items():
            shown = str(field.default) if field.default != "" else False
            option = typer.Option(help=field.description, show_default=shown, rich_help_panel="Settings")
            annotation = Annotated[type(field.default) | None, option]  # type: ignore[valid-type]
            parameters.append(
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            )
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
        return wrapper

    return decorate
