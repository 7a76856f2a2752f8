"""The training loop that every network shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
import torch


class _Phased(Protocol):
    @property
    def phase(self) -> str: ...


_Example = TypeVar("_Example", bound=_Phased)
_Network = TypeVar("_Network", bound=torch.nn.Module)


@dataclass(frozen=True)
class Plan:
    """`members` networks are trained apart, `updates` times each, and answer with their mean."""

    members: int
    updates: int
    batch: int
    learning_rate: float
    weight_decay: float


@dataclass(frozen=True)
class Source(Generic[_Example]):
    """Recordings of one kind, each a list of examples, and their share of every batch."""

    recordings: Sequence[Sequence[_Example]]
    share: float = 1.0
    idle_weight: float = 1.0


def optimise(
    network: _Network,
    loss_of: Callable[[_Network, list[_Example], np.random.Generator], torch.Tensor],
    sources: Sequence[Source[_Example]],
    plan: Plan,
    rng: np.random.Generator,
    report: Callable[[float], None],
) -> None:
    examples = [example for source in sources for recording in source.recordings for example in recording]
    cumulative = np.cumsum(np.concatenate([source.share * _chances(source) for source in sources]))
    optimiser = torch.optim.AdamW(network.parameters(), plan.learning_rate, weight_decay=plan.weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, plan.learning_rate, plan.updates + 20, pct_start=0.1)
    torch.set_num_threads(1)  # The layers are small: on a busy machine more threads mostly wait for each other.
    network.train()
    for _ in range(plan.updates):
        drawn = np.searchsorted(cumulative, rng.random(plan.batch) * cumulative[-1])
        loss = loss_of(network, [examples[row] for row in drawn], rng)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        report(loss.item())
    network.eval()


def _chances(source: Source[_Example]) -> np.ndarray:
    """Long recordings and common phases count for less than their size: most of any day is one kind of `use`."""
    phases = [example.phase for recording in source.recordings for example in recording]
    _, which, counts = np.unique(phases, return_inverse=True, return_counts=True)
    lengths = [len(recording) for recording in source.recordings]
    chances = counts[which] ** -0.4 * np.repeat(lengths, lengths) ** -0.5
    chances *= np.where(np.array(phases) == "none", source.idle_weight, 1)
    return chances / chances.sum()
