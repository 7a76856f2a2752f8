"""The state of an unfinished training, from which the same command goes on."""

import pickle
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from attention_ros.errors import UserError
from attention_ros.io.whole_file import whole_file

_PERIOD_S = 60


class Checkpoint:
    """`purpose` names everything that decides the result. A file that was made for another is refused, and kept."""

    def __init__(self, path: Path, purpose: str) -> None:
        self.path, self._purpose = path, purpose
        self._saved_s = time.monotonic()
        self.done: int = self._load()["done"] if path.exists() else 0

    def stale(self) -> bool:
        return time.monotonic() - self._saved_s > _PERIOD_S

    def save(self, done: int, parts: Sequence[Any]) -> None:
        state = {"purpose": self._purpose, "done": done, "parts": [part.state_dict() for part in parts]}
        with whole_file(self.path) as partial, partial.open("wb") as file:
            torch.save(state, file)
        self._saved_s = time.monotonic()

    def restore(self, parts: Sequence[Any]) -> int:
        """Gives the number of updates that are done."""
        if self.done:
            for part, state in zip(parts, self._load()["parts"], strict=True):
                part.load_state_dict(state)
        self._saved_s = time.monotonic()
        return self.done

    def _load(self) -> dict[str, Any]:
        try:
            state = torch.load(self.path, map_location="cpu", weights_only=True)
        except (RuntimeError, OSError, EOFError, LookupError, pickle.UnpicklingError):
            raise UserError(f"{self.path} is not a readable checkpoint; delete it, or give another --out") from None
        if not isinstance(state, dict) or state.get("purpose") != self._purpose:
            raise UserError(
                f"{self.path} is from a training with other data or options; repeat that command to finish it, "
                "or delete the file"
            )
        return state
