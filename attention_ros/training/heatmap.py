"""Fitting the first paper's network to labelled pictures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from attention_ros.attention.design import Design
from attention_ros.attention.heatmap import Card
from attention_ros.attention.pixels import SIDE_PX
from attention_ros.attention.window import FRAMES
from attention_ros.errors import UserError
from attention_ros.runtime import WeightsFile
from attention_ros.training import sources, steps, weights_file
from attention_ros.training.heatmap_network import Network, Streaming, loss_of
from attention_ros.training.loop import Plan, Run, Source, all_examples, optimise
from attention_ros.training.picture_examples import Example, Variation, cut_outs

FROM_SCRATCH = Plan(members=1, updates=6000, batch=16, learning_rate=1.5e-3, weight_decay=0.05, large=True)
FINE_TUNING = replace(FROM_SCRATCH, updates=600, learning_rate=3e-4)
read = sources.for_pictures


def design_for(start: Path | None, switches: Design) -> Design:
    """The design of the weights at `start`, changed by the switches that were given."""
    if start is None:
        return switches
    before = WeightsFile(start).card(Card).design
    design = before.model_copy(update=switches.model_dump(exclude_unset=True))
    for name in ("encoder", "map_size", "pretrained"):
        if getattr(design, name) != getattr(before, name):
            raise UserError(f"the weights to go on from have {name} {getattr(before, name)}; give --from-scratch")
    return design


def train(sources: Sequence[Source[Example]], start: Path | None, plan: Plan, run: Run, design: Design) -> Network:
    torch.manual_seed(run.seed)
    known = steps.extended(WeightsFile(start).card(Card).steps if start else [], all_examples(sources))
    known = known if design.task_branch else steps.extended([], [])
    network = Network(design, known, download=design.pretrained and not start)
    if start:
        weights_file.load_into(Streaming(network), start)
    if design.quick and design.pretrained:
        network.encoder.fix_first_layers()
    for part in (network.encoder, network.decoder):
        part.to(memory_format=torch.channels_last)

    def loss(shared: torch.nn.Module, examples: list[Example], rng: np.random.Generator) -> torch.Tensor:
        clips, truths = [], np.zeros((len(examples), SIDE_PX, SIDE_PX), np.float32)
        for example, truth in zip(examples, truths, strict=True):
            variation = Variation(rng if shared.training else None)
            clips.append(np.array([variation.image(shot) for shot in example.shots[0 if design.conv3d else -1 :]]))
            for area in variation.areas(example.attended_xyxy):
                truth[area] = 1
        cuts = cut_outs([clip[-1, ..., 3] for clip in clips], rng if design.quick and shared.training else None)
        device = network.encoder.gain.device
        images = torch.from_numpy(np.array([clip[:, y, x] for clip, (y, x) in zip(clips, cuts, strict=True)]))
        true_heat = torch.from_numpy(np.array([truth[cut] for truth, cut in zip(truths, cuts, strict=True)]))
        true_step = steps.numbers(list(map(steps.step_of, examples)), known)
        heat, step = shared(images.to(device))
        return loss_of(heat.float(), step.float(), true_heat.to(device), true_step.to(device), design)

    optimise([network], loss, sources, plan, run)
    return network


def save(network: Network, path: Path) -> None:
    inputs = {"image": torch.zeros(SIDE_PX, SIDE_PX, 4, dtype=torch.uint8)}
    if network.design.conv3d:
        inputs["past"] = torch.zeros(FRAMES - 1, network.encoder.channels, *[network.design.map_size] * 2)
        inputs["is_now"] = torch.zeros(FRAMES - 1, dtype=torch.bool)
    card = Card(model="heatmap", version=1, steps=network.steps, design=network.design)
    weights_file.save(Streaming(network), inputs, card, path, in_8_bits=True)
