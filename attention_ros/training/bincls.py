"""Fitting ResNet-BinCls, the baseline of section 7.1 of Nan et al. (2020)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from attention_ros.attention.bincls import Card
from attention_ros.attention.design import Design
from attention_ros.attention.pixels import SIDE_PX
from attention_ros.errors import UserError
from attention_ros.training import heatmap, sources, weights_file
from attention_ros.training.heatmap_network import Encoder
from attention_ros.training.loop import Plan, Run, Source, optimise
from attention_ros.training.picture_examples import Example, Variation, cut_outs

FROM_SCRATCH = replace(heatmap.FROM_SCRATCH, learning_rate=1e-3)
FINE_TUNING = heatmap.FINE_TUNING
read = sources.for_pictures
_BOX_ERROR_PX = 1.0


class Network(nn.Module):
    def __init__(self, download: bool) -> None:
        super().__init__()
        self.encoder = Encoder(Design(), download).to(memory_format=torch.channels_last)
        self.attended = nn.Linear(self.encoder.channels, 1)

    def forward(self, images: Tensor) -> Tensor:
        """Logits for a batch, and a probability for one image."""
        if images.dim() == 3:
            return self(images[None])[0].sigmoid()
        return self.attended(self.encoder(images).mean(dim=(2, 3)))[:, 0]


def design_for(start: Path | None, switches: Design) -> Design:
    if others := switches.model_fields_set - {"pretrained", "quick"}:
        raise UserError(f"{min(others)} is a switch of heatmap, not of bincls; leave it out")
    return switches


def train(sources: Sequence[Source[Example]], start: Path | None, plan: Plan, run: Run, design: Design) -> Network:
    torch.manual_seed(run.seed)
    network = Network(download=design.pretrained and not start)
    if start:
        weights_file.load_into(network, start)
    if design.quick and design.pretrained:
        network.encoder.fix_first_layers()
    optimise([network], partial(_loss, quick=design.quick), sources, plan, run)
    return network


def _loss(network: nn.Module, examples: list[Example], rng: np.random.Generator, quick: bool) -> Tensor:
    """One box from each example, the attended one about half of the time."""
    images, truth = [], []
    for example in examples:
        attended = len(example.attended_xyxy) > 0 and rng.random() < 0.6
        xyxy = example.attended_xyxy if attended else example.others_xyxy
        variation = Variation(rng if network.training else None)
        box = rng.permutation(xyxy)[:1] + rng.normal(0, _BOX_ERROR_PX, 4)
        images.append(variation.image(example.shots[-1], variation.areas(box)))
        truth.append(float(attended))
    cuts = cut_outs([image[..., 3] for image in images], rng if quick and network.training else None)
    batch = np.array([image[cut] for image, cut in zip(images, cuts, strict=True)])
    logits = network(torch.from_numpy(batch).to(next(network.parameters()).device)).float()
    return binary_cross_entropy_with_logits(logits, logits.new_tensor(truth))


def save(network: Network, path: Path) -> None:
    inputs = {"image": torch.zeros(SIDE_PX, SIDE_PX, 4, dtype=torch.uint8)}
    weights_file.save(network, inputs, Card(model="bincls", version=1), path, in_8_bits=True)
