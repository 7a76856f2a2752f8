"""The first paper's task encoding: one class, a step, for each pair of task and sub-task."""

from collections.abc import Sequence

from attention_ros.scene import Array

Step = tuple[str, str]
NO_STEP = ("", "")
"""The only step of a network that never saw a task label."""


def tasks_of(steps: Sequence[Step]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(task for task, _ in steps))


def marginals(steps: Sequence[Step], probabilities: Array) -> tuple[dict[str, float], dict[str, float]]:
    """The probability of each task, and of each sub-task."""
    tasks: dict[str, float] = {}
    subtasks: dict[str, float] = {}
    for (task, subtask), probability in zip(steps, (probabilities / probabilities.sum()).tolist(), strict=True):
        if task:
            tasks[task] = tasks.get(task, 0) + probability
            subtasks[subtask] = subtasks.get(subtask, 0) + probability
    return tasks, subtasks
