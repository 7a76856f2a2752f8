"""Starts the nodes. Which ones, and with what, is decided in `attention_ros.nodes.graph`."""

import sys

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from attention_ros.errors import UserError
from attention_ros.nodes import graph


def generate_launch_description():
    arguments = [DeclareLaunchArgument(name, default_value="", description=text) for name, text in graph.arguments()]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])


def nodes(context):
    # A launch file that includes this one shares its own arguments with it, and those are not ours to refuse.
    settings = graph.from_arguments(context.launch_configurations, strict="attention_ros" in sys.argv)
    return [node(plan) for plan in graph.plan(settings)]


def node(plan):
    def on_exit(event, context):
        if context.is_shutdown or not plan.ends_graph(event.returncode):
            return None
        if event.returncode:
            raise UserError(f"{plan.name} stopped; its last error above says why")
        return Shutdown(reason=f"{plan.name} has finished")

    return Node(
        package="attention_ros",
        executable=graph.EXECUTABLE,
        arguments=[plan.kind],
        exec_name=plan.name,
        namespace=plan.namespace.lstrip("/") or None,
        parameters=[plan.parameters],
        remappings=plan.remappings,
        additional_env=graph.environment(),
        respawn=plan.respawn,
        respawn_delay=0.3,
        on_exit=on_exit,
        output="screen",
    )
