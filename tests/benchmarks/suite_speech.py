"""Compares each speech pipeline stage with its peer: numerical agreement, then run time."""

import sys
import tempfile
from pathlib import Path

import m5_peer
import numpy as np
import scipy.signal
import soundfile
import speech_peers as peers
import torch
from harness import ROOT, run_cli, compare_with_peer, make_native_timer, make_python_timer

SAMPLE_RATE = 16000


def check_agreement(signal: peers.Array, drive: peers.Array) -> None:
    with tempfile.TemporaryDirectory() as name:
        audio_file, drive_file, output = (
            Path(name) / file for file in ("in.wav", "in.npy", "out.npy")
        )
        np.save(drive_file, drive)
        for rate in (8000, SAMPLE_RATE, 44100):
            soundfile.write(audio_file, signal, rate, "FLOAT")
            expected = {
                "bandpass": scipy.signal.sosfilt(peers.design_band_pass(rate), signal),
                "denoise": peers.denoise_signal(signal),
                "mfcc": peers.make_mfcc_transform(rate)(torch.from_numpy(signal)).numpy().T,
                "stno": peers.simulate_stno(drive),
            }
            errors = {}
            for stage, reference in expected.items():
                run_cli(
                    "signal", stage, drive_file if stage == "stno" else audio_file, "-o", output
                )
                errors[stage] = np.abs(np.load(output) - reference).max() / np.abs(reference).max()
            summary = ", ".join(f"{stage} {error:.1e}" for stage, error in errors.items())
            print(f"Largest difference at {rate} Hz, of full scale: {summary}", file=sys.stderr)
            if not max(errors.values()) < 1e-3:
                sys.exit(
                    f"A stage differs from its peer by {max(errors.values()):.1e}: expected < 1e-3."
                )


def check_auto_oscillator(drive: peers.Array) -> None:
    """The two draw different noise, so their means and standard deviations are compared."""
    with tempfile.TemporaryDirectory() as name:
        drive_file, output = Path(name) / "in.npy", Path(name) / "out.npy"
        np.save(drive_file, drive)
        run_cli("signal", "stno", drive_file, "-o", output, "--device", "auto-oscillator")
        actual, expected = np.load(output), peers.simulate_auto_oscillator(drive, 1e-4)
    error = max(abs(moment(actual) / moment(expected) - 1) for moment in (np.mean, np.std))
    print(f"Auto-oscillator: mean and deviation differ by at most {error:.1%}", file=sys.stderr)
    if not error < 0.05:
        sys.exit(f"The auto-oscillator differs from its peer by {error:.1%}: expected < 5%.")


def run_suite() -> None:
    torch.set_num_threads(1)
    word = soundfile.read(ROOT / "resources/examples/zero-in-noise.flac", dtype="float32")[0]
    signal = np.resize(word, SAMPLE_RATE)
    drive = np.random.default_rng(1).normal(size=101 * 400).astype(np.float32)
    check_agreement(signal, drive)
    check_auto_oscillator(drive)

    sections, mfcc = peers.design_band_pass(SAMPLE_RATE), peers.make_mfcc_transform(SAMPLE_RATE)
    chain, m5 = peers.ThesisChain(SAMPLE_RATE), m5_peer.build_network().eval()
    tensor = torch.from_numpy(signal)
    with torch.inference_mode():
        for job, benchmark, peer, timer, target_ratio in (
            (
                "Band-pass",
                "bandpass",
                "SciPy",
                make_python_timer(lambda: scipy.signal.sosfilt(sections, signal)),
                2,
            ),
            (
                "Voice detection",
                "voice",
                "torchaudio",
                make_python_timer(lambda: peers.detect_voice(signal, SAMPLE_RATE)),
                2,
            ),
            (
                "Denoising",
                "denoise",
                "PyWavelets, NumPy",
                make_python_timer(lambda: peers.denoise_signal(signal)),
                8,
            ),
            ("MFCC", "mfcc", "torchaudio", make_python_timer(lambda: mfcc(tensor)), 2.5),
            ("Cochlea", "cochlea", "a plain C++ loop", make_native_timer("plain_cochlea"), 20),
            (
                "STNO, 40,400 samples",
                "stno",
                "Numba",
                make_python_timer(lambda: peers.simulate_stno(drive)),
                10,
            ),
            (
                "Auto-oscillator, 40,400 samples",
                "auto_oscillator",
                "Numba",
                make_python_timer(lambda: peers.simulate_auto_oscillator(drive, 1e-4)),
                8,
            ),
            (
                "Samples to word",
                "recognise",
                "the thesis's chain",
                make_python_timer(lambda: chain(signal)),
                20,
            ),
            (
                "Samples to word",
                "recognise",
                "M5 alone, PyTorch",
                make_python_timer(lambda: m5(tensor[None, None])),
                0.5,
            ),
        ):
            compare_with_peer(job, benchmark, peer, timer, target_ratio)
