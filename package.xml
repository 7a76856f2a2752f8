<?xml version="1.0"?>
<package format="3">
  <name>attention_ros</name>
  <version>0.1.0</version>
  <description>Tells a care robot which object a person is walking to, reaching for or using.</description>
  <maintainer email="maintainers@example.org">attention_ros maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- The Python libraries are newer than rosdep's: install them from requirements.txt. -->
  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>vision_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
