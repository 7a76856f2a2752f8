"""The ROS 2 nodes: thin shells around the stages, and what starts them.

`settings`, `params_file`, `graph`, `dds`, `player`, `supervisor` and `watchdog` import no ROS.
"""
