"""Rewrites config/attention.yaml, and the end of docs/nodes.md, from the typed settings. `make docs` runs it."""

import json
from pathlib import Path

from attention_ros.nodes.graph import NODES
from attention_ros.nodes.settings import GraphSettings

ROOT = Path(__file__).resolve().parent.parent
MARK = "<!-- `make docs` writes everything below this line. -->\n"


def groups():
    """The settings' names, by the nodes that have them; the launch-only ones come under no node."""
    grouped = {}
    for name in GraphSettings.model_fields:
        owners = tuple(node.name for node in NODES.values() if name in node.settings.model_fields)
        grouped.setdefault(owners, []).append(name)
    return grouped


def table():
    lines = []
    for owners, names in groups().items():
        title = "Every node" if len(owners) == len(NODES) else ", ".join(owners) or "Launch and `up` only"
        lines += ["", f"### {title}", "", "| name | default | meaning |", "|---|---|---|"]
        for name in names:
            field = GraphSettings.model_fields[name]
            lines.append(f"| `{name}` | `{json.dumps(field.default)}` | {field.description} |")
    return "\n".join(lines) + "\n"


def params_file():
    lines = [
        "# Every parameter, at its default. Copy this file, uncomment what you change, and pass it as params_file.",
        "# For one node only, put that node's name in place of /**.",
        "/**:",
        "  ros__parameters:",
    ]
    for owners, names in groups().items():
        for name in names if owners else ():
            field = GraphSettings.model_fields[name]
            lines += ["", f"    # {field.description}", f"    # {name}: {json.dumps(field.default)}"]
    return "\n".join(lines) + "\n"


def contents():
    page = ROOT / "docs" / "nodes.md"
    return {
        page: page.read_text("utf-8").partition(MARK)[0] + MARK + table(),
        ROOT / "config" / "attention.yaml": params_file(),
    }


if __name__ == "__main__":
    for path, text in contents().items():
        path.write_text(text, "utf-8")
