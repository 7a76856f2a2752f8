"""Starts the nodes. Which ones, and with what, is decided in `attention_ros.nodes.launch_plan`."""

import json
import subprocess
import sys

from ament_index_python import get_package_prefix
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

PACKAGE = "attention_ros"


def generate_launch_description():
    arguments = [DeclareLaunchArgument(name, default_value="", description=text) for name, text in ask(None).items()]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])


def ask(question):
    planner = f"{get_package_prefix(PACKAGE)}/lib/{PACKAGE}/attention-ros-plan"
    answer = subprocess.run([planner], input=json.dumps(question, default=str), capture_output=True, text=True)
    if answer.returncode:
        raise RuntimeError(answer.stderr.strip())
    return json.loads(answer.stdout)


def nodes(context):
    # A launch file that includes this one shares its own arguments with it, and those are not ours to refuse.
    return [start(**plan) for plan in ask({"given": context.launch_configurations, "strict": PACKAGE in sys.argv})]


def start(node, final_codes):
    def on_exit(event, context):
        if context.is_shutdown or (node["respawn"] and event.returncode not in final_codes):
            return None
        if event.returncode:
            raise RuntimeError(f"{node['exec_name']} stopped; its last error above says why")
        return Shutdown(reason=f"{node['exec_name']} has finished")

    node["remappings"] = [tuple(pair) for pair in node["remappings"]]
    return Node(package=PACKAGE, output="screen", respawn_delay=0.3, on_exit=on_exit, **node)
