"""The thesis's M5 network in PyTorch, with its 25,290 weights."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import torch
from torch import nn

Tensor = Any
LabelledClips = list[tuple[Path, str]]


def build_network(class_count: int = 10) -> Any:
    layers, width = [], 1
    for channels in (32, 32, 64, 64):
        kernel, stride = (80, 16) if width == 1 else (3, 1)
        layers += [nn.Conv1d(width, channels, kernel, stride), nn.BatchNorm1d(channels)]
        layers += [nn.ReLU(), nn.MaxPool1d(4)]
        width = channels
    return nn.Sequential(
        *layers, nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Linear(width, class_count)
    )


def load_clips(clips: LabelledClips, labels: list[str]) -> tuple[Tensor, Tensor]:
    """Returns the peak-normalised clips, each centred in a 1 s window, and their label indices."""
    waveforms = []
    for path, _ in clips:
        samples, rate = soundfile.read(path, dtype="float32")
        padding = max(0, rate - len(samples))
        waveforms.append(
            np.pad(samples[:rate] / np.abs(samples).max(), (padding // 2, padding - padding // 2))
        )
    targets = torch.tensor([labels.index(label) for _, label in clips])
    return torch.from_numpy(np.stack(waveforms))[:, None], targets


def train_and_test(
    training: LabelledClips, test: LabelledClips, epoch_count: int, thread_count: int
) -> tuple[float, float]:
    """Returns the accuracy, and the wall-clock seconds for loading and training."""
    torch.manual_seed(1)
    torch.set_num_threads(thread_count)
    start = time.perf_counter()
    labels = sorted({label for _, label in training})
    inputs, targets = load_clips(training, labels)
    model = build_network(len(labels))
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 1e-2, epoch_count * -(-len(inputs) // 64)
    )
    for _ in range(epoch_count):
        for batch in torch.randperm(len(inputs)).split(64):
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(inputs[batch]), targets[batch]).backward()
            optimiser.step()
            schedule.step()
    seconds = time.perf_counter() - start

    inputs, targets = load_clips(test, labels)
    with torch.no_grad():
        accuracy = float((model.eval()(inputs).argmax(1) == targets).float().mean())
    torch.set_num_threads(1)
    return accuracy, seconds
