"""The topics, relative to the nodes' namespace, and the words on the state topic."""

from typing import NamedTuple


class Topic(NamedTuple):
    name: str
    type: str


_DETECTIONS = "vision_msgs/msg/Detection2DArray"
_IMAGE = "sensor_msgs/msg/Image"
_STRING = "std_msgs/msg/String"

IMAGE = Topic("attention/camera/image", _IMAGE)
COMPRESSED_IMAGE = Topic(f"{IMAGE.name}/compressed", "sensor_msgs/msg/CompressedImage")
DEPTH = Topic("attention/camera/depth", _IMAGE)
CAMERA_INFO = Topic("attention/camera/camera_info", "sensor_msgs/msg/CameraInfo")
PEOPLE = Topic("attention/people", _DETECTIONS)
DETECTIONS = Topic("attention/detections", _DETECTIONS)
OBJECTS = Topic("attention/objects", _DETECTIONS)
STATE = Topic("attention/state", _STRING)
LABEL = Topic("attention/label", _STRING)
TASK = Topic("attention/task", "vision_msgs/msg/Classification")
OBJECTS_3D = Topic("attention/objects_3d", "vision_msgs/msg/Detection3DArray")
GAZE = Topic("attention/gaze", "geometry_msgs/msg/PoseStamped")
POINT = Topic("attention/point", "geometry_msgs/msg/PointStamped")
INTENTION = Topic("attention/intention", TASK.type)
MARKERS = Topic("attention/markers", "visualization_msgs/msg/MarkerArray")
OVERLAY = Topic("attention/overlay", _IMAGE)
HEATMAP = Topic("attention/heatmap", _IMAGE)
CAMERA = (IMAGE, COMPRESSED_IMAGE, DEPTH, CAMERA_INFO)
IN_3D = (OBJECTS_3D, GAZE, POINT, INTENTION)
OWN_IMAGES = (IMAGE, COMPRESSED_IMAGE, DEPTH, OVERLAY, HEATMAP)

ATTENDING, IDLE, NO_PERSON, NO_INPUT = "attending", "idle", "no_person", "no_input"
PERSON_PREFIX = "person/"
