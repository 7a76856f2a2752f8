"""The small things that every user of rclpy here needs."""

import array
import importlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription

from attention_ros.messages.write import Message, MessageWriter
from attention_ros.nodes.dds import our_profile
from attention_ros.scene import Array


@cache
def message_class(type_name: str) -> Any:
    module, _, name = type_name.rpartition("/")
    return getattr(importlib.import_module(module.replace("/", ".")), name)


def live_writer() -> MessageWriter:
    """Builds messages that rclpy publishes."""
    return MessageWriter(message_class, _sequence)


def _sequence(values: Array) -> Any:
    """rclpy takes an `array.array` as it is, and walks through anything else element by element."""
    sequence = array.array(values.dtype.char)
    sequence.frombytes(values.data.cast("B"))
    return sequence


@contextmanager
def plain_node(name: str, namespace: str = "") -> Iterator[tuple[Node, Callable[[float], None]]]:
    """A node for a program that watches the graph, and what spins it once. Signals stay the program's own."""
    context = rclpy.Context()
    with our_profile(sends_pictures=False):
        rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
        node = Node(name, namespace=namespace, context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    try:
        yield node, executor.spin_once
    finally:
        node.destroy_node()
        context.shutdown()


def subscribe(
    node: Node, type_name: str, topic: str, callback: Callable[[Message, Mapping[str, Any]], None], qos: Any
) -> Subscription:
    """Calls back with each message and what the middleware knows of its delivery, which on Humble is nothing."""
    handler = callback if hasattr(Subscription, "CallbackType") else lambda message: callback(message, {})
    return node.create_subscription(message_class(type_name), topic, handler, qos)
