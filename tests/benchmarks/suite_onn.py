"""Compares the ONN with NumPy, which recalls a batch of 1,000 cues in float32.

Both implementations store N / 10 random patterns with Storkey's rule. Before timing, the peer and
oscilab-cli must agree on the same cues, which verifies that the workloads are equivalent.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import harness

Array: TypeAlias = NDArray[Any]
SIZES = (15, 100, 484, 1024)
CUE_COUNT = 1000


def quantise_weights(exact: Array) -> Array:
    np.fill_diagonal(exact, 0)
    levels: Array = np.trunc(exact * (15 / np.abs(exact).max()) + np.copysign(0.5 + 1e-9, exact))
    return levels.astype(np.float32)


def learn_hebbian(patterns: Array) -> Array:
    return quantise_weights(patterns.T @ patterns)


def learn_storkey(patterns: Array) -> Array:
    n = patterns.shape[1]
    w = np.zeros((n, n))
    for s in patterns:
        pair = np.stack([s, (s / 2 - w @ s) / n])
        w *= 1 + 2 / n
        w += pair.T @ pair[::-1]
        np.fill_diagonal(w, 0)
    return quantise_weights(w)


def learn_pseudo_inverse(patterns: Array) -> Array:
    return quantise_weights(
        patterns.T @ np.linalg.pinv(patterns @ patterns.T, hermitian=True) @ patterns
    )


def learn_perceptron(patterns: Array) -> Array:
    n = patterns.shape[1]
    w = np.zeros((n, n), np.float32)
    for _ in range(500):
        changed = False
        for s in patterns.astype(np.float32):
            margin_violations = s * (s * (w @ s) < 10 * n)
            if margin_violations.any():
                pair = np.stack([s, margin_violations])
                w += pair.T @ pair[::-1]
                np.fill_diagonal(w, 0)
                changed = True
        if not changed:
            break
    return quantise_weights(w.astype(float))


def find_nearest_edge(phase: int, high_ticks: int) -> int:
    high = high_ticks | (high_ticks ^ 255) << 8
    ticks = ((phase + d) % 16 for d in sorted(range(-7, 9), key=lambda d: (abs(d), -d)))
    return next(t for t in ticks if high >> t & 1 and not high >> (t - 1) % 16 & 1)


EDGES = np.array([find_nearest_edge(p, high) for p in range(16) for high in range(256)], np.uint8)


def iterate_until_converged(step: Callable[[Array], Array], state: Array) -> Array:
    """Steps each row until it is steady or cycles; converged rows are removed from the batch."""
    result, rows, previous = np.empty_like(state), np.arange(len(state)), state
    for step_period in range(64):
        next_state = step(state)
        active = (next_state != state).any(axis=1)
        if step_period > 0 and active.any():
            active &= (next_state != previous).any(axis=1)
        previous, state = state, next_state
        if not active.all():
            result[rows] = next_state
            rows, previous, state = rows[active], previous[active], state[active]
        if not len(rows):
            break
    result[rows] = state
    return result


def add_tie_break(w: Array) -> Array:
    """Returns the transpose plus 0.5 on the diagonal, so that a zero sum preserves the output."""
    return np.ascontiguousarray(w.T + np.eye(len(w), dtype=np.float32) / 2)


def to_signs(high: Array) -> Array:
    return (2 * high.view(np.int8) - 1).astype(np.float32)


def recall_binary(w: Array, white: Array) -> Array:
    return (
        ~iterate_until_converged(lambda high: to_signs(high) @ w > 0, white)
    ).view(np.uint8) * np.uint8(8)


def recall_flips(w: Array, cues: Array) -> Array:
    return recall_binary(w, cues == 0)


def recall_grey(w: Array, cues: Array) -> Array:
    def step_period(phases: Array) -> Array:
        index = phases.astype(np.uint16) << 8
        for tick in range(8):
            high = to_signs((np.uint8(tick) - phases) & 8 == 0) @ w > 0
            index |= high.view(np.uint8) << tick
        return EDGES.take(index)

    return iterate_until_converged(step_period, cues)


def recall_soft(w: Array, cues: Array) -> Array:
    # The residual diagonal of 1/16 resolves a tie to the pixel's colour.
    confidence = 4 - cues.astype(np.float32)
    return recall_binary(w, confidence @ w - confidence * np.float32(7 / 16) > 0)


def make_corrupted_cues(patterns: Array, kind: str, generator: np.random.Generator) -> Array:
    n = patterns.shape[1]
    clean = 4 - 4 * patterns[np.arange(CUE_COUNT) % len(patterns)]
    if kind == "flips":
        flipped = generator.random((CUE_COUNT, n)).argsort(axis=1) < int(n / 10 + 0.5)
        return np.where(flipped, 8 - clean, clean).astype(np.uint8)
    noisy: Array = np.clip(np.rint(clean + generator.normal(0, 2, clean.shape)), 0, 8)
    return noisy.astype(np.uint8)


def check_agreement(w: Array, cues: Array, expected: Array, soft: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        np.save(Path(name, "w.npy"), w)
        files = [Path(name, f"{k}.pgm") for k in range(len(cues))]
        for file, cue in zip(files, cues):
            pixels = (255 - cue.astype(int) * 255 // 8).astype(np.uint8)
            file.write_bytes(f"P5 {len(cue)} 1 255\n".encode() + pixels.tobytes())
        preset = "default" if soft else "paper"
        report = harness.run_cli("onn", "recall", Path(name, "w.npy"), *files, "--preset", preset)
    assert [result["phases"] for result in report["results"]] == expected.tolist()


def run_suite() -> None:
    generator = np.random.default_rng(1)
    stored = {n: generator.choice([-1.0, 1.0], (max(n // 10, 2), n)) for n in SIZES}
    for kind, title, recall in (
        ("flips", "10 % flips", recall_flips),
        ("grey", "grey noise", recall_grey),
        ("soft", "grey noise, soft start", recall_soft),
    ):
        for n, patterns in stored.items():
            w, cues = learn_storkey(patterns), make_corrupted_cues(patterns, kind, generator)
            workload = partial(recall, add_tie_break(w), cues)
            check_agreement(w, cues[:50], workload()[:50], kind == "soft")
            job = f"Recall {CUE_COUNT:,} cues, {n:,} neurons, {title}"
            target_ratio = 2 if n == 15 or kind != "flips" else 7
            harness.compare_with_peer(
                job,
                f"onnRecall/{kind}/{n}",
                "NumPy",
                harness.make_python_timer(workload),
                target_ratio,
            )

    for index, rule in enumerate(
        (learn_hebbian, learn_storkey, learn_pseudo_inverse, learn_perceptron)
    ):
        for n in (100, 1024):
            rule_name = rule.__name__.removeprefix("learn_").replace("_", "-")
            job = f"Learn {n // 10} patterns, {n:,} neurons, {rule_name}"
            timer = harness.make_python_timer(partial(rule, stored[n]))
            harness.compare_with_peer(job, f"onnLearn/{index}/{n}", "NumPy", timer, 2)

    for job, benchmark, limit, seconds in (
        ("a digital frame", "onnPageFrame/0/iterations:100", "60 frames a second", 1 / 60),
        ("an analogue frame", "onnPageFrame/1/iterations:100", "60 frames a second", 1 / 60),
        ("its thread while learning", "onnPageLearn/iterations:1", "A pause one notices", 0.1),
    ):
        oscilab_seconds = min(
            harness.make_native_timer(benchmark)() for _ in range(harness.ROUND_COUNT)
        )
        harness.print_row(
            f"Window, 64 x 64 with 100 patterns, {job}", limit, seconds, oscilab_seconds, 1
        )
