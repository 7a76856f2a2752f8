"""py_trees behaviours that act on what a person attends to.

Each takes the tree's ROS node in `setup(node=...)`, as py_trees_ros passes it, and that node must be spinning.
After a tick, `verdict` tells "nothing is attended" from "cannot tell", and `feedback_message` says it in words.
"""

import time
from collections.abc import Iterable
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Access, Status

from attention_ros.attention.classes import plain
from attention_ros.nodes.listener import MAX_AGE_S, AttendedObject, AttentionListener, Verdict

__all__ = ["AttendedObject", "AttendedToBlackboard", "IsAttending", "Verdict", "WaitForAttention"]


class IsAttending(Behaviour):
    """SUCCESS once someone has attended to one of `classes` (empty for any) for `for_s` without a break.

    It is FAILURE otherwise, also where the newest answer is older than `max_age_s`. `namespace` is that of the
    attention node, if not the tree's own, and `person` narrows it to one person's id.
    """

    def __init__(
        self,
        name: str,
        classes: Iterable[str] | str = (),
        for_s: float = 0.0,
        *,
        min_score: float = 0.0,
        person: str | None = None,
        max_age_s: float = MAX_AGE_S,
        namespace: str = "",
    ) -> None:
        super().__init__(name)
        self.verdict = Verdict.CANNOT_TELL
        self.attended: AttendedObject | None = None
        self._classes = {plain(each) for each in (classes.split(",") if isinstance(classes, str) else classes)} - {""}
        self._for_s, self._min_score, self._person = for_s, min_score, person
        self._max_age_s, self._namespace = max_age_s, namespace

    def setup(self, **kwargs: Any) -> None:
        if "node" not in kwargs:
            raise KeyError(f"{self.name} needs the ROS node: call tree.setup(node=node)")
        self._listener = AttentionListener(kwargs["node"], self._namespace, self._max_age_s)

    def update(self) -> Status:
        objects = self._listener.current()
        self.attended = next(filter(self._wanted, objects or ()), None)
        if objects is None:
            self.verdict, self.feedback_message = Verdict.CANNOT_TELL, "cannot tell: no fresh answer"
        elif self.attended is None:
            self.verdict, self.feedback_message = Verdict.NOTHING, "nothing that is looked for is attended"
        else:
            self.verdict = Verdict.ATTENDING
            self.feedback_message = f"person {self.attended.person} attends to {self.attended.label}"
        return Status.SUCCESS if self.attended else Status.FAILURE

    def shutdown(self) -> None:
        self._listener.close()

    def _wanted(self, attended: AttendedObject) -> bool:
        return (
            (not self._classes or plain(attended.label) in self._classes)
            and attended.held_s >= self._for_s
            and attended.score >= self._min_score
            and (self._person is None or str(self._person) == attended.person)
        )


class WaitForAttention(IsAttending):
    """RUNNING until `IsAttending` would succeed. FAILURE once it has been unable to tell for `patience_s`.

    The patience lets the subscription connect; wrap it in `py_trees.decorators.Timeout` to limit the whole wait.
    """

    def __init__(self, name: str, *args: Any, patience_s: float = 0.5, **kwargs: Any) -> None:
        super().__init__(name, *args, **kwargs)
        self._patience_s = patience_s

    def initialise(self) -> None:
        self._could_tell_s = time.monotonic()

    def update(self) -> Status:
        if super().update() == Status.SUCCESS:
            return Status.SUCCESS
        if self.verdict != Verdict.CANNOT_TELL:
            self._could_tell_s = time.monotonic()
            return Status.RUNNING
        return Status.RUNNING if time.monotonic() - self._could_tell_s < self._patience_s else Status.FAILURE


class AttendedToBlackboard(IsAttending):
    """`IsAttending` that also writes the `AttendedObject` to `key`, and the `Verdict` to `key` + `_verdict`.

    Where it fails it writes None, so that an old object is never left there.
    """

    def __init__(self, name: str, *args: Any, key: str = "attended", **kwargs: Any) -> None:
        super().__init__(name, *args, **kwargs)
        self._keys = key, f"{key}_verdict"
        self._blackboard = self.attach_blackboard_client()
        for each in self._keys:
            self._blackboard.register_key(each, Access.WRITE)

    def update(self) -> Status:
        status = super().update()
        for key, value in zip(self._keys, (self.attended, self.verdict), strict=True):
            self._blackboard.set(key, value)
        return status
