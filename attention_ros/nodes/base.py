"""What the four nodes share: the lifecycle, parameters and diagnostics."""

import time
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher

from attention_ros.errors import UserError
from attention_ros.messages.topics import Topic
from attention_ros.messages.write import Message
from attention_ros.nodes.graph import NODES
from attention_ros.nodes.health import OVERLOAD, Health
from attention_ros.nodes.inputs import Input
from attention_ros.nodes.ros import live_writer, message_class
from attention_ros.nodes.settings import NodeSettings, share_of

_Settings = TypeVar("_Settings", bound=NodeSettings)
_ROS_OWN_PARAMETERS = ("qos_overrides.", "start_type_description_service")


class StageNode(LifecycleNode, Generic[_Settings]):
    """A subclass builds its stage in `load` and its inputs in `start`. While inactive it only reports that it is."""

    KIND: ClassVar[str]
    TICK_S: ClassVar[float] = 0.2
    # The other nodes take a moment to load their weights, and that is not worth a line in the log.
    QUIET_START_S: ClassVar[float] = 8.0

    def __init__(self) -> None:
        # Unknown names are let through to `_change_settings`, because rclpy's own refusal does not name them.
        super().__init__(NODES[self.KIND].name, allow_undeclared_parameters=True)
        self.exit_code: int | None = None
        self.writer, self.health = live_writer(), Health(self)
        self.settings: _Settings = self._declare_settings()
        self.inputs: list[Input] = []
        self._loaded = self._active = False
        self._failure = self._logged_problem = ""
        self._started_s = 0.0
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(1.0, self._report, clock=steady)
        self._ticker = self.create_timer(self.TICK_S, self.tick, clock=steady)
        self._ticker.cancel()
        self.add_on_set_parameters_callback(self._change_settings)

    def load(self, settings: _Settings) -> None:
        """Builds the stage. It is called again when a parameter changes, and must change nothing if it fails."""

    def unload(self) -> None:
        """Frees what `load` built."""

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        while self.inputs:
            self.stop_listening(self.inputs[-1])

    def tick(self) -> None:
        for each in self.inputs:
            each.connect()

    def problem(self) -> str:
        """Why there is no output just now, or nothing."""
        raise NotImplementedError

    def warning(self) -> str:
        """What is amiss although there is output."""
        return ""

    def fixed_while_active(self, name: str) -> bool:
        return name == "compressed"

    def shown(self, value: Any) -> Any:
        """A parameter's value as other nodes may read it."""
        return value

    def advertise(self, topic: Topic, depth: int = 10) -> Publisher:
        return self.create_publisher(message_class(topic.type), topic.name, depth)

    def listen(
        self, topic: str, types: Sequence[str], callback: Callable[[Message], None], depth: int = 1, count: bool = False
    ) -> Input:
        """`count` marks the input whose missed messages are frames that this node dropped."""
        overtaken = partial(self.health.dropped, OVERLOAD) if count else lambda _: None
        self.inputs.append(Input(self, topic, types, callback, depth, overtaken))
        return self.inputs[-1]

    def stop_listening(self, unwanted: Input) -> None:
        self.inputs.remove(unwanted)
        unwanted.close()

    def on_configure(self, state: Any) -> TransitionCallbackReturn:
        return self._attempt("configure", self._configure)

    def on_activate(self, state: Any) -> TransitionCallbackReturn:
        return self._attempt("activate", self._activate)

    def on_deactivate(self, state: Any) -> TransitionCallbackReturn:
        return self._attempt("deactivate", self.halt)

    def on_cleanup(self, state: Any) -> TransitionCallbackReturn:
        return self._attempt("clean up", self._clean_up)

    def on_shutdown(self, state: Any) -> TransitionCallbackReturn:
        return self._attempt("shut down", self._clean_up)

    def halt(self) -> None:
        if self._active:
            self._active = False
            self._ticker.cancel()
            self.stop()

    def _configure(self) -> None:
        self.load(self.settings)
        self._loaded = True

    def _activate(self) -> None:
        self.start()
        self._active, self._started_s = True, time.monotonic()
        self._ticker.reset()

    def _clean_up(self) -> None:
        self.halt()
        self.unload()
        self._loaded = False

    def _attempt(self, transition: str, action: Callable[[], None]) -> TransitionCallbackReturn:
        """rclpy swallows an exception in a transition without a word."""
        try:
            action()
        except Exception as error:
            cause = error if isinstance(error, UserError | OSError) else traceback.format_exc()
            self._failure = f"could not {transition}: {cause}"
            self.get_logger().error(self._failure)
            return TransitionCallbackReturn.FAILURE
        self._failure = ""
        return TransitionCallbackReturn.SUCCESS

    def _report(self) -> None:
        if not self._active:
            self.health.report(self._failure, "inactive" if self._loaded else "unconfigured")
            return
        problem, warning = self.problem(), self.warning()
        self.health.report(problem, warning)
        if (amiss := problem or warning) != self._logged_problem:
            if not amiss:
                self.get_logger().info("running again")
            elif time.monotonic() - self._started_s >= self.QUIET_START_S:
                self.get_logger().warning(amiss)
            else:
                return
            self._logged_problem = amiss

    def _declare_settings(self) -> Any:
        """Types are loose, so that `person:=1` and `threshold:=1` work; the settings group does the checking."""
        group = NODES[self.KIND].settings
        overrides = self._parameter_overrides.items()
        given = {name: each.value for name, each in overrides if not name.startswith(_ROS_OWN_PARAMETERS)}
        settings = group.checked(share_of(group, given))
        for name, field in group.model_fields.items():
            if not self.has_parameter(name):
                descriptor = ParameterDescriptor(description=field.description, dynamic_typing=True)
                self.declare_parameter(name, self.shown(getattr(settings, name)), descriptor, ignore_override=True)
        return settings

    def _change_settings(self, parameters: list[Parameter]) -> SetParametersResult:
        group = type(self.settings)
        try:
            for each in parameters:
                if each.name not in group.model_fields:
                    raise UserError(f"{self.get_name()} has no parameter {each.name}; check the spelling and the node")
                if each.value is None:
                    raise UserError(f"{each.name} cannot be deleted; give it a value")
            asked = share_of(group, {each.name: each.value for each in parameters})
            changed = {name: value for name, value in asked.items() if value != getattr(self.settings, name)}
            if self._active and (fixed := next(filter(self.fixed_while_active, changed), None)):
                raise UserError(f"{fixed} cannot change while the node is active; deactivate it first")
            settings = group.checked(self.settings.model_dump() | changed)
            if self._loaded and changed:
                self.load(settings)
        except UserError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self.settings = settings
        return SetParametersResult(successful=True)
