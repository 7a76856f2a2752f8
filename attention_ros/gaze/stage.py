"""3D for one stream: each person's line of sight, and the boxes of what they attend to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from attention_ros import geometry
from attention_ros.attention.model import Belief
from attention_ros.gaze import reach
from attention_ros.gaze.boxes import locate
from attention_ros.gaze.depth import DepthMap
from attention_ros.gaze.evidence import gather
from attention_ros.gaze.inference import Chain, Column, Inference
from attention_ros.gaze.model import SHIPPED, GazeModel
from attention_ros.gaze.sighting import Space, Surveyor
from attention_ros.scene import Array, Attention, Gaze, Intrinsics, Observation, Result

_MOST_DOUBTED, _LEAST_DOUBTED = 8, 0.01
_NOBODY_PLACED = "no head in view has depth that fits a person; check the depth's unit and range"


class GazeStage:
    """With `keep`, it holds about 8 kB for each person and frame, so that `in_hindsight` can be called at the end."""

    def __init__(self, weights: str = "", keep: bool = False) -> None:
        model = GazeModel.load(Path(weights).expanduser() if weights else SHIPPED)
        self._inference, self._surveyor = Inference(model), Surveyor()
        self._chains: dict[str, Chain] = {}
        self._kept: dict[Chain, list[tuple[Gaze, Column]]] | None = defaultdict(list) if keep else None

    def survey(self, observation: Observation, depth_m: Array, intrinsics: Intrinsics) -> tuple[Space, str]:
        """The frame in 3D, and what is wrong with its depth if that places nobody."""
        space = self._surveyor.step(observation, DepthMap(depth_m, intrinsics))
        known = () if space.restarted else self._surveyor.known_ids
        self._chains = {key: chain for key, chain in self._chains.items() if key in known}
        heads_seen = (observation.people.keypoints[:, geometry.FACE, 2] >= geometry.SEEN).any()
        return space, _NOBODY_PLACED if heads_seen and not space.people else ""

    @staticmethod
    def doubted(belief: Belief, xyxy: Array, person_id: str, space: Space) -> Belief:
        """The belief, less what depth says against the likeliest of its boxes."""
        rows, doubts = np.argsort(-belief.probabilities, kind="stable")[:_MOST_DOUBTED], np.zeros(len(xyxy))
        rows = rows[belief.probabilities[rows] > _LEAST_DOUBTED]
        doubts[rows] = reach.only_seems_held(xyxy[rows], person_id, space)
        return reach.doubted(belief, doubts)

    def place(self, attention: Attention, space: Space) -> Attention:
        """Depth that does not fit the person is trusted for nothing they attend to."""
        if (person := space.people.get(attention.person_id)) is None:
            return attention
        chain = self._chains.setdefault(attention.person_id, Chain(self._inference))
        column = self._inference.column(gather(person, space), space.time_s)
        gaze = self._inference.gaze(chain.step(column))
        if self._kept is not None:
            self._kept[chain].append((gaze, column))
        return replace(attention, gaze=gaze, boxes_3d=tuple(locate(xyxy, space) for xyxy in attention.attended.xyxy))

    def in_hindsight(self, results: Sequence[Result]) -> Iterator[Result]:
        """The stream's results, with each gaze decoded from the whole sequence."""
        revised: dict[Gaze | None, Gaze] = {}
        for kept in (self._kept or {}).values():
            causal, columns = zip(*kept, strict=True)
            revised.update(zip(causal, map(self._inference.gaze, self._inference.whole(columns)), strict=True))
        for result in results:
            yield replace(
                result, attention=tuple(replace(each, gaze=revised.get(each.gaze)) for each in result.attention)
            )
