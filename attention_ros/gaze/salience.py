"""How likely each candidate is to draw the eyes, which the paper leaves out.

Equation 9 drops p(psi), so to the paper's model a cup and the bare wall beside it are equally good targets.
"""

from typing import Any, NamedTuple

from attention_ros.gaze.cues import CANDIDATE_CUES, PERSON_CUES

MEMBERS = 4
LAYERS = {
    "person": (PERSON_CUES, 64),
    "bridge": (64, 48),
    "candidate": (CANDIDATE_CUES, 48),
    "joint": (48, 32),
    "out": (32, 2),
}


class Salience(NamedTuple):
    """MEMBERS small networks side by side. Each layer is (MEMBERS, inputs + 1, outputs), its last row the offset.

    The layers are numpy arrays when running and torch tensors in training.
    """

    person: Any
    bridge: Any
    candidate: Any
    joint: Any
    out: Any

    def logits(self, person: Any, candidates: Any, dropout: Any = lambda values: values) -> Any:
        """From cues (B, PERSON_CUES) and (B, M, CANDIDATE_CUES) to (MEMBERS, B, M, 2).

        The first of the two says that a candidate is the gaze, and the second that its target would then be in view.
        """
        batch, count = candidates.shape[:2]
        context = _layer(dropout(_layer(dropout(person), self.person).clip(0)), self.bridge)
        own = _layer(candidates.reshape(batch * count, -1), self.candidate).reshape(MEMBERS, batch, count, -1)
        both = (own + context[:, :, None]).clip(0).reshape(MEMBERS, batch * count, -1)
        return _layer(_layer(both, self.joint).clip(0), self.out).reshape(MEMBERS, batch, count, 2)


def _layer(values: Any, weights: Any) -> Any:
    return values @ weights[:, :-1] + weights[:, -1:]
