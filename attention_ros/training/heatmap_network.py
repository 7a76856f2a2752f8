"""The networks of Nan et al. (2020), sections 3 and 5, with the losses of section 3.4."""

import math
from collections.abc import Sequence

import timm
import torch
from huggingface_hub import constants as hub
from torch import Tensor, nn
from torch.nn.functional import conv2d, cross_entropy, logsigmoid, relu

from attention_ros.attention.design import Design
from attention_ros.attention.pixels import SIDE_PX
from attention_ros.attention.steps import Step
from attention_ros.attention.window import FRAMES
from attention_ros.errors import UserError
from attention_ros.training.steps import TASK_WEIGHT, UNLABELLED

_IMAGENET = {"resnet18": "a1_in1k", "resnet34": "a1_in1k", "vgg16": "tv_in1k", "vgg19": "tv_in1k"}
_MEAN_BGR, _SPREAD_BGR = (103.5, 116.3, 123.7), (57.4, 57.1, 58.4)
_MASK_GAIN = 4.0
_FIRST_LAYERS_WIDTH = 64
_GROUPS = 4
_DECODER_WIDTHS = (128, 64, 32, 16)
_DICE_SMOOTHING_PX = 4.0

# Some mirrors have their users set a timeout of years, on which the hub's HTTP client overflows.
hub.HF_HUB_ETAG_TIMEOUT = min(hub.HF_HUB_ETAG_TIMEOUT, 86_400)


class Encoder(nn.Module):
    """Equation 1. The mask's filters begin as those of brightness, so a skeleton first looks like a white line."""

    def __init__(self, design: Design, download: bool) -> None:
        super().__init__()
        name, last = f"{design.encoder}.{_IMAGENET[design.encoder]}", -1 - round(math.log2(design.map_size / 7))
        try:
            self.layers = timm.create_model(name, download, features_only=True, out_indices=[last])
        except (OSError, RuntimeError) as error:
            raise UserError(
                f"the ImageNet weights timm/{name} could not be had from Hugging Face ({type(error).__name__}); "
                "check the network, or give --no-pretrained"
            ) from None
        self.channels: int = self.layers.feature_info.channels()[0]
        first = next(module for module in self.layers.modules() if isinstance(module, nn.Conv2d))
        first.weight = nn.Parameter(torch.cat([first.weight.flip(1), first.weight.sum(dim=1, keepdim=True)], dim=1))
        self.register_buffer("offset", torch.tensor([*_MEAN_BGR, 0]), persistent=False)
        gains = [*(1 / spread for spread in _SPREAD_BGR), _MASK_GAIN * design.skeleton]
        self.register_buffer("gain", torch.tensor(gains), persistent=False)

    def fix_first_layers(self) -> None:
        """They hold a hundredth of the weights, and take nearly half the time of the backward pass."""
        for parameter in self.layers.parameters():
            parameter.requires_grad = len(parameter) > _FIRST_LAYERS_WIDTH

    def forward(self, images: Tensor) -> Tensor:
        """(B, SIDE_PX, SIDE_PX, 4) from `pixels.with_mask`, to (B, C, S, S)."""
        return self.layers(((images.float() - self.offset) * self.gain).permute(0, 3, 1, 2))[0]


