"""Section 4: dynamic programming over joint states, each a latent intention with a candidate direction.

A frame's scores are (K, M), and the moves into it are (K, M, K, M), from state to state. All are logarithms.
"""

from collections.abc import Callable, Sequence

import numpy as np

from attention_ros.scene import Array


def advance(best: Array, moves: Array, scores: Array) -> Array:
    """The score of the best path to each state of the next frame, from the same for this one."""
    return (moves + best[..., None, None].astype(moves.dtype)).max(axis=1).max(axis=0) + scores


def retreat(onward: Array, moves: Array, scores: Array) -> Array:
    """The score of the best way on from each state of a frame, from the same for the next frame and its `scores`."""
    return (moves + (onward + scores).astype(moves.dtype)).max(axis=(-2, -1))


def best_path(scores: Sequence[Array] | Array, moves: Callable[[int], Array]) -> tuple[Array, float]:
    """The best (T, 2) intentions and candidates, and their score. `moves(t)` leads into frame t."""
    bests = [scores[0]]
    for frame in range(1, len(scores)):
        bests.append(advance(bests[-1], moves(frame), scores[frame]))
    path = [np.unravel_index(bests[-1].argmax(), bests[-1].shape)]
    for frame in range(len(scores) - 1, 0, -1):
        arriving = bests[frame - 1] + moves(frame)[:, :, path[-1][0], path[-1][1]]
        path.append(np.unravel_index(arriving.argmax(), arriving.shape))
    return np.array(path[::-1]), float(bests[-1].max())
