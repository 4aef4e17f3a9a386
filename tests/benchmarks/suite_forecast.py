"""Compares forecasting with an echo state network, and runs Lorenz in closed loop."""

import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import TypeAlias

import numpy as np
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg
from harness import SHARED_DIRECTORY, compare_with_peer, make_python_timer, run_cli
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

LASER_PATH = SHARED_DIRECTORY / "data" / "reservoir" / "santa-fe-laser.csv"
UNIT_COUNT = 400
LYAPUNOV_STEPS = 1 / 0.906 / 0.02

Array: TypeAlias = NDArray[np.float64]


def fit_and_test_network(series: Array) -> float:
    """A leaky echo state network with 10 % connectivity; returns the one-step NRMSE."""
    random = np.random.default_rng(1)
    weights = scipy.sparse.random(
        UNIT_COUNT, UNIT_COUNT, 0.1, "csr", random_state=random, data_rvs=random.standard_normal
    )
    radius = abs(scipy.sparse.linalg.eigs(weights, 1, tol=1e-2, return_eigenvectors=False)[0])
    weights *= 0.9 / radius
    input_weights, biases = random.uniform(-0.5, 0.5, (2, UNIT_COUNT))
    states = np.ones((len(series) - 1, UNIT_COUNT + 1))
    state = np.zeros(UNIT_COUNT)
    for step, value in enumerate(series[:-1]):
        state = 0.2 * state + 0.8 * np.tanh(weights @ state + input_weights * value + biases)
        states[step, 1:] = state
    split = len(series) * 4 // 5
    training = states[200:split]
    gram = training.T @ training + 1e-4 * np.eye(UNIT_COUNT + 1)
    readout = scipy.linalg.solve(gram, training.T @ series[201 : split + 1], assume_a="pos")
    return float(np.std(states[split:] @ readout - series[split + 1 :]) / np.std(series[split + 1 :]))


def measure_lorenz_stretches(directory: Path) -> list[float]:
    """Returns the Lyapunov times for which the rows after each of ten tables stay valid."""

    def compute_rate(_: float, v: Array) -> list[float]:
        return [10 * (v[1] - v[0]), v[0] * (28 - v[2]) - v[1], v[0] * v[1] - 8 / 3 * v[2]]

    times = 20 + 0.02 * np.arange(8000 + 10 * 1000)
    rows = solve_ivp(compute_rate, (0, times[-1]), [1, 1, 1], "DOP853", times, rtol=1e-10, atol=1e-10).y.T
    valid_times = []
    for end in range(8000, len(rows), 1000):
        np.savetxt(directory / "lorenz.csv", rows[end - 8000 : end], delimiter=",")
        output = directory / "generated.npy"
        run_cli("reservoir", "forecast", directory / "lorenz.csv", "--closed-loop", 1000, "-o", output)
        errors = np.sqrt((((np.load(output) - rows[end : end + 1000]) / rows.std(0)) ** 2).mean(1))
        valid_times.append(float(np.argmax(np.append(errors, 1) > 0.4)) / LYAPUNOV_STEPS)
    return valid_times


def run_suite() -> None:
    with tempfile.TemporaryDirectory() as name:
        valid_time = median(measure_lorenz_stretches(Path(name)))
    print(f"| Lorenz in closed loop: Lyapunov times, median of 10 | | | {valid_time:.3g} | | | 9 |")
    if not LASER_PATH.exists():
        print("Skipped: the laser series is missing.", file=sys.stderr)
        return
    series = np.loadtxt(LASER_PATH, skiprows=1)
    series = (series - series.mean()) / series.std()
    score = median(run_cli("reservoir", "forecast", LASER_PATH, "--seed", seed)["score"] for seed in range(1, 6))
    peer = "A 400-unit echo state network in NumPy and SciPy"
    print(f"| Santa Fe laser: NRMSE, median of 5 | {peer} | {fit_and_test_network(series):.3g} | {score:.3g} | | | 0.04 |")
    timer = make_python_timer(lambda: fit_and_test_network(series))
    compare_with_peer("Forecast, one fit and test of 10,093 rows", "forecast", peer, timer, 5)
