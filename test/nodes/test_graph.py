"""From arguments and parameters files to the nodes that start."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from attention_ros import models
from attention_ros.errors import UserError
from attention_ros.nodes import graph, launch_plan
from attention_ros.nodes.dds import our_profile
from attention_ros.nodes.relay import is_topic

FILE = """\
# Küche
/**:
  ros__parameters:
    threshold: 0.3
    classes: cup,bottle

    person: 1
    loop: true
"""


def planned(**arguments):
    return {plan.kind: plan for plan in graph.plan(launch_plan.settings_from(arguments, strict=True))}


@pytest.fixture
def filed(tmp_path):
    def plan_with(content, **arguments):
        path = tmp_path / "robot.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return {kind: plan.parameters for kind, plan in planned(params_file=str(path), **arguments).items()}

    return plan_with


@pytest.mark.parametrize(
    ("arguments", "kinds", "awaited"),
    [
        ({}, "camera pose detector attention", 2),
        ({"detections": "/yolo/boxes"}, "camera pose attention", 1),
        ({"tracks": "a.tracks.jsonl"}, "camera attention", 1),
        ({"source": "a.tracks.JSONL.gz"}, "camera attention", 1),
        ({"nodes": "Pose, camera"}, "camera pose", 1),
        ({"nodes": "camera"}, "camera", 0),
        ({"model": "nearest"}, "camera pose detector attention", 2),
        ({"model": str(models.FOLDER / "heatmap.onnx")}, "camera pose detector attention", 3),
    ],
)
def test_arguments_choose_the_nodes_and_whom_a_recording_waits_for(arguments, kinds, awaited):
    plans = planned(**arguments)
    assert list(plans) == kinds.split()
    assert plans["camera"].parameters["wait_for_subscribers"] == awaited


def test_each_node_gets_its_own_share_of_the_arguments_in_their_types():
    plans = planned(source="1", threads="2", use_sim_time="True", model="", namespace="left/arm")
    assert plans["pose"].parameters == {"threads": 2, "use_sim_time": True}
    assert plans["attention"].parameters == {"use_sim_time": True}
    assert (plans["camera"].parameters["source"], plans["camera"].namespace) == ("1", "/left/arm")


@pytest.mark.parametrize(
    ("name", "value"),
    [("treshold", "0.2"), ("threshold", "2"), ("nodes", "posse"), ("namespace", "a b"), ("detections", "a:=b")],
)
def test_a_wrong_argument_is_refused_by_name(name, value):
    with pytest.raises(UserError, match=name):
        planned(**{name: value})


def ask_as_the_launch_file_does(question):
    command = [sys.executable, "-c", "from attention_ros.nodes.launch_plan import main; main()"]
    return subprocess.run(command, input=json.dumps(question), capture_output=True, text=True)


def test_the_launch_file_is_told_its_arguments_its_nodes_or_what_is_wrong():
    names = json.loads(ask_as_the_launch_file_does(None).stdout)
    assert {"source", "depth", "camera_info", "model", "params_file"} <= names.keys()
    given = dict.fromkeys(names, "") | {"source": "/image", "detections": "/boxes"}
    camera, _, attention = json.loads(ask_as_the_launch_file_does({"given": given, "strict": True}).stdout)
    assert (camera["node"]["arguments"], camera["node"]["parameters"][0]["source"]) == (["camera"], "/image")
    assert attention["node"]["remappings"] == [["attention/detections", "/boxes"]]
    refusal = ask_as_the_launch_file_does({"given": {"sorce": "0"}, "strict": True})
    assert (refusal.returncode, refusal.stderr.count("\n")) == (1, 1)


def test_the_arguments_of_an_including_launch_file_are_left_alone():
    assert launch_plan.settings_from({"map": "home.yaml", "loop": "true"}, strict=False).model_fields_set == {"loop"}


@pytest.mark.parametrize(
    "content",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "  \n\n"),
        FILE.replace("threshold", "Threshold").replace("true", "Yes").replace("ros__", "ROS__"),
        FILE.replace("cup,bottle", "[cup, bottle]").replace("0.3", "'0.3'"),
        FILE + "amcl:\n  ros__parameters:\n    laser: {range: 5}\n",
    ],
    ids=["BOM", "UTF-16", "CRLF", "blank lines", "letter case", "a list and quotes", "beside other nodes"],
)
def test_a_file_saved_another_way_gives_the_same_parameters(filed, content):
    values = filed(content)
    assert values["attention"] == {"threshold": 0.3, "classes": "cup,bottle", "person": "1"}
    assert values["camera"]["loop"] is True


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILE.replace("threshold", "treshold"), "treshold"),
        (FILE.replace("0.3", "0,3"), "threshold"),
        (FILE.replace("    classes", "\tclasses"), "line 5"),
        (FILE + "    threshold: 0.9\n", "line 9"),
        (FILE + "    THRESHOLD: 0.9\n", "threshold is given twice"),
        (FILE.replace("ros__", "ros_"), "ros__parameters"),
        (FILE + "atention:\n  ros__parameters:\n    threshold: 0.1\n", "did you mean `attention`"),
        (FILE + "attention_pose:\n  ros__parameters:\n    threshold: 0.1\n", "attention_pose has no setting threshold"),
        (FILE.replace("/**", "amcl"), "no section"),
        (FILE.encode("cp1252"), "UTF-8"),
        ("threshold: 0.3\n", "outside a section"),
        ("", "ros__parameters"),
    ],
)
def test_a_slip_in_a_file_is_named_with_the_file(filed, content, cause):
    with pytest.raises(UserError, match=r"robot\.yaml") as refusal:
        filed(content)
    assert cause in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_an_argument_beats_the_nodes_section_which_beats_the_wildcard(filed):
    content = "/left/attention:\n  ros__parameters: {threshold: 0.6, person: 4}\n" + FILE
    assert filed(content, namespace="left", person="9")["attention"] == {
        "threshold": 0.6,
        "classes": "cup,bottle",
        "person": "9",
    }
    assert filed(content, namespace="right")["attention"]["threshold"] == 0.3


@pytest.mark.parametrize(
    ("kind", "code", "respawn", "ends"),
    [
        ("camera", 0, True, True),
        ("camera", -9, True, False),
        ("camera", 143, True, False),
        ("pose", 0, True, False),
        ("pose", graph.CANNOT_START, True, True),
        ("pose", -9, False, True),
    ],
)
def test_only_the_recordings_end_or_a_lasting_failure_ends_the_graph(kind, code, respawn, ends):
    assert planned(respawn=respawn)[kind].ends_graph(code) == ends


def test_a_users_dds_profile_is_never_overridden(monkeypatch):
    monkeypatch.setenv("FASTRTPS_DEFAULT_PROFILES_FILE", "mine.xml")
    with our_profile(sends_pictures=True):
        assert [value for name, value in os.environ.items() if "PROFILES_FILE" in name] == ["mine.xml"]


@pytest.mark.parametrize(("reach", "transports"), [("LOCALHOST", ["memory"]), ("SUBNET", ["memory", "network"])])
def test_our_dds_profile_opens_the_network_only_where_ros_may_use_it(monkeypatch, reach, transports):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", reach)
    with our_profile(sends_pictures=True):
        profile = ElementTree.parse(os.environ["FASTDDS_DEFAULT_PROFILES_FILE"])
    assert [each.text for each in profile.iterfind(".//{*}userTransports/*")] == transports


@pytest.mark.parametrize(
    ("source", "topic"),
    [("/camera/color/image_raw", True), ("/image", True), ("/dev/video99", False), ("/tmp", False), ("clips", False)],
)
def test_a_topic_is_told_from_a_path(source, topic):
    assert is_topic(source) == topic


def test_a_node_started_by_hand_refuses_a_misspelt_parameter():
    command = [sys.executable, "-m", "attention_ros.nodes.main", "attention", "--ros-args", "-p", "treshold:=0.2"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    (line,) = done.stderr.splitlines()
    assert done.returncode == graph.CANNOT_START
    assert "treshold" in line
