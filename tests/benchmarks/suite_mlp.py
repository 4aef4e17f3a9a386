"""Compares the MLP with FANN and a reference Eigen loop: numerical agreement, then run time.

Every time includes generating the example and its target; the peers use Oscilab's generator."""

import subprocess
import sys
import tempfile

import numpy as np
from harness import BIN_DIRECTORY, Timer, compare_with_peer, make_native_timer

PEERS_EXECUTABLE = BIN_DIRECTORY / "oscilab-mlp-peers"


def make_peer_timer(name: str, width: int, hidden: int, delay: int) -> Timer:
    command = [str(part) for part in (PEERS_EXECUTABLE, name, width, hidden, delay)]
    generation_timer = make_native_timer(f"generateMlpExamples/{width // 2}")
    return lambda: float(
        subprocess.run(command, check=True, capture_output=True).stdout
    ) + generation_timer()


def check_agreement() -> None:
    with tempfile.TemporaryDirectory() as directory:
        record = [str(BIN_DIRECTORY / "oscilab-bench"), "--benchmark_filter=^recordMlpTraining"]
        subprocess.run(record, cwd=directory, check=True, capture_output=True)
        start, actual, inputs, targets = (
            np.load(f"{directory}/{name}.npy") for name in ("start", "end", "inputs", "targets")
        )
    stdin_bytes = start.tobytes() + np.hstack([inputs, targets]).tobytes()
    replayed = subprocess.run(
        [PEERS_EXECUTABLE, "replay"], input=stdin_bytes, check=True, capture_output=True
    )
    expected = np.frombuffer(replayed.stdout, np.float32).reshape(actual.shape)
    error = np.abs(actual - expected).max() / np.abs(expected).max()
    print(
        f"After {len(inputs)} examples, weights differ by {error:.1e} of the largest",
        file=sys.stderr,
    )
    if not error < 1e-4:
        sys.exit(f"MLP weights differ from the reference loop's by {error:.1e}: expected < 1e-4.")


def run_suite() -> None:
    check_agreement()
    for preset, width, hidden, delay, peer_name, target_ratio in (
        ("paper", 32, 32, 41, "FANN", 25),
        ("paper", 32, 32, 41, "Eigen", 2),
        ("general", 32, 32, 41, "FANN", 25),
        ("general", 32, 32, 41, "Eigen", 2),
        ("paper", 32, 32, 0, "Eigen", 1),
        ("paper", 20, 50, 41, "Eigen", 2),
        ("paper", 64, 128, 41, "Eigen", 2),
    ):
        compare_with_peer(
            f"An example, {width}-{hidden}-{width}, {preset}, D = {delay}",
            f"trainMlp/{preset}/{width // 2}/{hidden}/{delay}",
            "FANN, incremental" if peer_name == "FANN" else "a plain Eigen loop",
            make_peer_timer(peer_name.lower(), width, hidden, delay),
            target_ratio,
        )
