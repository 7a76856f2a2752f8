std_msgs/Header header
vision_msgs/Detection3D[] detections
