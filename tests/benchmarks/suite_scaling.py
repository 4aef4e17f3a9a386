"""Benchmarks scaling to ten times the clips and to two threads, and untuned input formats."""

import sys
import tempfile
from pathlib import Path

from harness import ROUND_COUNT, make_native_timer, print_row
from workload import FSDD, replicate_fsdd, measure_cli, format_megabytes, make_speech_file

SPEECH_SECONDS = 300.0137
FORMATS = {
    "8 kHz WAV": ("wav", "-ar 8000"),
    "11.025 kHz WAV, 8 bits": ("wav", "-ar 11025 -c:a pcm_u8"),
    "44.1 kHz WAV, stereo": ("wav", "-ar 44100 -ac 2"),
    "47,993 Hz WAV": ("wav", "-ar 47993"),
    "96 kHz WAV, stereo, 24 bits": ("wav", "-ar 96000 -ac 2 -c:a pcm_s24le"),
    "22.05 kHz FLAC": ("flac", "-ar 22050"),
    "44.1 kHz MP3, stereo": ("mp3", "-ar 44100 -ac 2"),
    "32 kHz Ogg Vorbis": ("ogg", "-ar 32000"),
    "48 kHz Opus": ("opus", "-ar 48000"),
    "48 kHz M4A": ("m4a", "-ar 48000"),
}
MODELS = (
    "--nodes 37 --sub-steps 7",
    "--nodes 1001",
    "--sub-steps 255",
    "--denoise on --wavelet haar",
    "--denoise on --wavelet sym20",
    "--features cochlea",
    "--preset thesis",
)


def benchmark_oscillator() -> None:
    """Each sub-step computes one square root, so that instruction's throughput is the bound."""

    def measure_min_seconds(name: str) -> list[float]:
        return [
            min(make_native_timer(name, avx2)() for _ in range(ROUND_COUNT))
            for avx2 in (False, True)
        ]

    root_seconds, avx2_root_seconds = (
        seconds / 1e6 for seconds in measure_min_seconds("millionRoots")
    )
    for steps, samples in ((20, 40400), (20, 333), (5, 40400), (7, 40400), (255, 40400)):
        oscilab_seconds, avx2 = measure_min_seconds(f"stnoOf/{steps}/{samples}")
        job, limit = f"STNO, K = {steps}, {samples:,} samples", steps * samples * root_seconds
        # With AVX2, the ratio is relative to AVX2's square root throughput.
        print_row(
            job,
            "Its square roots alone",
            limit,
            oscilab_seconds,
            0.77,
            avx2 * root_seconds / avx2_root_seconds,
        )


def benchmark_recognition(job: str, *arguments: object) -> None:
    seconds = measure_cli("speech", "recognise", *arguments).cpu_seconds
    print_row(f"Recognise 5 minutes, {job}", "1,000x real time", SPEECH_SECONDS / 1000, seconds, 1)


def benchmark_training(directory: Path) -> None:
    model = directory / "model.safetensors"
    base_dataset = replicate_fsdd(directory / "base", 1)
    large_dataset = replicate_fsdd(directory / "large", 10)
    command = ("speech", "train", base_dataset, "-o", model, "--threads")
    one_thread_seconds, two_thread_seconds = (
        min(measure_cli(*command, threads).seconds for _ in range(2)) for threads in (1, 2)
    )
    print_row(
        "Train on 3,000 clips, two threads",
        "One thread",
        one_thread_seconds,
        two_thread_seconds,
        1.7,
    )
    usage = measure_cli("speech", "train", large_dataset, "-o", model, "--threads", 2)
    print_row("Train on 30,000 clips", "11 times 3,000", 11 * two_thread_seconds, usage.seconds, 1)
    print_row(
        "Train on 30,000 clips: memory",
        "The limit",
        1e9,
        usage.peak_bytes,
        1,
        formatter=format_megabytes,
    )

    small_dataset = replicate_fsdd(directory / "small", 1, take_count=2)
    speech = make_speech_file(directory / "speech.wav", SPEECH_SECONDS)
    for options in MODELS:
        measure_cli("speech", "train", small_dataset, "-o", model, *options.split())
        benchmark_recognition(f"`{options}`", speech, "--model", model)


def run_suite() -> None:
    benchmark_oscillator()
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for index, (job, (suffix, options)) in enumerate(FORMATS.items()):
            benchmark_recognition(
                job, make_speech_file(directory / f"{index}.{suffix}", SPEECH_SECONDS, options)
            )
        if FSDD.exists():
            benchmark_training(directory)
        else:
            print(f"Training is not timed: there is no {FSDD}.", file=sys.stderr)
