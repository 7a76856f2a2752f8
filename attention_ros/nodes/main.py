"""`attention-ros-node KIND [--ros-args ...]`: one node in this process."""

import importlib
import logging
import signal
import sys
from typing import Any

from attention_ros.errors import UserError
from attention_ros.nodes.dds import our_profile
from attention_ros.nodes.graph import CANNOT_START, EXECUTABLE, NODES


class _Signals:
    """A signal interrupts start-up, but once the node spins it is only noted: rclpy garbles a raised one."""

    def __init__(self) -> None:
        self.spinning = False
        self.exit_code: int | None = None
        signal.signal(signal.SIGINT, self._receive)
        signal.signal(signal.SIGTERM, self._receive)

    def _receive(self, number: int, _: Any) -> None:
        if self.exit_code is None:
            self.exit_code = 0 if number == signal.SIGINT else 128 + number
            if not self.spinning:
                sys.exit(self.exit_code)


def main() -> None:
    signals = _Signals()
    kind = sys.argv[1] if len(sys.argv) > 1 else ""
    if kind not in NODES:
        sys.exit(f"usage: {EXECUTABLE} {{{','.join(NODES)}}} [--ros-args ...]")
    logging.basicConfig(format=f"[%(levelname)s] [{NODES[kind].name}]: %(message)s")
    try:
        sys.exit(_run(kind, signals))
    except UserError as error:
        logging.error("%s", error)
        sys.exit(CANNOT_START)


def _run(kind: str, signals: _Signals) -> int:
    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.lifecycle import TransitionCallbackReturn
    from rclpy.signals import SignalHandlerOptions

    module = importlib.import_module(f"attention_ros.nodes.{kind}")
    with our_profile(NODES[kind].sends_pictures):
        try:
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
            node = module.Node()
        except RuntimeError as error:
            raise UserError(f"ROS could not start: {error}") from None
    try:
        for transition in (node.trigger_configure, node.trigger_activate) if node.settings.autostart else ():
            if transition() != TransitionCallbackReturn.SUCCESS:
                return CANNOT_START
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        signals.spinning = True
        while signals.exit_code is None and node.exit_code is None:
            executor.spin_once()
        return signals.exit_code or node.exit_code or 0
    finally:
        node.halt()
        node.destroy_node()
        rclpy.shutdown()


if __name__ == "__main__":
    main()
