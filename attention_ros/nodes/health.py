"""What a node reports on /diagnostics."""

import time
from collections import Counter

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

OVERLOAD = "overtaken by a newer message"


class Health:
    """Rate and latency are those since the last report; drops add up from the node's start."""

    def __init__(self, node: Node) -> None:
        self.facts: dict[str, str] = {}
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._drops: Counter[str] = Counter()
        self._latencies_ms: list[float] = []
        self._last_fault = ""
        self._since_s = time.monotonic()

    def published(self, stamp_ns: int) -> None:
        self._latencies_ms.append((self._node.get_clock().now().nanoseconds - stamp_ns) / 1e6)

    def dropped(self, cause: str, count: int = 1, detail: str = "") -> None:
        """`cause` is one of a few fixed phrases, and is logged the first time."""
        if cause != OVERLOAD:
            self._last_fault = detail or cause
        if cause not in self._drops and cause != OVERLOAD:
            self._node.get_logger().warning(f"dropped a frame: {detail or cause}")
        self._drops[cause] += count

    def report(self, problem: str = "", warning: str = "") -> None:
        """`problem` is why the node gives no output, and `warning` what is amiss although it does."""
        latencies_ms, self._latencies_ms = self._latencies_ms, []
        fault, self._last_fault = self._last_fault and f"dropping frames: {self._last_fault}", ""
        elapsed_s, self._since_s = time.monotonic() - self._since_s, time.monotonic()
        values = {"rate_hz": f"{len(latencies_ms) / elapsed_s:.1f}"}
        if latencies_ms:
            values["latency_mean_ms"] = f"{sum(latencies_ms) / len(latencies_ms):.0f}"
            values["latency_max_ms"] = f"{max(latencies_ms):.0f}"
        values |= self.facts | {f"dropped: {cause}": str(count) for cause, count in self._drops.copy().items()}
        if problem or (fault and not latencies_ms):
            level = DiagnosticStatus.ERROR
        else:
            level = DiagnosticStatus.WARN if fault or warning else DiagnosticStatus.OK
        status = DiagnosticStatus(
            level=level,
            name=self._node.get_fully_qualified_name(),
            message=problem or fault or warning or "running",
            hardware_id="attention_ros",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(report)
