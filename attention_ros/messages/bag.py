"""Message types for reading and writing bags where ROS is not installed."""

from functools import cache
from importlib.resources import files

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from attention_ros.messages.write import MessageWriter


@cache
def typestore() -> Typestore:
    """The standard ROS 2 types, and vision_msgs from the declarations beside this file."""
    store = get_typestore(Stores.ROS2_JAZZY)
    types = {}
    for file in files("attention_ros.messages").joinpath("vision_msgs").iterdir():
        types.update(get_types_from_msg(file.read_text("utf-8"), f"vision_msgs/msg/{file.name.removesuffix('.msg')}"))
    store.register(types)
    return store


def bag_writer() -> MessageWriter:
    """Builds messages that `typestore().serialize_cdr` takes."""
    return MessageWriter(typestore().types.__getitem__, sequence=lambda values: values)
