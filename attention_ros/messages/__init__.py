"""Scene types as ROS messages and back, with no ROS import: the same code serves rclpy and rosbags.

`write.MessageWriter` builds messages, `read` takes them apart, `topics` names them, and `bag` has the rosbags types.
"""
