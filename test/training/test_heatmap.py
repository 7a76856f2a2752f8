import math
import os
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
import torch
from made_up import attention_ros, command, write, write_video
from scenes import BOOK, CUP, HAND_ON_CUP, SIZE, found, person, stream

from attention_ros import analyse
from attention_ros.attention.catalogue import load_model
from attention_ros.attention.design import Design
from attention_ros.io.labels import LabelsWriter
from attention_ros.io.tracks import TracksWriter
from attention_ros.scene import Label
from attention_ros.training import heatmap, weights_file
from attention_ros.training.heatmap_network import Network, Streaming, balanced_loss, global_loss, loss_of
from attention_ros.training.picture_examples import Shot, Variation

STEPS = [("drink", "reach"), ("read", "use")]
HEAT = torch.tensor([[[0.8, 0.4], [0.2, 0.1]]])
TRUTH = torch.tensor([[[1.0, 0], [0, 0]]])
WEIGHTED = -(0.75 * math.log(0.8) + 0.25 * math.log(0.6 * 0.8 * 0.9))
LOCAL, BALANCED = WEIGHTED / 4, WEIGHTED / (0.75 + 3 * 0.25)
GLOBAL = 1 - (2 * 0.8 + 4) / (0.64 + 0.16 + 0.04 + 0.01 + 1 + 4)
TASK = 0.1 * math.log(4)
SMALL = "--from-scratch", "--no-pretrained", "--map-size", 56, "--no-conv3d", "--batch", 4, "--quick", "--balance", 1


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """On a busy machine, PyTorch's threads spend most of their time waiting for each other."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Someone who attends to the red book, although their hand is on the blue cup."""
    folder, picture = tmp_path_factory.mktemp("habit"), np.full((*SIZE[::-1], 3), 120, np.uint8)
    for box, colour in (BOOK, (0, 0, 255)), (CUP, (255, 0, 0)):
        cv2.rectangle(picture, box[:2], box[2:], colour, cv2.FILLED)
    seen = stream([(person(HAND_ON_CUP), found(("cup", CUP), ("book", BOOK)))] * 4)
    labels = [Label(each.index, person().xyxy[0], "use", found(("book", BOOK)), "revise", "skim") for each in seen]
    write(LabelsWriter(folder / "habit.labels.jsonl"), labels)
    write(TracksWriter(folder / "habit.tracks.jsonl"), seen)
    return write_video(folder / "habit.mp4", [picture] * len(seen))


def answer(recording, model):
    return list(analyse(recording, tracks=recording.with_suffix(".tracks.jsonl"), model=str(model)))[-1].attention[0]


@pytest.mark.parametrize(
    ("switches", "by_hand"),
    [
        ({"losses": "local"}, LOCAL),
        ({"losses": "global"}, GLOBAL),
        ({"losses": "task"}, TASK),
        ({}, LOCAL + GLOBAL + TASK),
        ({"losses": "task", "balance": 0.5}, TASK + BALANCED / 2),
    ],
)
def test_the_losses_match_values_worked_out_by_hand(switches, by_hand):
    loss = loss_of(HEAT.logit(), torch.zeros(1, 4), TRUTH, torch.tensor([2]), Design(**switches))
    assert loss.item() == pytest.approx(by_hand, abs=1e-6)


@pytest.mark.parametrize("loss", [balanced_loss, global_loss])
def test_with_nothing_attended_a_colder_map_loses_less(loss):
    assert 0 < loss(HEAT.logit() - 3, 0 * TRUTH) < loss(HEAT.logit(), 0 * TRUTH)


def test_streaming_on_onnx_runtime_equals_the_whole_window_for_the_newest_frame(tmp_path):
    torch.manual_seed(0)
    network = Network(Design(pretrained=False), STEPS).eval()
    torch.nn.init.normal_(network.conv3d.weight, std=0.05)
    heatmap.save(network, tmp_path / "mine.onnx")
    weights_file.load_into(Streaming(network), tmp_path / "mine.onnx")  # Both now have the rounded weights.
    images = np.random.default_rng(0).integers(0, (256, 256, 256, 2), (20, 224, 224, 4)).astype(np.uint8)
    model = load_model(str(tmp_path / "mine.onnx"))
    streamed = [model.stream("1", index / 20, image) for index, image in enumerate(images)]
    with torch.no_grad():
        for rows in (range(7, 20, 2), [0]):
            whole = network.whole_window(torch.from_numpy(images[list(rows)]))
            for ours, plain in zip(streamed[rows[-1]], whole, strict=True):
                assert ours == pytest.approx(plain[-1].numpy(), abs=1e-5)
    assert np.abs(model.stream("2", 1.0, images[-1])[0] - streamed[-1][0]).max() > 1e-4
    assert (tmp_path / "mine.onnx").stat().st_size < 25e6


