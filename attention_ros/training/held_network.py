"""The head that finds held things in DINOv2's patches, with its loss."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, silu

from attention_ros.perception.patches import CENTRES, GRID

TOKEN, BODY_MAPS, WIDTH = 384, 5, 48
_CENTRES = torch.tensor(CENTRES.reshape(-1, 2), dtype=torch.float32)
_TOKEN_DROPOUT = 0.2


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.patch = nn.Linear(TOKEN, WIDTH, bias=False)
        self.body = nn.Conv2d(BODY_MAPS, WIDTH, 1)
        self.near = nn.Conv2d(WIDTH, WIDTH, 3, padding=1)
        self.far = nn.Conv2d(WIDTH, WIDTH, 3, padding=2, dilation=2)
        self.at_hands = nn.Linear(WIDTH, WIDTH)
        self.out = nn.Conv2d(WIDTH, 5, 1)

    def forward(self, tokens: Tensor, body: Tensor) -> tuple[Tensor, Tensor]:
        """For each of P patches a logit, (B, P), and a box in patches, (B, P, 4)."""
        kept = dropout(torch.full_like(tokens[:, :1], 0.25), _TOKEN_DROPOUT, self.training)
        patches = tokens @ (self.patch.weight * kept).transpose(1, 2)
        maps = silu(patches[:, 1:].reshape(-1, GRID, GRID, WIDTH).permute(0, 3, 1, 2) + self.body(4 * body))
        palms = body[:, :1]
        at_hands = self.at_hands((maps * palms).sum(dim=(2, 3)) / (palms.sum(dim=(2, 3)) + 1))
        maps = maps + silu(self.near(maps) + at_hands[..., None, None])
        maps = maps + silu(self.far(maps))
        out = self.out(maps).flatten(2).transpose(1, 2)
        reach = 2 * out[..., 1:].clamp(max=3).exp() - 0.5  # A box may miss its own patch's centre by half a patch.
        return out[..., 0] - 4, torch.cat([_CENTRES - reach[..., :2], _CENTRES + reach[..., 2:]], dim=-1)


class Heads(nn.Module):
    """The mean of heads that were trained apart, for one crop."""

    def __init__(self, members: Sequence[Head]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, tokens: Tensor, body: Tensor) -> tuple[Tensor, Tensor]:
        logits, boxes = zip(*(member(tokens[None], body[None]) for member in self.members), strict=True)
        return torch.cat(logits).sigmoid().mean(dim=0), torch.cat(boxes).mean(dim=0)


def loss_of(logits: Tensor, boxes: Tensor, on_object: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
    """`on_object` (B, P) peaks at each object's centre; `truth` (B, P, 4) is the box that each patch should give."""
    heat = (binary_cross_entropy_with_logits(logits, on_object, reduction="none") * weight).sum(dim=1) / 8

    def area(low: Tensor, high: Tensor) -> Tensor:
        return (high - low).clamp(min=0.01).prod(dim=-1)

    low, high = torch.minimum(boxes, truth), torch.maximum(boxes, truth)
    shared, hull = area(high[..., :2], low[..., 2:]), area(low[..., :2], high[..., 2:])
    union = area(boxes[..., :2], boxes[..., 2:]) + area(truth[..., :2], truth[..., 2:]) - shared
    generalised_iou = shared / union - (hull - union) / hull
    share = on_object / (on_object.sum(dim=1, keepdim=True) + 0.1)
    return (heat + 2 * ((1 - generalised_iou) * share).sum(dim=1)).mean()
