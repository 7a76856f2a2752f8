"""The training loop that every network shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import torch

from attention_ros.training.checkpoint import Checkpoint
from attention_ros.training.workers import Workers

_MILESTONES = 10
_MOST_VALIDATION_BATCHES = 16


class _Phased(Protocol):
    @property
    def phase(self) -> str: ...


_Example = TypeVar("_Example", bound=_Phased)
Loss = Callable[[Any, list[_Example], np.random.Generator], torch.Tensor]


@dataclass(frozen=True)
class Plan:
    """`members` networks are trained apart, `updates` times each, and answer with their mean.

    Only a `large` network gains from a GPU or from more threads.
    """

    members: int
    updates: int
    batch: int
    learning_rate: float
    weight_decay: float
    large: bool = False


@dataclass(frozen=True)
class Source(Generic[_Example]):
    """Recordings of one kind, each a list of examples, and their share of every batch."""

    recordings: Sequence[Sequence[_Example]]
    share: float = 1.0
    idle_weight: float = 1.0


@dataclass(frozen=True)
class Run:
    """How one training is carried out. Both callbacks get the updates done so far, over all members, and a loss."""

    seed: int = 0
    on_update: Callable[[int, float], None] = lambda done, loss: None
    validation: Sequence[Any] = ()
    on_validation: Callable[[int, float], None] = lambda done, loss: None
    checkpoint: Checkpoint | None = None
    bfloat16: bool = False


def all_examples(sources: Sequence[Source[_Example]]) -> list[_Example]:
    return [example for source in sources for recording in source.recordings for example in recording]


def optimise(
    members: Sequence[torch.nn.Module],
    loss_of: Loss[_Example],
    sources: Sequence[Source[_Example]],
    plan: Plan,
    run: Run,
) -> None:
    """Each update's chances follow from the seed and its number alone, so a resumed run repeats an unbroken one."""
    examples = all_examples(sources)
    cumulative = np.cumsum(np.concatenate([source.share * _chances(source) for source in sources]))
    with Workers(plan.large) as workers:
        learners = [_Learner(member, loss_of, plan, workers, run.bfloat16) for member in members]
        parts = [part for learner in learners for part in (learner.member, learner.optimiser, learner.schedule)]
        start, total = run.checkpoint.restore(parts) if run.checkpoint else 0, len(members) * plan.updates
        for done in range(start + 1, total + 1):
            learner, rng = learners[(done - 1) // plan.updates], np.random.default_rng([run.seed, done, workers.rank])
            torch.default_generator.manual_seed(int(rng.integers(2**62)))
            drawn = np.searchsorted(cumulative, rng.random(workers.share_of(plan.batch)) * cumulative[-1])
            run.on_update(done, learner.update([examples[row] for row in drawn], rng))
            milestone = done * _MILESTONES // total > (done - 1) * _MILESTONES // total
            if workers.rank == 0 and run.checkpoint and done < total and (milestone or run.checkpoint.stale()):
                run.checkpoint.save(done, parts)
            if workers.rank == 0 and milestone and run.validation:
                run.on_validation(done, learner.validate(run.validation, plan.batch))
    for member in members:
        member.cpu().eval()


class _Learner:
    def __init__(
        self, member: torch.nn.Module, loss_of: Loss[Any], plan: Plan, workers: Workers, bfloat16: bool
    ) -> None:
        self.member, self._loss_of = member.to(workers.device), loss_of
        self._shared = workers.shared(member)
        self._precision = torch.autocast(workers.device.type, torch.bfloat16, enabled=bfloat16)
        rate = plan.learning_rate
        self.optimiser = torch.optim.AdamW(member.parameters(), rate, weight_decay=plan.weight_decay, fused=True)
        self.schedule = torch.optim.lr_scheduler.OneCycleLR(self.optimiser, rate, plan.updates + 20, pct_start=0.1)

    def update(self, batch: list[Any], rng: np.random.Generator) -> float:
        self._shared.train()
        with self._precision:
            loss = self._loss_of(self._shared, batch, rng)
        self.optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.member.parameters(), 2.0)
        self.optimiser.step()
        self.schedule.step()
        return loss.item()

    def validate(self, examples: Sequence[Any], size: int) -> float:
        """The mean loss on a sample that is the same every time."""
        rng = np.random.default_rng(0)
        batches = rng.integers(len(examples), size=(min(len(examples) // size + 1, _MOST_VALIDATION_BATCHES), size))
        self.member.eval()
        with torch.no_grad(), self._precision:
            losses = [self._loss_of(self.member, [examples[row] for row in rows], rng).item() for rows in batches]
        return float(np.mean(losses))


def _chances(source: Source[_Example]) -> np.ndarray:
    """Long recordings and common phases count for less than their size: most of any day is one kind of `use`."""
    phases = [example.phase for recording in source.recordings for example in recording]
    _, which, counts = np.unique(phases, return_inverse=True, return_counts=True)
    lengths = [len(recording) for recording in source.recordings]
    chances = counts[which] ** -0.4 * np.repeat(lengths, lengths) ** -0.5
    chances *= np.where(np.array(phases) == "none", source.idle_weight, 1)
    return chances / chances.sum()
