"""Times a peer and Oscilab alternately, and prints the ratio."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BIN_DIRECTORY = ROOT / "build" / "bin"
SHARED_DIRECTORY = ROOT.parent / "shared"
ROUND_COUNT = 3

Timer = Callable[[], float]


def make_python_timer(workload: Callable[[], object], min_seconds: float = 0.15) -> Timer:
    """Returns a timer of the CPU seconds per call of `workload`, after one warm-up call."""

    def measure_seconds() -> float:
        workload()
        call_count, start = 0, time.process_time()
        while (elapsed := time.process_time() - start) < min_seconds:
            workload()
            call_count += 1
        return elapsed / call_count

    return measure_seconds


def make_native_timer(name: str, avx2: bool = False) -> Timer:
    """Returns a timer of the CPU seconds per iteration of oscilab-bench's benchmark `name`."""

    def measure_seconds() -> float:
        command = [
            str(BIN_DIRECTORY / "oscilab-bench"),
            f"--benchmark_filter=^{name}$",
            "--benchmark_format=json",
            "--benchmark_min_time=0.1",
        ]
        environment = os.environ | ({"OSCILAB_BENCH_AVX2": "1"} if avx2 else {})
        output = subprocess.run(command, env=environment, check=True, capture_output=True).stdout
        return float(json.loads(output)["benchmarks"][0]["cpu_time"]) * 1e-9

    return measure_seconds


def run_cli(*arguments: object) -> Any:
    """Runs an oscilab-cli command and returns its parsed JSON result."""
    command = [str(BIN_DIRECTORY / "oscilab-cli"), *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def format_duration(seconds: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def print_header() -> None:
    print("| Job | Peer | Peer's time | Oscilab | Ratio | With AVX2 | Goal |")
    print("|---|---|---|---|---|---|---|")


def print_row(
    job: str,
    peer: str,
    peer_seconds: float,
    oscilab_seconds: float,
    target_ratio: float,
    avx2: float | None = None,
    formatter: Callable[[float], str] = format_duration,
) -> None:
    ratio = peer_seconds / oscilab_seconds
    cells = [job, peer, formatter(peer_seconds), formatter(oscilab_seconds), f"{ratio:.3g}x"]
    cells.append(f"{peer_seconds / avx2:.3g}x" if avx2 else "")
    cells.append(f"{target_ratio:g}x" + ("" if ratio >= target_ratio else ", missed"))
    print(f"| {' | '.join(cells)} |", flush=True)


def compare_with_peer(
    job: str, benchmark: str, peer: str, timer: Timer, target_ratio: float
) -> None:
    """Prints the minimum of ROUND_COUNT times for the peer, Oscilab and Oscilab on AVX2."""
    timers = (timer, make_native_timer(benchmark), make_native_timer(benchmark, avx2=True))
    rounds = [[measure_seconds() for measure_seconds in timers] for _ in range(ROUND_COUNT)]
    peer_seconds, oscilab_seconds, avx2 = (min(times) for times in zip(*rounds))
    print_row(job, peer, peer_seconds, oscilab_seconds, target_ratio, avx2)
