"""Evaluates the starter model on the speakers and noise recordings that its training held out.

Usage: measure_starter.py DATA [MODEL]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.signal
import soundfile
from make_starter import CLI, DIGITS, HERE, Clip, TestSet, select_test_set, write_manifest

Array = Any
SAMPLE_RATE = 16000
generator = np.random.default_rng(1)


def run_cli(model: Path, *arguments: object) -> Any:
    command = [str(word) for word in (CLI, "speech", *arguments, "--model", model, "--json")]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def recognise_files(model: Path, files: list[Path], *options: str) -> list[list[str]]:
    results = run_cli(model, "recognise", *files, *options)["results"]
    return [[word["label"] for word in result["words"]] for result in results]


def read_samples(file: Path) -> Array:
    samples, rate = soundfile.read(file, always_2d=True)
    return scipy.signal.resample_poly(samples.mean(1), SAMPLE_RATE, rate)


def mix_background(word: Array, background: Array, snr_db: float) -> Array:
    """The ratio is taken over the clip, which gets a second of background alone on each side."""
    length = len(word) + 2 * SAMPLE_RATE
    start = generator.integers(len(background) - length)
    segment = background[start : start + length]
    gain = np.sqrt(10 ** (-snr_db / 10) * np.mean(word**2) / np.mean(segment**2))
    return np.pad(word, SAMPLE_RATE) + gain * segment


def add_reverberation(word: Array) -> Array:
    """Applies a reverberation time of 1 s and a direct-to-reverberant ratio of 0 dB."""
    times = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    response = generator.normal(size=SAMPLE_RATE) * 10 ** (-3 * times) * (times > 0.01)
    response /= np.linalg.norm(response)
    response[0] = 1
    return scipy.signal.fftconvolve(word, response)


def make_babble(clips: list[Clip], talker_count: int = 12, word_count: int = 70) -> Array:
    """The sum of `talker_count` streams of words, each with the same RMS."""

    def make_stream() -> Array:
        words = [read_samples(clips[i].file) for i in generator.choice(len(clips), word_count)]
        stream = np.concatenate([word / np.std(word) for word in words])
        return np.roll(stream, generator.integers(SAMPLE_RATE))[: (word_count - 10) * SAMPLE_RATE]

    return sum(make_stream() for _ in range(talker_count))


def print_word_scores(name: str, clips: list[Clip], recognised: list[list[str]]) -> None:
    is_exact = np.array([words == [clip.label] for words, clip in zip(recognised, clips)])
    has_wrong_word = [any(w != clip.label for w in words) for words, clip in zip(recognised, clips)]
    labels = np.array([clip.label for clip in clips])
    digit_mean = np.mean([is_exact[labels == digit].mean() for digit in DIGITS if digit in labels])
    print(
        f"{name}: exactly the word in {is_exact.mean():.1%} of {len(clips)} "
        f"(mean over digits {digit_mean:.1%}), a wrong word in {np.mean(has_wrong_word):.1%}"
    )


def evaluate_model(data_directory: Path, test_set: TestSet, model: Path, directory: Path) -> None:
    def score_digits(name: str, transform: Callable[[Array], Array], *options: str) -> None:
        files = [directory / f"{index}.wav" for index in range(len(test_set.digits))]
        for clip, file in zip(test_set.digits, files):
            soundfile.write(file, transform(read_samples(clip.file)), SAMPLE_RATE, "FLOAT")
        print_word_scores(name, test_set.digits, recognise_files(model, files, *options))

    scores = run_cli(model, "evaluate", write_manifest(directory / "strings.csv", test_set.strings))
    word_count = sum(len(clip.label.split()) for clip in test_set.strings)
    print(f"AN4 strings: word error rate {scores['word_error_rate']:.1%} of {word_count} words")
    files = [clip.file for clip in test_set.audiomnist]
    print_word_scores("AudioMNIST", test_set.audiomnist, recognise_files(model, files))
    scores = run_cli(model, "evaluate", write_manifest(directory / "digits.csv", test_set.digits))
    print(
        f"Speech Commands, evaluate: {scores['accuracy']:.1%}, with no reservoir "
        f"{scores['baseline']:.1%}, {scores['clipped_fraction']:.1%} of the drive clipped"
    )

    babble = make_babble(test_set.others)
    noise = np.concatenate([read_samples(file) for file in test_set.noise_files])
    restaurant_file = data_directory / "crowd" / "restaurant.ogg"
    restaurant = read_samples(restaurant_file)
    score_digits("As recorded", lambda word: word)
    score_digits("Noisy readout", lambda word: word, "--readout-snr", "30", "--adc-bits", "8")
    score_digits("Babble at 10 dB", lambda word: mix_background(word, babble, 10))
    score_digits("Babble at 5 dB", lambda word: mix_background(word, babble, 5))
    score_digits("A restaurant at 10 dB", lambda word: mix_background(word, restaurant, 10))
    score_digits("Room noise at 10 dB", lambda word: mix_background(word, noise, 10))
    score_digits("Reverberation", add_reverberation)

    soundfile.write(directory / "babble.wav", babble, SAMPLE_RATE, "FLOAT")
    files = [*test_set.noise_files, restaurant_file, directory / "babble.wav"]
    seconds = (len(noise) + len(restaurant) + len(babble)) / SAMPLE_RATE
    print(f"Backgrounds alone: {sum(map(len, recognise_files(model, files)))} words in {seconds:.0f} s")
    recognised = recognise_files(model, [clip.file for clip in test_set.others])
    print(f"Other words: {sum(map(bool, recognised))} of {len(recognised)} taken for digits")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    data_path = Path(sys.argv[1])
    model_path = Path(sys.argv[2]) if len(sys.argv) == 3 else HERE / "starter.safetensors"
    with tempfile.TemporaryDirectory() as temporary_directory:
        evaluate_model(data_path, select_test_set(data_path), model_path, Path(temporary_directory))
