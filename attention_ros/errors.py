"""The one kind of error that reaches a user as a message and not as a traceback."""

from pydantic import ValidationError


class UserError(Exception):
    """A failure the user can mend. Its text is one line that names the cause and the remedy."""


def describe(error: ValidationError) -> str:
    """The first fault that pydantic found, as `field: reason`."""
    first = error.errors()[0]
    field = ".".join(str(part) for part in first["loc"])
    reason = "no such name; check the spelling" if first["type"] == "extra_forbidden" else first["msg"]
    return f"{field}: {reason}" if field else reason
