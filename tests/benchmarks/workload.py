"""Input generators for the end-to-end suites, and resource usage measurement of oscilab-cli."""

import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import BIN_DIRECTORY, ROOT, SHARED_DIRECTORY

FSDD = SHARED_DIRECTORY / "data" / "fsdd"
EXAMPLES = ROOT / "resources" / "examples"


@dataclass
class ResourceUsage:
    seconds: float
    cpu_seconds: float
    peak_bytes: float


def measure_cli(*arguments: object) -> ResourceUsage:
    """Measures one oscilab-cli command. `time` spawns it, to exclude this process's memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        command = ["time", "-f", "%M", "-o", report.name, str(BIN_DIRECTORY / "oscilab-cli")]
        command += map(str, arguments)
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command)
        return ResourceUsage(seconds, usage.ru_utime + usage.ru_stime, 1024 * float(report.read()))


def format_megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def run_ffmpeg(source: Path, options: str, target: Path) -> Path:
    """Writes `source` to `target`, looped for the duration that `options` specifies."""
    command = ["ffmpeg", "-v", "error", "-nostdin", "-stream_loop", "-1", "-i", str(source)]
    subprocess.run([*command, *options.split(), str(target)], check=True)
    return target


def make_speech_file(target: Path, seconds: float, options: str = "-ar 16000") -> Path:
    """Writes spoken digits, over one per second, in the format set by `target` and `options`."""
    segment = target.with_stem(target.stem + "-segment")
    run_ffmpeg(EXAMPLES / "three-one-four.flac", f"-t {min(seconds, 20)} {options}", segment)
    # A FLAC header stores the length, which a stream copy would not update.
    return run_ffmpeg(
        segment, f"-t {seconds}" + ("" if target.suffix == ".flac" else " -c copy"), target
    )


def replicate_fsdd(directory: Path, copy_count: int, take_count: int = 50) -> Path:
    """Creates a data set of 60 clips per take and copy. Each copy has distinct speaker names."""
    directory.mkdir()
    originals = directory.parent / "originals"
    if not originals.exists():
        shutil.copytree(FSDD, originals)
    for path in originals.glob("*.wav"):
        digit, speaker, take = path.stem.split("_")
        for copy in range(copy_count if int(take) < take_count else 0):
            os.link(path, directory / f"{digit}_{speaker}{'abcdefghij'[copy]}_{take}.wav")
    return directory
