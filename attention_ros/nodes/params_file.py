"""ROS parameters files, read here so that a slip is named before any node starts."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from attention_ros.errors import UserError
from attention_ros.nodes.settings import share_of, typed_in
from attention_ros.settings import SettingsGroup

_PARAMETERS = "ros__parameters"


def read_params_file(
    path: Path, namespace: str, groups: Mapping[str, type[SettingsGroup]]
) -> dict[str, dict[str, Any]]:
    """The checked values for each node in `groups`. A section that names the node wins over one with a wildcard.

    Sections of the robot's other nodes are passed over, and a name with no leading slash fits any namespace.
    """
    try:
        sections = sorted(_sections(_load(path), ""), key=lambda section: "*" not in section[0])
        values: dict[str, dict[str, Any]] = {name: {} for name in groups}
        used = False
        for pattern, section in sections:
            for name in _nodes_meant(pattern, namespace, groups):
                values[name] |= share_of(groups[name], section)
                if pattern.endswith(name) and (foreign := typed_in(section).keys() - groups[name].model_fields.keys()):
                    raise UserError(f"{name} has no setting {min(foreign)}; move it under `/**:`")
                used = True
        if not used:
            raise UserError(f"no section is for these nodes; start the file with `/**:` and under it `{_PARAMETERS}:`")
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return values


def _load(path: Path) -> Any:
    """Every value comes back as text, and the setting's own type decides what `no` or `007` means."""
    try:
        return YAML(typ="base", pure=True).load(path.read_bytes())
    except OSError as error:
        raise UserError(f"{error.strerror}; check the path") from None
    except YAMLError as error:
        # The parser's own text quotes values, and a stream URL may hold a password.
        if mark := getattr(error, "problem_mark", None):
            cause = str(getattr(error, "problem", "")).split(" with value")[0]
            raise UserError(f"line {mark.line + 1} is not valid YAML ({cause}); mend it") from None
        raise UserError("it is not UTF-8 text; save it as UTF-8") from None


def _sections(tree: Any, prefix: str) -> Iterator[tuple[str, dict[str, Any]]]:
    if not isinstance(tree, dict):
        what = f"`{prefix}` is outside a section" if prefix else "it holds no section"
        raise UserError(f"{what}; put settings under `/**:` and then `{_PARAMETERS}:`")
    for key, below in tree.items():
        if str(key).lower() != _PARAMETERS:
            yield from _sections(below, f"{prefix}/{str(key).lstrip('/')}" if prefix else str(key))
        elif isinstance(below, dict) or not below:
            yield prefix.lower() or "/**", below or {}
        else:
            raise UserError(f"`{_PARAMETERS}` must hold lines of `name: value`, with a space after the colon")


def _nodes_meant(pattern: str, namespace: str, node_names: Collection[str]) -> list[str]:
    last = pattern.rpartition("/")[2]
    if last not in node_names and (close := difflib.get_close_matches(last, node_names, 1, 0.9)):
        raise UserError(f"there is no node `{last}`; did you mean `{close[0]}`?")
    anchored = pattern.replace("/**/", "*/") if pattern.startswith("/") else f"*/{pattern}"
    return [name for name in node_names if fnmatchcase(f"{namespace.lower()}/{name}", anchored)]
