"""The processes and devices that one training runs on: this process alone, or those that `torchrun` started."""

import math
import os
from typing import Any

import torch
from torch import distributed


def rank_and_count() -> tuple[int, int]:
    return int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))


class Workers:
    """Each draws its share of every batch, and their gradients are averaged."""

    def __init__(self, large: bool) -> None:
        self.rank, self._count = rank_and_count()
        on_gpu = large and torch.cuda.is_available()
        self.device = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if on_gpu else "cpu")
        self._threads = torch.get_num_threads()
        self._large = large

    def __enter__(self) -> "Workers":
        if not self._large:
            torch.set_num_threads(1)  # With small layers, more threads mostly wait for each other.
        if self.device.type == "cuda":
            torch.cuda.set_device(self.device)
            torch.backends.cudnn.deterministic = True
        if self._count > 1:
            distributed.init_process_group("nccl" if self.device.type == "cuda" else "gloo")
        return self

    def __exit__(self, *failure: Any) -> None:
        torch.set_num_threads(self._threads)
        if self._count > 1:
            distributed.destroy_process_group()

    def share_of(self, batch: int) -> int:
        return max(math.ceil(batch / self._count), 2)

    def shared(self, network: torch.nn.Module) -> torch.nn.Module:
        return torch.nn.parallel.DistributedDataParallel(network) if self._count > 1 else network
