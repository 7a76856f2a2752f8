"""The ROS 2 nodes: thin shells around the stages, and what starts them.

`graph` lists the nodes; `supervisor` and `launch_plan` start them, and import no ROS.
"""
