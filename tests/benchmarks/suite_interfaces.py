"""Benchmarks the CLI and the GUI end to end, in wall-clock time, against fixed limits."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from harness import BIN_DIRECTORY, ROUND_COUNT, print_row
from workload import FSDD, replicate_fsdd, measure_cli, format_megabytes, make_speech_file

LIMIT_LABEL = "The limit"
WIDTH, HEIGHT = 1366, 768
Environment = dict[str, str]


@contextmanager
def start_process(
    command: list[str], environment: Environment | None = None
) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def benchmark_cli(directory: Path, hour_file: Path) -> None:
    for suffix in ("wav", "flac", "mp3"):
        clip = make_speech_file(directory / f"one.{suffix}", 1)
        seconds = min(measure_cli("speech", "recognise", clip).seconds for _ in range(10))
        print_row(f"`speech recognise`, one {suffix.upper()} clip", LIMIT_LABEL, 0.06, seconds, 1)
    usage = measure_cli("speech", "recognise", hour_file)
    job = "`speech recognise`, an hour"
    print_row(job, "1,000x real time", 3.6, usage.seconds, 1)
    print_row(f"{job}: memory", LIMIT_LABEL, 200e6, usage.peak_bytes, 1, formatter=format_megabytes)


def benchmark_live_page(environment: Environment) -> None:
    command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
    command += [str(BIN_DIRECTORY / "oscilab-bench"), "--benchmark_filter=^liveSpeech"]
    command.append("--benchmark_format=json")
    output = subprocess.run(command, env=environment, check=True, capture_output=True).stdout
    result = json.loads(output)["benchmarks"][0]
    for key, job, limit in (
        ("frame_seconds", "the mean frame interval", 1 / 30),
        ("sound_seconds", "from a sound to the screen, median", 0.1),
        ("word_seconds", f"from a word's end to the screen, median of {result['word_count']:.0f}", 0.3),
    ):
        print_row(f"Live Speech page: {job}", LIMIT_LABEL, limit, result[key], 1)
    job, peer = "Live Speech page: memory after 100 s", "After 72 s"
    print_row(job, peer, result["steady_bytes"], result["final_bytes"], 0.98, formatter=format_megabytes)


def benchmark_listening(directory: Path, environment: Environment) -> None:
    """Plays speech into a private PulseAudio server, which loops it back as the capture device."""
    socket, seconds = directory / "socket", 4
    (directory / "alsa.conf").write_text(f'pcm.!default {{ type pulse; server "unix:{socket}" }}\n')
    environment = environment | {"PULSE_SERVER": f"unix:{socket}"}
    server = "pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no".split()
    server += ["-L", "module-null-sink rate=48000 norewinds=1"]
    server += ["-L", f"module-native-protocol-unix auth-anonymous=1 socket={socket}"]
    speech_file = make_speech_file(directory / "words.wav", seconds)
    with start_process(server, environment) as pulse_server:
        while not socket.exists() and pulse_server.poll() is None:
            time.sleep(0.01)
        with start_process(
            [str(BIN_DIRECTORY / "oscilab-cli"), "speech", "listen"], environment
        ) as listener:

            def read_cpu_seconds() -> float:
                threads = Path(f"/proc/{listener.pid}/task").glob("*/schedstat")
                return 1e-9 * sum(int(thread.read_text().split()[0]) for thread in threads)

            time.sleep(1)
            start_cpu_seconds, start = read_cpu_seconds(), time.perf_counter()
            subprocess.run(["paplay", str(speech_file)], env=environment, check=True)
            cpu_fraction = (read_cpu_seconds() - start_cpu_seconds) / (time.perf_counter() - start)
            listener.terminate()
            if not listener.communicate()[0]:
                sys.exit("`speech listen` recognised no word.")
        benchmark_live_page(environment)
    print_row(
        "Listening at 48 kHz: share of a core",
        LIMIT_LABEL,
        0.02,
        cpu_fraction,
        1,
        formatter="{:.2%}".format,
    )


def measure_launch_seconds(screen: Path, environment: Environment) -> float:
    """Returns the time until the framebuffer matches its final image in 99.9 % of pixels."""
    pixels = np.memmap(screen, np.uint32, "r")[-WIDTH * HEIGHT :: 37]
    while pixels.any():
        time.sleep(0.01)
    start = time.perf_counter()
    frames = [(0.0, np.array(pixels))]
    with start_process([str(BIN_DIRECTORY / "oscilab")], environment) as gui:
        while len(frames) == 1 or time.perf_counter() - start < frames[-1][0] + 0.7:
            if gui.poll() is not None:
                sys.exit(f"oscilab exited during launch with status {gui.returncode}.")
            if not np.array_equal(frame := np.array(pixels), frames[-1][1]):
                frames.append((time.perf_counter() - start, frame))
            time.sleep(0.003)
    return next(seconds for seconds, frame in frames if np.mean(frame != frames[-1][1]) < 1e-3)


def benchmark_window(directory: Path, environment: Environment) -> None:
    screen = directory / "Xvfb_screen0"
    seconds = min(measure_launch_seconds(screen, environment) for _ in range(ROUND_COUNT))
    print_row("Window: launch to the worked example", LIMIT_LABEL, 0.5, seconds, 1)

    def run_benchmark(name: str) -> dict[str, float]:
        """Runs benchmark `name` in a separate process, so that every page has cold caches."""
        command = [str(BIN_DIRECTORY / "oscilab-bench"), f"--benchmark_filter=^window{name}/"]
        command.append("--benchmark_format=json")
        output = subprocess.run(command, env=environment, check=True, capture_output=True).stdout
        result: dict[str, float] = json.loads(output)["benchmarks"][0]
        if "error_occurred" in result:
            sys.exit(f"{name}: {result['error_message']}")
        return result

    max_stalls: dict[str, float] = {}
    for name, job, peer, limit in (
        ("Slider/noise", "the noise slider on one second, 95 % of moves", LIMIT_LABEL, 0.033),
        ("Slider/bias", "the bias slider on one second, 95 % of moves", LIMIT_LABEL, 0.033),
        ("Slider/hour", "the bias slider on an hour", "1,000x real time", 3.6),
        ("PanAndZoom", "pan and zoom in an hour, 95 % of steps", "60 frames a second", 1 / 60),
    ):
        result = run_benchmark(name)
        print_row(f"Window: {job}", peer, limit, result["p95"], 1)
        page = "Speech, with an hour" if "hour" in job else "Speech"
        max_stalls[page] = max(max_stalls.get(page, 0.0), result["block"])
    for page in "training reservoir oscillators learning experiments boards lessons".split():
        max_stalls[page.title()] = run_benchmark(f"Page/{page}")["block"]
    if FSDD.exists():
        max_stalls["Training on 3,000 clips"] = run_benchmark("Training/usual")["block"]
        max_stalls["Training, starting on 30,000 clips"] = run_benchmark("Training/large")["block"]
    for page, stall_seconds in max_stalls.items():
        print_row(f"Window's longest block: {page}", LIMIT_LABEL, 0.05, stall_seconds, 1)


def run_suite() -> None:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        hour_file = make_speech_file(directory / "hour.wav", 3600)
        benchmark_cli(directory, hour_file)

        home_variables = (
            "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"
        )
        environment = os.environ | dict.fromkeys(home_variables, name)
        environment |= {
            "ALSA_CONFIG_PATH": str(directory / "alsa.conf"),
            "JACK_DEFAULT_SERVER": "oscilab-bench",
            "QT_QPA_PLATFORM": "xcb",
            "OSCILAB_BENCH_CLIP": str(directory / "one.wav"),
            "OSCILAB_BENCH_HOUR": str(hour_file),
        }
        benchmark_listening(directory, environment)
        if FSDD.exists():
            environment["OSCILAB_BENCH_CLIPS"] = str(FSDD)
            environment["OSCILAB_BENCH_MANY_CLIPS"] = str(replicate_fsdd(directory / "many", 10))
        server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor"]
        with start_process(
            [*server, "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", name]
        ) as display:
            assert display.stdout
            benchmark_window(
                directory, environment | {"DISPLAY": f":{int(display.stdout.readline())}"}
            )
