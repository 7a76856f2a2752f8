"""The things a person might be attending to, with the evidence for each."""

from dataclasses import dataclass

import numpy as np

from attention_ros import geometry
from attention_ros.attention.classes import KINDS
from attention_ros.attention.moment import Moment
from attention_ros.scene import UNKNOWN, Array, Objects

EVIDENCE = np.dtype(
    [
        ("score", float),  # at the newest look; 0 where it was missed
        ("recent", float),  # mean score over about half a second
        ("lasting", float),  # mean score over about three seconds
        ("peak", float),  # best score, fading slowly
        ("hit_rate", float),  # share of looks that found it
        ("purity", float),  # share of the class votes that its label has
        ("named", bool),  # its label is supported well enough to publish
        ("age_s", float),
        ("unseen_s", float),
        ("touch", float),  # share of the last two seconds with a hand on it
        ("born_in_hand", float),
        ("follow", float),  # 1 where it moves as the hand on it does, 0 where it stays behind
        ("hand_travel", float),  # how much hand motion `follow` rests on, in torsos a second
        ("travel", float),  # its own speed, in torsos a second
        ("carried", float),
        ("held", bool),  # from the class-free finder of held things
        ("stand_in", int),  # 1 for one hand's stand-in, 2 for the one between both hands
        ("kinds", float, (len(KINDS) + 1,)),  # its class votes, by kind
    ]
)
_NAME_PEAK, _NAME_LASTING, _NAME_PURITY = 0.6, 0.4, 0.75
# Fixtures are seldom mistaken, while a surfboard or a sheep in a home nearly always is.
_SUPPORT_NEEDED = np.array(
    [{"door": 0.7, "appliance": 0.8, "sport": 1.3, "stray": 1.3}.get(kind, 1) for kind in (*KINDS, "")]
)
_STAND_IN_TORSOS = 0.2


def deserves_name(evidence: Array) -> Array:
    """Half the support keeps a name once it is earned, since scores drop as soon as a hand closes on the thing."""
    support = np.maximum(evidence["peak"] / _NAME_PEAK, evidence["lasting"] / _NAME_LASTING) * (1 + evidence["named"])
    return (support >= evidence["kinds"] @ _SUPPORT_NEEDED) & (evidence["purity"] >= _NAME_PURITY) & ~evidence["held"]


@dataclass(frozen=True, eq=False)
class Candidates:
    """`objects` carry their best guess at a class; `evidence` is (N,) of EVIDENCE."""

    objects: Objects
    evidence: Array

    def __len__(self) -> int:
        return len(self.objects)

    def published(self) -> Objects:
        """The objects, with `unknown` in place of a weakly supported name."""
        named = self.evidence["named"].tolist()
        labels = tuple(label if ok else UNKNOWN for label, ok in zip(self.objects.labels, named, strict=True))
        return Objects(self.objects.ids, labels, self.objects.xyxy, self.objects.scores)

    def with_stand_ins(self, moment: Moment) -> "Candidates":
        """Adds a class-free stand-in in each hand, and one between hands that are close.

        They are the last resort, for something held that no detector has proposed.
        """
        ids, boxes, hand_counts = [], [], []
        for row, person_id in enumerate(moment.people.ids):
            hands, torso_px = moment.hands[2 * row : 2 * row + 2], moment.torso_px[row]
            seen = hands[:, 2] >= geometry.SEEN
            for side in np.flatnonzero(seen):
                ids.append(f"hand-{moment.hand_names[2 * row + side]}")
                boxes.append(geometry.boxes_around(hands[side, :2], _STAND_IN_TORSOS * torso_px))
                hand_counts.append(1)
            apart = np.abs(hands[0, :2] - hands[1, :2])
            if seen.all() and apart.max() < 1.2 * torso_px:
                ids.append(f"hand-{person_id}-both")
                boxes.append(geometry.boxes_around(hands[:, :2].mean(axis=0), apart * 0.35 + 0.25 * torso_px))
                hand_counts.append(2)
        evidence = np.zeros(len(self) + len(ids), EVIDENCE)
        evidence[: len(self)] = self.evidence
        evidence["stand_in"][len(self) :] = hand_counts
        objects = Objects(
            (*self.objects.ids, *ids),
            self.objects.labels + (UNKNOWN,) * len(ids),
            np.vstack([self.objects.xyxy, *boxes]),
            evidence["lasting"],
        )
        return Candidates(objects, evidence)
