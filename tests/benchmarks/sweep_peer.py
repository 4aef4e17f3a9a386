"""One point of a sweep in NumPy and Numba. The drive is masked once, and is not timed."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
import scipy.linalg

Array = Any
SUB_STEPS = 20
SEGMENT_COUNT = 3


def read_tensors(path: Path) -> dict[str, Array]:
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    return {
        name: np.frombuffer(
            data[start:][slice(*entry["data_offsets"])], "<f4"
        ).reshape(entry["shape"])
        for name, entry in json.loads(data[8:start]).items()
        if name != "__metadata__"
    }


@numba.njit(fastmath=True)
def simulate_response(
    drive: Array, bias_ma: float, amplitude_mv: float, node_ns: float, loop_gain: float
) -> Array:
    offset, slope = 2.3754**2 * (bias_ma - 4.9) * 1e-3, 2.3754**2 * amplitude_mv * 1e-3 / 52.5
    decay = np.exp(-node_ns / SUB_STEPS / 410)
    weights = (1 - decay) * decay ** np.arange(SUB_STEPS - 1, -1, -1)
    node_decay, steady_state = decay**SUB_STEPS, -np.sqrt(max(offset, 0))
    gain, delay = loop_gain * -2 * steady_state / slope, drive.shape[1] + 1
    limit = 250 / amplitude_mv
    samples, response = drive.ravel(), np.empty(drive.size, np.float32)
    previous_drive, state = 0.0, -np.sqrt(max(offset - slope * samples[0] / SUB_STEPS, 0))
    for i in range(len(samples)):
        total_drive = samples[i] + (
            gain * (response[i - delay] - steady_state) if loop_gain and i >= delay else 0.0
        )
        total_drive = min(max(total_drive, -limit), limit)
        start = offset - slope * previous_drive
        step = slope * (previous_drive - total_drive) / SUB_STEPS
        total = 0.0
        for k in range(SUB_STEPS):
            total += weights[k] * np.sqrt(max(start + step * (k + 1), 0))
        previous_drive, state = total_drive, state * node_decay - total
        response[i] = state
    return response.reshape(drive.shape)


@numba.njit(parallel=True, fastmath=True)
def compute_pooled_states(
    drive: Array, starts: Array, pooling: Array, bias: float, amplitude: float
) -> Array:
    states = np.zeros((len(starts) - 1, SEGMENT_COUNT, drive.shape[1]), np.float32)
    for word in numba.prange(len(states)):
        response = simulate_response(
            drive[starts[word] : starts[word + 1]], bias, amplitude, 100.0, 0.0
        )
        for frame in range(len(response)):
            for segment in range(SEGMENT_COUNT):
                weight = pooling[starts[word] + frame, segment]
                for node in range(response.shape[1]):
                    states[word, segment, node] += weight * response[frame, node]
    return states


def compute_pooling_weights(loudness: Array) -> Array:
    position = (np.cumsum(loudness) - loudness / 2) / loudness.sum() * SEGMENT_COUNT - 0.5
    fractions = np.maximum(
        0, 1 - abs(position.clip(0, SEGMENT_COUNT - 1)[:, None] - np.arange(SEGMENT_COUNT))
    )
    weights = fractions * loudness[:, None]
    return (weights / np.maximum(weights.sum(0), 1e-30)).astype(np.float32)


def standardise_states(states: Array) -> Array:
    states = states - states.mean(0)
    return states / states.std(0)


def solve_ridge(gram: Array, rhs: Array, penalty: float) -> Array:
    system = gram + penalty * gram.diagonal().mean() * np.eye(len(gram), dtype=gram.dtype)
    return scipy.linalg.cho_solve(scipy.linalg.cho_factor(system, check_finite=False), rhs)


def make_words_evaluator(dataset: dict[str, Array], drive: Array) -> Callable[[float], float]:
    starts = np.concatenate([[0], dataset["lengths"][0].astype(int).cumsum()])
    pooling = np.vstack(
        [compute_pooling_weights(w) for w in np.split(dataset["loudness"][0], starts[1:-1])]
    )
    test, targets = dataset["folds"][0] == dataset["folds"].max(), dataset["targets"]

    def evaluate_point(increment: float) -> float:
        states = compute_pooled_states(drive, starts, pooling, 6 + increment, 250.0)
        states[:, :, 1:] -= np.float32(np.exp(-100 / 410)) * states[:, :, :-1]
        features = standardise_states(states.reshape(len(states), -1))
        features -= features[~test].mean(0)
        training = features[~test]
        readout = solve_ridge(training.T @ training, training.T @ targets[~test], 0.1)
        outputs = features[test] @ readout + targets[~test].mean(0)
        return float((outputs.argmax(1) == targets[test].argmax(1)).mean())

    return evaluate_point


def make_narma_evaluator(dataset: dict[str, Array], drive: Array) -> Callable[[float], float]:
    folds, targets = dataset["folds"][0], dataset["targets"].astype(float)

    def evaluate_point(increment: float) -> float:
        states = standardise_states(
            simulate_response(drive, 6.0, 1.0, 20000.0, 0.8 - increment / 10)[-len(targets) :]
        )
        features = np.hstack([states, np.ones((len(states), 1))])
        training, validation, test = features[folds < 3], features[folds == 3], features[folds == 4]
        gram, rhs = training.T @ training, training.T @ targets[folds < 3]
        penalty = min(
            (1e-2, 1e-4, 1e-6, 1e-8, 1e-10),
            key=lambda p: float(
                np.square(validation @ solve_ridge(gram, rhs, p) - targets[folds == 3]).sum()
            ),
        )
        readout = solve_ridge(
            gram + validation.T @ validation, rhs + validation.T @ targets[folds == 3], penalty
        )
        expected = targets[folds == 4]
        return float(np.sqrt(np.square(test @ readout - expected).mean()) / expected.std())

    return evaluate_point


def main() -> None:
    dataset = read_tensors(Path(sys.argv[2]) / "problem.safetensors")
    drive = dataset["inputs"] @ dataset["mask"] + dataset["mask-bias"]
    factories = {"words": make_words_evaluator, "narma": make_narma_evaluator}
    evaluate_point = factories[sys.argv[1]](dataset, drive)
    score = evaluate_point(0.0)  # also triggers JIT compilation
    increments = np.linspace(0.1, 1, 10)
    start = time.perf_counter()
    for increment in increments:
        evaluate_point(float(increment))
    print(json.dumps({"score": score, "seconds": (time.perf_counter() - start) / len(increments)}))


if __name__ == "__main__":
    main()
