"""`attention-ros-plan`: what the launch file needs to know, as JSON.

`ros2 launch` runs under the system's Python, which need not have our libraries, so the launch file asks this program.
"""

import json
import sys
from collections.abc import Mapping
from typing import Any

from attention_ros.errors import UserError
from attention_ros.nodes.settings import GraphSettings, typed_in

_LAUNCH_OWN_ARGUMENTS = ("launch-prefix", "launch-prefix-filter")


def arguments() -> dict[str, str]:
    """Each launch argument's description."""
    fields = GraphSettings.model_fields
    return {name: f"{field.description} If empty: {field.default!r}." for name, field in fields.items()}


def settings_from(given: Mapping[str, Any], strict: bool) -> GraphSettings:
    """Launch arguments as settings, where empty means not given. `strict` refuses a name that is not ours."""
    wanted = given.keys() - _LAUNCH_OWN_ARGUMENTS if strict else given.keys() & GraphSettings.model_fields.keys()
    return GraphSettings.checked(typed_in({name: given[name] for name in wanted if given[name] != ""}))


def nodes(settings: GraphSettings) -> list[dict[str, Any]]:
    """For each node, the arguments of launch_ros's `Node`, and the exit codes that end the graph."""
    from attention_ros.nodes import graph

    return [
        {
            "final_codes": plan.final_codes,
            "node": {
                "executable": graph.EXECUTABLE,
                "arguments": [plan.kind],
                "exec_name": plan.name,
                "namespace": plan.namespace.lstrip("/") or None,
                "parameters": [plan.parameters] if plan.parameters else [],
                "remappings": plan.remappings,
                "additional_env": graph.environment(),
                "respawn": plan.respawn,
            },
        }
        for plan in graph.plan(settings)
    ]


def main() -> None:
    """Answers `null` on standard input with the arguments, and `{"given": ..., "strict": ...}` with the nodes."""
    question = json.load(sys.stdin)
    try:
        json.dump(nodes(settings_from(**question)) if question else arguments(), sys.stdout)
    except UserError as error:
        sys.exit(str(error))
