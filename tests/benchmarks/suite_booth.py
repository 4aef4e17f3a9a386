"""Benchmarks the booth on a 1920x1080 virtual display against perceptible-latency limits."""

import json
import os
import subprocess

import harness

EXHIBITS = ("welcome", "speech", "drawing", "race")


def run_suite() -> None:
    command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
    command += [str(harness.BIN_DIRECTORY / "oscilab-bench"), "--benchmark_filter=^booth"]
    command += ["--benchmark_format=json"]
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb"}
    output = subprocess.run(command, env=environment, check=True, capture_output=True).stdout
    *frames, recognition = json.loads(output)["benchmarks"]
    for name, result in zip(EXHIBITS, frames, strict=True):
        job = f"Booth, {name}: 95 % of frames"
        harness.print_row(job, "60 frames a second", 0.016, result["p95"], 1)
    for key, job in (("p95", "95 % of answers"), ("worst", "the slowest of 100 answers")):
        harness.print_row(f"Booth: {job}", "A delay one notices", 0.05, recognition[key], 1)
