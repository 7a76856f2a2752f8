"""The people in one frame, with the measures that the memory and the models both need."""

from dataclasses import dataclass
from functools import cached_property

from attention_ros import geometry
from attention_ros.scene import Array, People, View


@dataclass(frozen=True, eq=False)
class Moment:
    time_s: float
    stamp_ns: int
    people: People
    view: View

    @cached_property
    def torso_px(self) -> Array:
        """Each person's unit of length, (P,)."""
        return geometry.body_scale(self.people.keypoints, self.people.xyxy)

    @cached_property
    def hands(self) -> Array:
        """Every hand as x, y, confidence, (2P, 3), in the order of `hand_names`."""
        return geometry.hands(self.people.keypoints).reshape(-1, 3)

    @cached_property
    def hand_names(self) -> list[str]:
        return [f"{person_id}-{side}" for person_id in self.people.ids for side in ("left", "right")]