class Network(nn.Module):
    """The 3D convolution is causal, and begins by passing the newest frame on unchanged.

    So a network that was trained on single frames, at a third of the cost, can be given its past afterwards.
    """

    def __init__(self, design: Design, steps: Sequence[Step], download: bool = False) -> None:
        super().__init__()
        self.design, self.steps = design, list(steps)
        self.encoder = Encoder(design, download)
        width = self.encoder.channels
        if design.conv3d:
            self.conv3d = nn.Conv3d(width, width, (FRAMES, 3, 3), padding=(0, 1, 1), groups=_GROUPS)
            nn.init.zeros_(self.conv3d.weight)
            nn.init.zeros_(self.conv3d.bias)
            nn.init.dirac_(self.conv3d.weight[:, :, -1], _GROUPS)
        if design.task_branch:
            self.task_branch = nn.Sequential(nn.Conv2d(width, width, 1), nn.ReLU(), nn.Conv2d(width, width, 1))
            self.step = nn.Linear(width, len(steps))
        doublings = round(math.log2(SIDE_PX / design.map_size))
        self.decoder = nn.Sequential()
        for narrower in _DECODER_WIDTHS[1 - doublings :]:
            self.decoder.extend([nn.ConvTranspose2d(width, narrower, 4, 2, 1, bias=False), nn.BatchNorm2d(narrower)])
            self.decoder.append(nn.ReLU())
            width = narrower
        self.decoder.append(nn.ConvTranspose2d(width, 1, 4, 2, 1))
        nn.init.constant_(self.decoder[-1].bias, -2)

    def forward(self, clips: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of heat and step for the newest frame of each of (B, T, SIDE_PX, SIDE_PX, 4).

        Gradients reach the encoder through that frame only, which more than halves the cost of an update.
        """
        maps = self.encoder(clips[:, -1])[:, None]
        if self.design.conv3d:
            with torch.no_grad():
                past = self.encoder(clips[:, :-1].flatten(0, 1))
            maps = torch.cat([past.unflatten(0, (len(clips), -1)), maps], dim=1)
        return self.decode(self.newest_in_time(maps))

    def whole_window(self, clip: Tensor) -> tuple[Tensor, Tensor]:
        """The paper's data flow done plainly: heat and step probabilities for every frame of one clip."""
        maps = self.encoder(clip)
        if self.design.conv3d:
            padded = torch.cat([maps[:1].expand(FRAMES - 1, -1, -1, -1), maps])
            maps = relu(self.conv3d(padded.transpose(0, 1)[None]))[0].transpose(0, 1)
        heat, step = self.decode(maps)
        return heat.sigmoid(), step.softmax(dim=1)

    def newest_in_time(self, maps: Tensor) -> Tensor:
        """Equation 2 for the newest of (B, T, C, S, S) alone, which is a 2D convolution over stacked frames."""
        if not self.design.conv3d:
            return maps[:, -1]
        stacked, weight = maps.transpose(1, 2).flatten(1, 2), self.conv3d.weight.flatten(1, 2)
        return relu(conv2d(stacked, weight, self.conv3d.bias, padding=1, groups=_GROUPS))

    def decode(self, maps: Tensor) -> tuple[Tensor, Tensor]:
        """Equations 3 to 6."""
        if not self.design.task_branch:
            return self.decoder(maps)[:, 0], maps.new_zeros(len(maps), len(self.steps))
        task_driven = self.task_branch(maps)
        return self.decoder(maps + task_driven)[:, 0], self.step(task_driven.mean(dim=(2, 3)))


class Streaming(nn.Module):
    """One frame in, with the feature maps of the six before it; heat, step and this frame's feature map out."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor, past: Tensor | None = None, is_now: Tensor | None = None) -> tuple[Tensor, ...]:
        """Where the stream is too young to have a past frame, `is_now` puts this one in its place."""
        maps = now = self.network.encoder(image[None])
        if past is not None and is_now is not None:
            maps = torch.cat([torch.where(is_now[:, None, None, None], now, past), now])
        heat, step = self.network.decode(self.network.newest_in_time(maps[None]))
        return heat[0].sigmoid(), step[0].softmax(dim=0), now[0]


def local_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Equation 9, (B,). Each of the two areas is weighted by the other's share of the map."""
    share = truth.mean(dim=(1, 2))
    return 2 * share * (1 - share) * balanced_loss(logits, truth)


def balanced_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Equation 9 over the sum of its weights, (B,). As published it all but vanishes for a cup, and when idle."""
    halves = [(truth, logsigmoid(logits)), (1 - truth, logsigmoid(-logits))]
    return -sum((area * fit).sum(dim=(1, 2)) / area.sum(dim=(1, 2)).clamp(min=1) for area, fit in halves) / 2


def global_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Equation 10, (B,). The smoothing lets a frame with nothing attended teach a cold map."""
    heat = logits.sigmoid()
    shared, total = (2 * heat * truth).sum(dim=(1, 2)), (heat**2 + truth**2).sum(dim=(1, 2))
    return 1 - (shared + _DICE_SMOOTHING_PX) / (total + _DICE_SMOOTHING_PX)


def loss_of(heat: Tensor, step: Tensor, true_heat: Tensor, true_step: Tensor, design: Design) -> Tensor:
    """Equation 8, averaged over the batch. A loss that the design does not name has the weight zero."""
    parts = {
        "global": global_loss(heat, true_heat),
        "local": local_loss(heat, true_heat),
        "task": TASK_WEIGHT * cross_entropy(step, true_step, reduction="none", ignore_index=UNLABELLED),
    }
    published = sum((name in design.losses.split("+")) * part for name, part in parts.items())
    return (published + design.balance * balanced_loss(heat, true_heat)).mean()
