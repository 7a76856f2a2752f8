"""One `attention-ros train` of a network, from recordings on disk to a weights file."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from attention_ros.attention.design import Design
from attention_ros.cli.progress import progress
from attention_ros.evaluation.recordings import Recording
from attention_ros.hashing import sha256
from attention_ros.io.whole_file import whole_file
from attention_ros.runtime import WeightsFile
from attention_ros.settings import Settings
from attention_ros.training.checkpoint import Checkpoint
from attention_ros.training.loop import Run, Source
from attention_ros.training.sources import read_all
from attention_ros.training.workers import rank_and_count


@dataclass(frozen=True)
class Training:
    """`model` names a module of this package. `design` holds the switches, for a model that has them."""

    model: str
    groups: Sequence[Sequence[Recording]]
    validation: Sequence[Recording]
    settings: Settings
    design: Design | None
    start: Path | None
    updates: int | None
    batch: int | None
    learning_rate: float | None
    seed: int
    bfloat16: bool

    def write(self, out: Path) -> None:
        """Of several workers, the first writes."""
        checkpoint = out.with_name(f"{out.name}.checkpoint")
        if rank_and_count()[0]:
            self._train(checkpoint, None)
            return
        with whole_file(out) as partial:
            losses = self._train(checkpoint, partial)
        checkpoint.unlink(missing_ok=True)
        print(
            f"Wrote {out}. The training loss went from {np.mean(losses[:20]):.2f} to {np.mean(losses[-20:]):.2f}; "
            "score it with `attention-ros eval` on recordings that it has not seen."
        )

    def _train(self, checkpoint_path: Path, out: Path | None) -> list[float]:
        trainer = importlib.import_module(f"attention_ros.training.{self.model}")
        if self.start:
            WeightsFile(self.start).card(trainer.Card)
        design = [trainer.design_for(self.start, self.design)] if self.design else []
        asked: dict[str, Any] = {name: getattr(self, name) for name in ("updates", "batch", "learning_rate")}
        plan = trainer.FINE_TUNING if self.start else trainer.FROM_SCRATCH
        plan = replace(plan, **{name: value for name, value in asked.items() if value})
        checkpoint = Checkpoint(checkpoint_path, self._purpose(plan, *design, rank_and_count()[1]))
        if checkpoint.done and out:
            print(f"Going on from update {checkpoint.done:,} in {checkpoint.path}.", flush=True)

        with progress("recordings", sum(map(len, [*self.groups, self.validation]))) as advance:
            *groups, validation = (
                read_all(trainer.read, group, self.settings, self.seed, advance) if group else []
                for group in (*self.groups, self.validation)
            )
        total, losses = plan.members * plan.updates, list[float]()
        with progress("updates", total, checkpoint.done) as advance:

            def on_update(done: int, loss: float) -> None:
                losses.append(loss)
                advance()

            def on_validation(done: int, loss: float) -> None:
                recent = np.mean(losses[-50:])
                print(f"update {done:,} of {total:,}: training loss {recent:.3f}, validation {loss:.3f}", flush=True)

            held_out = [example for recording in validation for example in recording]
            run = Run(self.seed, on_update, held_out, on_validation, checkpoint, self.bfloat16)
            network = trainer.train(list(map(Source, groups)), self.start, plan, run, *design)
        if out:
            trainer.save(network, out)
        return losses

    def _purpose(self, *more: object) -> str:
        data = [
            [(each.name, sha256(each.labels), [file.stat().st_size for file in each.files()]) for each in group]
            for group in self.groups
        ]
        settings = self.settings.model_dump(exclude={"models", "threads"})
        return repr((self.model, self.start and sha256(self.start), self.seed, self.bfloat16, settings, data, more))
