"""Compares the max-cut solvers with a plain annealer on Gset graphs, and colours DIMACS graphs."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean

from harness import BIN_DIRECTORY, SHARED_DIRECTORY, run_cli

GRAPH_DIRECTORY = SHARED_DIRECTORY / "data" / "graphs"
BEST_KNOWN_CUTS = {
    "G1": 11624, "G11": 564, "G14": 3064, "G22": 13359, "G27": 3341, "G32": 1410,
    "G35": 7687, "G43": 6660, "G55": 10299, "G70": 9591, "G81": 14060,
}
COLOUR_COUNTS = {"myciel7": 8, "queen8_8": 9, "DSJC125.1": 5, "DSJC125.5": 18}
SEEDS = (1, 2, 3)


def run_plain_annealer(path: Path, seconds: int, seed: int) -> float:
    command = [
        str(BIN_DIRECTORY / "oscilab-bench"),
        f"--benchmark_filter=^plainAnnealer/{seconds}/{seed}/",
        "--benchmark_format=json",
    ]
    environment = os.environ | {"OSCILAB_BENCH_GRAPH": str(path)}
    output = subprocess.run(command, env=environment, check=True, capture_output=True).stdout
    return float(json.loads(output)["benchmarks"][0]["cut"])


def run_solver(path: Path, solver: str, seed: int) -> float:
    """Returns the cut after one second on one core, recounted from the file."""
    options = ("--solver", solver, "--seconds", 1, "--threads", 1, "--seed", seed)
    sides = run_cli("onn", "maxcut", path, *options)["partition"]
    edges = (map(int, line.split()) for line in path.read_text().splitlines()[1:])
    return sum(weight for u, v, weight in edges if sides[u - 1] != sides[v - 1])


def print_shares(name: str, shares: list[float]) -> None:
    print(f"| {name} | {' | '.join(f'{100 * share:.3f}' for share in shares)} |", flush=True)


def run_suite() -> None:
    if not GRAPH_DIRECTORY.exists():
        print("Skipped: the graphs are missing.", file=sys.stderr)
        return
    print("\n| % of the best known cut | Plain, 1 s | Oscillators, 1 s | Plain, 10 s | Tuned, 1 s |")
    print("|---|---|---|---|---|")
    rows = []
    for name, best_cut in BEST_KNOWN_CUTS.items():
        path = GRAPH_DIRECTORY / f"{name}.txt"
        cuts = [
            mean(run_plain_annealer(path, 1, seed) for seed in SEEDS),
            mean(run_solver(path, "oscillator", seed) for seed in SEEDS),
            run_plain_annealer(path, 10, SEEDS[0]),
            mean(run_solver(path, "anneal", seed) for seed in SEEDS),
        ]
        rows.append([cut / best_cut for cut in cuts])
        print_shares(name, rows[-1])
    print_shares("Mean", [mean(column) for column in zip(*rows)])

    print("\n| Graph | Colours | Conflicts for each seed | Seconds |\n|---|---|---|---|")
    for name, colour_count in COLOUR_COUNTS.items():
        command = ("onn", "colour", GRAPH_DIRECTORY / f"{name}.col", "--colours", colour_count)
        results = [run_cli(*command, "--seconds", 2, "--threads", 1, "--seed", seed) for seed in SEEDS]
        conflicts = ", ".join(str(result["conflicts"]) for result in results)
        seconds = mean(result["seconds"] for result in results)
        print(f"| {name} | {colour_count} | {conflicts} | {seconds:.2g} |", flush=True)
