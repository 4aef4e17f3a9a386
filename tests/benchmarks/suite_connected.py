"""Compares the starter model with PocketSphinx on AN4 digit strings that it was not trained on."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import soundfile
from harness import BIN_DIRECTORY, ROOT, ROUND_COUNT, SHARED_DIRECTORY, print_row

sys.path.insert(0, str(ROOT / "resources" / "models"))
from make_starter import DIGITS, select_test_set

ACOUSTIC_MODEL = Path("/usr/share/pocketsphinx/model/en-us")
REPEAT_COUNT = 10  # so that neither side's start-up matters


def count_word_errors(expected: list[str], actual: list[str]) -> int:
    distances = list(range(len(actual) + 1))
    for word in expected:
        previous, distances = distances, [distances[0] + 1]
        for index, other in enumerate(actual):
            substitution = previous[index] + (word != other)
            distances.append(min(substitution, previous[index + 1] + 1, distances[index] + 1))
    return distances[-1]


def run_timed(*command: object) -> tuple[float, bytes]:
    """Returns the CPU seconds and the output of `command`."""
    start = sum(os.times()[2:4])
    output = subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout
    return sum(os.times()[2:4]) - start, output


def run_pocketsphinx(directory: Path, files: list[Path]) -> tuple[float, list[list[str]]]:
    grammar = f"#JSGF V1.0;\ngrammar digits;\npublic <string> = ({' | '.join(DIGITS)})+;\n"
    (directory / "digits.gram").write_text(grammar)
    lines = (ACOUSTIC_MODEL / "cmudict-en-us.dict").read_text().splitlines(keepends=True)
    digit_lines = [line for line in lines if line.split()[0].split("(")[0] in DIGITS]
    (directory / "digits.dict").write_text("".join(digit_lines))
    (directory / "files.txt").write_text("".join(f"{file.stem}\n" for file in files))
    seconds, _ = run_timed(
        "pocketsphinx_batch", "-adcin", "yes", "-adchdr", 44, "-cepdir", directory, "-cepext", ".wav",
        "-ctl", directory / "files.txt", "-hmm", ACOUSTIC_MODEL / "en-us",
        "-jsgf", directory / "digits.gram", "-dict", directory / "digits.dict",
        "-hyp", directory / "words.txt",
    )
    return seconds, [line.split("(")[0].split() for line in (directory / "words.txt").open()]


def run_oscilab(files: list[Path]) -> tuple[float, list[list[str]]]:
    command = (BIN_DIRECTORY / "oscilab-cli", "speech", "recognise", "--threads", 1, "--json")
    seconds, output = run_timed(*command, *files)
    return seconds, [[w["label"] for w in result["words"]] for result in json.loads(output)["results"]]


def run_suite() -> None:
    if not (SHARED_DIRECTORY / "data" / "an4-digits").exists():
        print("Skipped: the AN4 digit strings are missing.", file=sys.stderr)
        return
    clips = select_test_set(SHARED_DIRECTORY / "data").strings
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name) / f"{index}.wav" for index in range(len(clips))]
        for clip, file in zip(clips, files):
            soundfile.write(file, *soundfile.read(clip.file, dtype="int16"))
        audio_seconds = REPEAT_COUNT * sum(soundfile.info(file).duration for file in files)
        peer_seconds, peer_words = run_pocketsphinx(Path(name), files * REPEAT_COUNT)
        seconds, words = min(run_oscilab(files * REPEAT_COUNT) for _ in range(ROUND_COUNT))

    expected = [clip.label.split() for clip in clips]
    word_count = sum(map(len, expected))
    peer_errors, errors = (sum(map(count_word_errors, expected, side)) for side in (peer_words, words))
    job, peer = f"AN4, {len(clips)} digit strings", "PocketSphinx, a digit grammar"
    print(f"| {job}: errors in {word_count} words | {peer} | {peer_errors} | {errors} | | | 2 % |")
    print_row(f"{job}: CPU time per second of audio", peer, peer_seconds / audio_seconds, seconds / audio_seconds, 2)
