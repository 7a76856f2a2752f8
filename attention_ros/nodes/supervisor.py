"""Runs the nodes as child processes, where `ros2 launch` is not installed."""

import contextlib
import ctypes
import importlib.util
import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from attention_ros.errors import UserError
from attention_ros.nodes.graph import NodePlan, environment

_POLL_S = 0.1
_LEAST_LIFE_S = 1.0
_GRACE_S = 5.0
_PR_SET_PDEATHSIG = 1
_log = logging.getLogger(__name__)


def require_ros() -> None:
    for module in ("rclpy", "vision_msgs"):
        if importlib.util.find_spec(module) is None:
            raise UserError(f"{module} is not installed; source a ROS 2 install that has it, or run `make setup`")


def supervise(plans: Sequence[NodePlan], wait: Callable[[float], object] = time.sleep) -> int:
    """Runs the graph until it ends or a signal asks it to, and gives the exit code. No child outlives the call.

    `wait` passes the given seconds between looks at the children; it may return early.
    """
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup keeps its meaning
            signal.signal(number, lambda received, _: signals.append(received))
    children: list[_Child] = []
    with tempfile.TemporaryDirectory(prefix="attention_ros-") as folder:
        try:
            children.extend(_Child(plan, Path(folder)) for plan in plans)
            while not signals:
                wait(_POLL_S)
                for child in children:
                    if (code := child.process.poll()) is None:
                        continue
                    if child.plan.ends_graph(code):
                        return int(code != 0)
                    child.restart(code)
            return 0
        finally:
            _stop([child.process for child in children])


class _Child:
    def __init__(self, plan: NodePlan, folder: Path) -> None:
        self.plan = plan
        # A private file, because every user of the machine can read a command line, and a URL may hold a password.
        parameters = folder / f"{plan.kind}.yaml"
        section = {"/**": {"ros__parameters": plan.parameters}}
        parameters.write_text(json.dumps(section, ensure_ascii=False), encoding="utf-8")
        self._command = [sys.executable, "-m", "attention_ros.nodes.main", plan.kind, "--ros-args"]
        self._command += ["--params-file", str(parameters)] if plan.parameters else []
        for name, target in [("__ns", plan.namespace or "/"), *plan.remappings]:
            self._command += ["--remap", f"{name}:={target}"]
        self._start()

    def restart(self, code: int) -> None:
        if time.monotonic() - self._started_s >= _LEAST_LIFE_S:
            _log.warning("%s stopped with code %d; starting it again", self.plan.name, code)
            self._start()

    def _start(self) -> None:
        prctl = ctypes.CDLL(None).prctl
        self._started_s = time.monotonic()
        self.process = subprocess.Popen(
            self._command,
            env=os.environ | environment(),
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            # If this process is killed outright, the camera must not stay on.
            preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
        )


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for number in (signal.SIGTERM, signal.SIGKILL):
        deadline_s = time.monotonic() + _GRACE_S
        for process in processes:
            if process.poll() is None:
                os.killpg(process.pid, number)
        for process in processes:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline_s - time.monotonic(), 0))
