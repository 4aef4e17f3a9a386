"""Compares a bias current and amplitude sweep on FSDD, and NARMA-10, with NumPy and Numba."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import BIN_DIRECTORY, SHARED_DIRECTORY, run_cli, print_row

FSDD = SHARED_DIRECTORY / "data" / "fsdd"
CORE_COUNT = os.cpu_count() or 1


def run_peer(job: str, drive: Path, thread_count: int) -> dict[str, float]:
    """Runs the peer in a separate process, since importing NumPy fixes the thread count."""
    thread_variables = {
        f"{library}_NUM_THREADS": str(thread_count) for library in ("OMP", "OPENBLAS", "NUMBA")
    }
    command = [sys.executable, str(Path(__file__).with_name("sweep_peer.py")), job, str(drive)]
    output = subprocess.run(
        command, env=os.environ | thread_variables, check=True, capture_output=True
    ).stdout
    return dict(json.loads(output))


def export_drive(source: object, directory: Path, rate: float) -> Path:
    """Exports the inputs, mask and folds with `export-drive`, as the peer's input data."""
    run_cli("reservoir", "export-drive", source, "-o", directory, "--rate", rate, "--format", "npy")
    return directory


def benchmark_narma(directory: Path) -> None:
    peer_result = run_peer("narma", export_drive("narma10", directory / "narma", 0.05), 1)
    command = [str(BIN_DIRECTORY / "oscilab-cli"), "sweep", "reservoir", "--set", "task=narma10"]
    command += [
        "--axis", "feedback=0.6:0.8:21", "--threads", "1", "-o", str(directory / "narma.csv")
    ]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    seconds = (time.perf_counter() - start) / 21
    score = run_cli("reservoir", "task", "narma10")["score"]
    print_row(
        f"NARMA-10, 400 nodes, a point (NRMSE {score:.3f})",
        f"NumPy and Numba ({peer_result['score']:.3f})",
        peer_result["seconds"],
        seconds,
        2,
    )


def benchmark_words(directory: Path) -> None:
    peer_result = run_peer("words", export_drive(FSDD, directory / "words", 10), CORE_COUNT)
    experiment = ["reservoir", "--set", "task=words", "--file", f"data={FSDD}"]
    axes = ["--axis", "bias-current=5:8:20", "--axis", "amplitude=50:500:20"]
    start = time.perf_counter()
    point_count = run_cli("sweep", *experiment, *axes, "-o", directory / "words.csv")["finished"]
    seconds = (time.perf_counter() - start) / point_count
    score = run_cli("run", *experiment)["score"]
    print_row(
        f"20 x 20 sweep on FSDD, 400 nodes, {CORE_COUNT} cores, a point ({score:.1%})",
        f"NumPy and Numba ({peer_result['score']:.1%})",
        peer_result["seconds"],
        seconds,
        5,
    )


def run_suite() -> None:
    with tempfile.TemporaryDirectory() as name:
        benchmark_narma(Path(name))
        if FSDD.exists():
            benchmark_words(Path(name))
        else:
            print(f"The sweep on speech is not timed: there is no {FSDD}.", file=sys.stderr)
