"""When a person heads for the fridge, the robot goes to open it.

Run `attention-ros up` or the launch file, and then this. It publishes the fridge's box on `open_fridge`, which is
where your robot's own action goes.
"""

import contextlib

import py_trees
import rclpy
from py_trees.common import Status
from rclpy.executors import ExternalShutdownException
from vision_msgs.msg import Detection2D

from attention_ros.behaviours import AttendedToBlackboard, WaitForAttention


class GoAndOpen(py_trees.behaviour.Behaviour):
    def setup(self, node):
        self.goals = node.create_publisher(Detection2D, "open_fridge", 1)
        self.blackboard = self.attach_blackboard_client()
        self.blackboard.register_key("fridge", py_trees.common.Access.READ)

    def update(self):
        fridge = self.blackboard.fridge
        x1, y1, x2, y2 = fridge.xyxy
        goal = Detection2D(id=fridge.id)
        goal.header.stamp.sec, goal.header.stamp.nanosec = divmod(fridge.stamp_ns, 10**9)
        goal.bbox.center.position.x, goal.bbox.center.position.y = (x1 + x2) / 2, (y1 + y2) / 2
        goal.bbox.size_x, goal.bbox.size_y = x2 - x1, y2 - y1
        self.goals.publish(goal)
        print(f"Person {fridge.person} is heading for the fridge: going to open it.", flush=True)
        return Status.SUCCESS


def main():
    rclpy.init()
    node = rclpy.create_node("fridge_helper")
    steps = [
        WaitForAttention("Heading for the fridge?", "refrigerator", for_s=0.5, min_score=0.85),
        AttendedToBlackboard("Which one?", "refrigerator", key="fridge"),
        GoAndOpen("Go and open it"),
        py_trees.timers.Timer("Leave it open", duration=30),
    ]
    tree = py_trees.trees.BehaviourTree(py_trees.composites.Sequence("Help", memory=True, children=steps))
    tree.setup(node=node)
    node.create_timer(0.1, tree.tick)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main()
