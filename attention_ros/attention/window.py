"""The recent past, and the seven frames of it that a model sees for one person."""

import itertools
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from attention_ros.attention.candidates import Candidates
from attention_ros.attention.moment import Moment
from attention_ros.scene import Array

FRAMES = 7
STEP_S = 0.1
_KEPT_S = 2.0
_MOST_FRAMES = 256
_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class Snapshot:
    moment: Moment
    candidates: Candidates

    def xyxy_of(self, ids: Sequence[str]) -> Array:
        """(N, 4), with NaN for an id that was not known then."""
        rows, xyxy = self._table
        return xyxy[np.fromiter(map(rows.get, ids, itertools.repeat(-1)), int)]

    @cached_property
    def _table(self) -> tuple[dict[str, int], Array]:
        objects = self.candidates.objects
        return dict(zip(objects.ids, itertools.count())), np.vstack([objects.xyxy, np.full(4, np.nan)])


class Window(NamedTuple):
    """One person and the N present candidates over FRAMES frames, oldest first, all in the newest frame's pixels.

    The camera's own motion is taken out. Where the person or a candidate was not yet known, its first place repeats.
    """

    person_id: str
    time_s: float
    person_xyxy: Array  # (FRAMES, 4)
    keypoints: Array  # (FRAMES, 17, 3)
    torso_px: float
    candidates: Candidates
    candidates_xyxy: Array  # (FRAMES, N, 4)
    bgr: Array | None = None  # the newest picture


def sampled(times_s: Sequence[float]) -> Array:
    """Of rising times, the rows of a window, newest first. It spans 0.6 s whatever the camera's rate."""
    return np.abs(times_s[-1] - np.array(times_s) - STEP_S * np.arange(FRAMES)[:, None]).argmin(axis=1)


class Recent(Generic[_Item]):
    """Something for each person and frame, kept for as long as a window can reach it."""

    def __init__(self) -> None:
        self._kept: deque[tuple[float, str, _Item]] = deque()

    def window(self, person_id: str, time_s: float, item: _Item) -> list[_Item]:
        """Adds the newest item, and gives this person's FRAMES, oldest first."""
        if self._kept and time_s < self._kept[-1][0]:
            self._kept.clear()
        self._kept.append((time_s, person_id, item))
        while time_s - self._kept[0][0] > FRAMES * STEP_S or len(self._kept) > 4 * _MOST_FRAMES:
            self._kept.popleft()
        own = [entry for entry in self._kept if entry[1] == person_id]
        return [own[row][2] for row in sampled([entry[0] for entry in own])[::-1]]


class History:
    def __init__(self) -> None:
        self._snapshots: deque[Snapshot] = deque(maxlen=_MOST_FRAMES)

    def add(self, snapshot: Snapshot) -> None:
        self._snapshots.append(snapshot)
        while snapshot.moment.time_s - self._snapshots[0].moment.time_s > _KEPT_S:
            self._snapshots.popleft()

    def moments(self) -> list[Moment]:
        return [snapshot.moment for snapshot in self._snapshots]

    def window(self, person_id: str) -> Window:
        present = [snapshot for snapshot in self._snapshots if person_id in snapshot.moment.people.ids]
        now = present[-1]
        chosen = [present[index] for index in sampled([snapshot.moment.time_s for snapshot in present])[::-1]]
        motions = [now.moment.view.since(then.moment.view) for then in chosen]
        places = [(then.moment, then.moment.people.ids.index(person_id)) for then in chosen]
        ids = now.candidates.objects.ids

        def moved(each_frame: Iterable[Array]) -> Array:
            return np.array([motion.move(pixels) for motion, pixels in zip(motions, each_frame, strict=True)])

        person_xyxy = moved(moment.people.xyxy[row] for moment, row in places)
        keypoints = np.array([moment.people.keypoints[row] for moment, row in places])
        keypoints[..., :2] = moved(keypoints[..., :2])
        torsos_px = np.array([moment.torso_px[row] for moment, row in places]) * [motion.scale for motion in motions]
        xyxy = moved(then.xyxy_of(ids) for then in chosen)
        for later in range(FRAMES - 1, 0, -1):
            np.copyto(xyxy[later - 1], xyxy[later], where=np.isnan(xyxy[later - 1]))
        torso_px = np.sort(torsos_px)[FRAMES // 2]
        return Window(person_id, now.moment.time_s, person_xyxy, keypoints, torso_px, now.candidates, xyxy)
