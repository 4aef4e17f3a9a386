"""The thesis's pipeline in the Python libraries that it used, or their Debian equivalents."""

from typing import Any

import numba
import numpy as np
import pywt
import scipy.signal
import torch
import torchaudio

Array = Any


def design_band_pass(rate: int) -> Array:
    edges = [50, min(7000, 0.475 * rate)]
    return scipy.signal.butter(4, edges, "bandpass", fs=rate, output="sos")


def denoise_signal(signal: Array) -> Array:
    """Five-level db8 with soft rigrsure thresholds; noise is estimated from the finest level."""
    approximation, *details = pywt.wavedec(signal, "db8", "symmetric", 5)
    noise = np.median(np.abs(details[-1])) / 0.6745
    coefficients = [approximation]
    for detail in details:
        squares = np.sort(np.square(detail / noise, dtype=np.float64))
        count = len(squares)
        ranks = np.arange(1, count + 1)
        risks = count - 2 * ranks + np.cumsum(squares) + (count - ranks) * squares
        coefficients.append(
            pywt.threshold(detail, noise * np.sqrt(squares[risks.argmin()]), "soft")
        )
    return pywt.waverec(coefficients, "db8", "symmetric")[: len(signal)]


def make_mfcc_transform(rate: int) -> Any:
    frames = {"n_fft": rate // 40, "hop_length": rate // 100, "n_mels": 40}
    return torchaudio.transforms.MFCC(rate, 13, log_mels=True, melkwargs=frames)


@numba.njit(fastmath=True)
def simulate_stno(drive: Array) -> Array:
    offset, slope, steps = 2.3754**2 * 1.1e-3, 2.3754**2 * 0.25 / 52.5, 20
    decay = np.exp(-5 / 410)
    weights = (1 - decay) * decay ** np.arange(steps - 1, -1, -1)
    node_decay = decay**steps
    response = np.empty_like(drive)
    previous_drive, state = 0.0, -np.sqrt(max(offset - slope * drive[0] / steps, 0))
    for i in range(len(drive)):
        start, step = offset - slope * previous_drive, slope * (previous_drive - drive[i]) / steps
        total = 0.0
        for k in range(steps):
            total += weights[k] * np.sqrt(max(start + step * (k + 1), 0))
        previous_drive, state = drive[i], state * node_decay - total
        response[i] = state
    return response


@numba.njit(fastmath=True)
def simulate_auto_oscillator(drive: Array, thermal_power: float) -> Array:
    """Exponential Euler steps of 5 ns, in the frame of the frequency at zero power."""
    damping, saturation, shift, dt, steps = 5.43e-3, 2.0, 2e-2 * np.pi, 5.0, 20
    rest, slope = 6 / 4.9, -250 / 52.5 / 4.9
    noise = np.sqrt(damping * thermal_power * dt)
    scale = -2.3754 * np.sqrt(4.9e-3 * (1 + saturation))
    response = np.empty_like(drive)
    previous_drive, amplitude = 0.0, np.sqrt((rest - 1) / (rest + saturation)) + 0j
    for i in range(len(drive)):
        for k in range(1, steps + 1):
            zeta = rest + slope * (previous_drive + (drive[i] - previous_drive) * k / steps)
            power = amplitude.real**2 + amplitude.imag**2
            growth = damping * (zeta * (1 - power) - 1 - saturation * power)
            amplitude *= np.exp(complex(growth * dt, -shift * power * dt))
            amplitude += noise * complex(np.random.standard_normal(), np.random.standard_normal())
        previous_drive, response[i] = drive[i], scale * abs(amplitude)
    return response


def detect_voice(signal: Array, rate: int) -> Array:
    return torchaudio.functional.vad(torch.from_numpy(signal), rate).numpy()


class ThesisChain:
    """Classifies samples as a word. The weights are untrained, since only run time is measured."""

    def __init__(self, rate: int) -> None:
        generator = np.random.default_rng(1)
        self.rate = rate
        self.sections = design_band_pass(rate)
        self.mfcc = make_mfcc_transform(rate)
        self.mask = generator.choice([-1, 1], (13, 400)).astype(np.float32)
        self.readout = generator.normal(size=(400, 10)).astype(np.float32)

    def __call__(self, signal: Array) -> int:
        voiced = detect_voice(
            scipy.signal.sosfilt(self.sections, signal).astype(np.float32), self.rate
        )
        frames = self.mfcc(torch.from_numpy(denoise_signal(voiced))).numpy().T
        states = simulate_stno((frames @ self.mask).ravel()).reshape(-1, 400)
        return int((states @ self.readout).mean(0).argmax())