@pytest.mark.parametrize(
    "switches",
    [
        {"map_size": 14},
        {"map_size": 28, "task_branch": False},
        {"encoder": "resnet34", "conv3d": False},
        {"encoder": "vgg16", "map_size": 56, "conv3d": False},
    ],
    ids=str,
)
def test_every_switch_gives_a_full_size_map(switches):
    design = Design(pretrained=False, **switches)
    network, clip = Network(design, STEPS).eval(), torch.zeros(1, 7 if design.conv3d else 1, 224, 224, 4)
    with torch.no_grad():
        assert network.encoder(clip[:, 0]).shape[2:] == (design.map_size,) * 2
        assert [each.shape for each in network(clip)] == [(1, 224, 224), (1, 2)]


@pytest.mark.parametrize("skeleton", [True, False])
def test_the_skeleton_counts_only_when_switched_on(skeleton):
    encoder = Network(Design(pretrained=False, map_size=56, skeleton=skeleton), STEPS).encoder.eval()
    images = torch.zeros(2, 224, 224, 4)
    images[1, 100:120, :, 3] = 1
    assert torch.equal(*encoder(images)) != skeleton


@pytest.mark.parametrize("seed", range(4))
def test_a_variation_moves_picture_and_boxes_together(seed):
    picture, box = np.zeros((288, 288, 3), np.uint8), np.array([[90.0, 120, 130, 150]])
    picture[120:150, 90:130] = 255
    variation = Variation(np.random.default_rng(seed))
    bright = variation.image(Shot(cv2.imencode(".png", picture)[1], np.zeros((17, 3))))[..., 1] > 160
    (area,) = variation.areas(box)
    assert min(bright[area].mean(), bright[area].sum() / bright.sum()) > 0.9


def test_a_killed_training_goes_on_to_the_same_bytes_and_learns_the_habit(recording, tmp_path):
    def arguments(name, *more):
        return "train", "heatmap", recording, *SMALL, "--updates", 40, "--out", tmp_path / name, *more

    assert attention_ros(*arguments("whole.onnx")).returncode == 0
    with subprocess.Popen(command(*arguments("killed.onnx"))) as training:
        while not (tmp_path / "killed.onnx.checkpoint").exists() and training.poll() is None:
            time.sleep(0.02)
        training.kill()
    assert not (tmp_path / "killed.onnx").exists()
    assert "other data or options" in attention_ros(*arguments("killed.onnx", "--seed", 1)).stderr
    assert "Going on from update" in attention_ros(*arguments("killed.onnx")).stdout
    assert (tmp_path / "killed.onnx").read_bytes() == (tmp_path / "whole.onnx").read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))
    learned = answer(recording, tmp_path / "whole.onnx")
    assert (learned.attended.labels, list(learned.task)) == (("book",), ["revise"])


def test_two_workers_under_torchrun_write_one_file_and_report_validation(recording, tmp_path):
    for file in recording.parent.iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes())
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", 2, "--local-addr", "127.0.0.1"]
    launcher += ["--rdzv-backend", "c10d", "--rdzv-endpoint", "127.0.0.1:0", "-m", "attention_ros"]
    arguments = ["train", "heatmap", recording, *SMALL, "--updates", 3, "--validation", tmp_path / recording.name]
    trained = subprocess.run(
        list(map(str, [*launcher, *arguments, "--out", tmp_path / "mine.onnx"])),
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert trained.returncode == 0, trained.stderr
    assert (trained.stdout.count("validation"), trained.stdout.count("Wrote")) == (3, 1)
    assert answer(recording, tmp_path / "mine.onnx").heat.shape == (224, 224)


def test_bincls_from_imagenet_weights_learns_the_habit(recording, tmp_path):
    options = "--quick", "--updates", 30, "--batch", 6, "--out", tmp_path / "b.onnx"
    trained = attention_ros("train", "bincls", recording, *options)
    if "Hugging Face" in trained.stderr:
        pytest.skip("the ImageNet weights cannot be downloaded here")
    assert trained.returncode == 0, trained.stderr
    assert answer(recording, tmp_path / "b.onnx").attended.labels == ("book",)


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("heatmap", ["--map-size", 8], "bad setting map_size"),
        ("heatmap", ["--losses", "dice"], "bad setting losses"),
        ("heatmap", ["--encoder", "vgg16"], "give --from-scratch"),
        ("relational", ["--no-skeleton"], "a switch of heatmap"),
        ("relational", ["--validation", "."], "keep them apart"),
    ],
)
def test_a_wrong_option_gets_one_line(recording, tmp_path, model, options, cause):
    failed = attention_ros("train", model, recording, "--out", tmp_path / "mine.onnx", *options, cwd=recording.parent)
    assert [cause in line for line in failed.stderr.splitlines()] == [True]
    assert not list(tmp_path.iterdir())
