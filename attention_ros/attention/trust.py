"""Gives the finder of held things the weight that it earns on real footage.

The network learns mostly from the simulator, and trusts the finder too little. More of the few real labels in its
training only teach it those rooms, so these few numbers were chosen on them instead.
"""

import numpy as np

from attention_ros.attention.features import Held
from attention_ros.scene import PHASES, Array

_NEUTRAL_SCORE = 0.25
_ON_WHETHER = 2.5
_ON_WHICH = 4.0
_OVERCONFIDENCE = 0.5
_FLOOR = 0.03
_USE = PHASES.index("use")


def trusting(choice: Array, phase: Array, held: Held | None) -> tuple[Array, Array, float]:
    """Takes and gives the probabilities of N candidates and nothing, and those of the phases.

    Only the share that is `use` changes: empty hands say nothing against walking up to a thing. The finder now counts
    twice, which chooses better but sounds too sure, so the third result is a `Belief.score_power`.
    """
    if held is None:
        return choice, phase, 1.0
    fits, score = held
    odds = ((score + _FLOOR) / (_NEUTRAL_SCORE + _FLOOR)) ** _ON_WHETHER
    things, using = choice[:-1], phase[_USE]
    leaning = things * np.exp(_ON_WHICH * fits)
    leaning *= things.sum() / max(leaning.sum(), 1e-30)
    choice = np.append((1 - using) * things + using * odds * leaning, choice[-1])
    phase = phase * np.where(np.arange(len(PHASES)) == _USE, odds, 1)
    return choice / choice.sum(), phase / phase.sum(), 1 + _OVERCONFIDENCE * float(phase[_USE] / phase.sum())
