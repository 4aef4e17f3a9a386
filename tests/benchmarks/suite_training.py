"""Compares end-to-end training time with M5 in PyTorch, on the same clips and on all cores."""

import csv
import os
import sys
import tempfile
import time
from pathlib import Path

import m5_peer
from harness import SHARED_DIRECTORY, run_cli, print_row
from m5_peer import LabelledClips

FSDD = SHARED_DIRECTORY / "data" / "fsdd"
COMMANDS = SHARED_DIRECTORY / "data" / "speech-commands" / "commands"


def parse_speaker(path: Path) -> str:
    return path.stem.split("_")[0 if "nohash" in path.stem else 1]


def write_manifest(path: Path, clips: LabelledClips) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows((clip, label, parse_speaker(clip)) for clip, label in clips)
    return path


def get_official_fsdd_split() -> tuple[LabelledClips, LabelledClips]:
    parts: tuple[LabelledClips, LabelledClips] = ([], [])
    for path in sorted(FSDD.glob("*.wav")):
        digit, _, take = path.stem.split("_")
        parts[int(take) < 5].append((path, digit))
    return parts


def get_command_folds() -> list[tuple[LabelledClips, LabelledClips]]:
    """Returns the folds of `speech crossval`, rebuilt from the speakers that it lists for each."""
    clips = [(path, path.parent.name) for path in sorted(COMMANDS.glob("*/*.flac"))]
    return [
        (
            [clip for clip in clips if parse_speaker(clip[0]) not in fold["speakers"]],
            [clip for clip in clips if parse_speaker(clip[0]) in fold["speakers"]],
        )
        for fold in run_cli("speech", "crossval", COMMANDS, "--classifier", "linear")["folds"]
    ]


def train_and_test_oscilab(
    training: LabelledClips, test: LabelledClips, options: str
) -> tuple[float, float]:
    """Returns the accuracy, and the wall-clock seconds of the training command."""
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        manifest, model = write_manifest(directory / "training.csv", training), directory / "model"
        start = time.perf_counter()
        run_cli("speech", "train", manifest, "-o", model, *options.split())
        seconds = time.perf_counter() - start
        scores = run_cli(
            "speech", "evaluate", write_manifest(directory / "test.csv", test), "--model", model
        )
    return scores["accuracy"], seconds


def compare_training(
    data: str,
    split: tuple[LabelledClips, LabelledClips],
    epoch_count: int,
    target_ratios: dict[str, float],
) -> None:
    accuracy, peer_seconds = m5_peer.train_and_test(*split, epoch_count, os.cpu_count() or 1)
    peer = f"M5 in PyTorch, {epoch_count} epochs ({accuracy:.1%})"
    for options, target_ratio in target_ratios.items():
        accuracy, seconds = train_and_test_oscilab(*split, options)
        print_row(
            f"Train `{options}` on {data} ({accuracy:.1%})",
            peer,
            peer_seconds,
            seconds,
            target_ratio,
        )


def run_suite() -> None:
    if not FSDD.exists():
        print(f"Training is not timed: there is no {FSDD}.", file=sys.stderr)
        return
    compare_training("FSDD", get_official_fsdd_split(), 24, {"--preset quick": 10})
    compare_training(
        "commands", get_command_folds()[0], 30, {"--preset best": 2, "--classifier m5": 1}
    )


if __name__ == "__main__":
    results = [
        (m5_peer.train_and_test(*fold, 30, 1)[0], len(fold[1])) for fold in get_command_folds()
    ]
    mean = sum(accuracy * clips for accuracy, clips in results) / sum(clips for _, clips in results)
    print(f"M5 in PyTorch: {mean:.1%}, by fold", *(f"{accuracy:.1%}" for accuracy, _ in results))
