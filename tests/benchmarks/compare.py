"""Runs the suites named on the command line, or all: each suite_<name>.py defines run_suite()."""

import importlib
import os
import sys
from pathlib import Path

import harness


def main() -> None:
    # Peers use one thread unless a suite overrides it, and their fastest available kernels.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
        os.environ[variable] = "1"
    if "avx512f" in Path("/proc/cpuinfo").read_text():
        os.environ["OPENBLAS_CORETYPE"] = "SkylakeX"  # Debian 12's OpenBLAS misdetects newer CPUs

    suites = sorted(
        path.stem.removeprefix("suite_") for path in Path(__file__).parent.glob("suite_*.py")
    )
    selected = sys.argv[1:] or suites
    if not set(selected) <= set(suites):
        sys.exit(f"Unknown suite in {selected}: expected any of {', '.join(suites)}.")
    harness.print_header()
    for name in selected:
        importlib.import_module(f"suite_{name}").run_suite()


if __name__ == "__main__":
    main()
