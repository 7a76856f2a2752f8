"""The docs and configuration files agree with the code."""

import re
import runpy
from pathlib import Path

from ruamel.yaml import YAML

from attention_ros.messages import topics
from attention_ros.nodes import graph
from attention_ros.nodes.settings import GraphSettings

ROOT = Path(__file__).resolve().parents[2]
TOPICS = {f"/{topic.name}" for topic in vars(topics).values() if isinstance(topic, topics.Topic)}


def test_the_settings_table_and_the_parameters_file_are_up_to_date():
    for path, text in runpy.run_path(str(ROOT / "tools" / "write_settings.py"))["contents"]().items():
        assert path.read_text("utf-8") == text, "run `make docs`"


def test_the_parameters_file_gives_the_defaults_as_it_is_and_with_every_line_uncommented(tmp_path):
    shipped, uncommented = ROOT / "config" / "attention.yaml", tmp_path / "all.yaml"
    uncommented.write_text(re.sub(r"# ([a-z_]+: )", r"\1", shipped.read_text("utf-8")), "utf-8")
    assert graph.plan(GraphSettings(params_file=str(shipped))) == graph.plan(GraphSettings())
    for plan in graph.plan(GraphSettings(params_file=str(uncommented))):
        assert plan.parameters == graph.NODES[plan.kind].settings().model_dump()


def test_the_nodes_page_lists_exactly_the_topics_there_are():
    page = (ROOT / "docs" / "nodes.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(/attention/[\w/]+)`", page, re.MULTILINE)) == TOPICS


def test_rviz_shows_only_topics_there_are():
    displays = YAML(typ="safe").load(ROOT / "config" / "attention.rviz")["Visualization Manager"]["Displays"]
    assert {display["Topic"]["Value"] for display in displays} <= TOPICS
