"""The switches of the five ablations in section 7.5 of Nan et al. (2020). The defaults are the published network."""

from typing import Literal

from pydantic import Field

from attention_ros.settings import SettingsGroup


class Design(SettingsGroup):
    losses: str = Field(
        "global+local+task",
        pattern=r"^(global|local|task)(\+(global|local|task))*$",
        description="heatmap: the losses that count, joined by +.",
    )
    balance: float = Field(
        0.0, ge=0, le=10, description="heatmap: weight of an added cross-entropy that speeds up learning small objects."
    )
    map_size: Literal[7, 14, 28, 56] = Field(7, description="heatmap: side of the encoder's map; 7, 14, 28 or 56.")
    encoder: Literal["resnet18", "resnet34", "vgg16", "vgg19"] = Field(
        "resnet18", description="heatmap: resnet18, resnet34, vgg16 or vgg19."
    )
    pretrained: bool = Field(True, description="heatmap, bincls: begin with ImageNet weights from Hugging Face.")
    quick: bool = Field(
        False, description="heatmap, bincls: for a CPU. Learn mostly from cut-outs, and fix ImageNet's first layers."
    )
    skeleton: bool = Field(True, description="heatmap: give the network the skeleton mask.")
    conv3d: bool = Field(True, description="heatmap: convolve over seven frames; off sees only the newest.")
    task_branch: bool = Field(True, description="heatmap: keep the task-encoding branch.")
