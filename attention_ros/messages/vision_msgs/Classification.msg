std_msgs/Header header
vision_msgs/ObjectHypothesis[] results
