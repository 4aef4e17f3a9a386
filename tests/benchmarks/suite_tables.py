"""Compares the whole import of a 16-million-row trace with pandas.read_csv of the same file."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROUND_COUNT, format_duration, print_row, run_cli
from workload import ResourceUsage, format_megabytes, measure_cli

ROW_COUNT = 16_000_000

# Times only the call, not the interpreter's start or the import of pandas.
PANDAS_PROGRAM = """
import resource, sys, time, pandas
wall, cpu = time.perf_counter(), time.process_time()
pandas.read_csv(sys.argv[1])
peak_bytes = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(time.perf_counter() - wall, time.process_time() - cpu, peak_bytes)
"""


def write_trace(directory: Path) -> Path:
    """Writes the looped drive with a time column, at 20 samples per node."""
    drive = directory / "drive"
    run_cli("reservoir", "export-drive", "parity", "--set", "nodes=50", "-o", drive, "--rate", 20)
    trace = directory / "trace.csv"
    with trace.open("w") as output:
        output.write("time (s),response (V)\n")
        row_index = 0
        while row_index < ROW_COUNT:
            with (drive / "drive-001.csv").open() as samples:
                for row_index, line in zip(range(row_index + 1, ROW_COUNT + 1), samples):
                    output.write(f"{row_index * 5e-8:.8f},{abs(float(line) - 0.02):.5e}\n")
    return trace


def measure_pandas(trace: Path) -> ResourceUsage:
    output = subprocess.check_output([sys.executable, "-c", PANDAS_PROGRAM, trace], text=True)
    return ResourceUsage(*map(float, output.split()))


def run_suite() -> None:
    with tempfile.TemporaryDirectory() as name:
        trace = write_trace(Path(name))
        arguments = ("reservoir", "import-trace", Path(name) / "drive", trace)
        rounds = [(measure_pandas(trace), measure_cli(*arguments)) for _ in range(ROUND_COUNT)]
        job = f"Import a trace of {ROW_COUNT:,} rows, {format_megabytes(trace.stat().st_size)}"
    for label, field, formatter in (
        ("wall time", "seconds", format_duration),
        ("CPU time", "cpu_seconds", format_duration),
        ("peak memory", "peak_bytes", format_megabytes),
    ):
        peer, oscilab = (min(getattr(usage, field) for usage in side) for side in zip(*rounds))
        print_row(f"{job}, {label}", "pandas.read_csv", peer, oscilab, 2, formatter=formatter)
