#include "core/reservoir_lab/oscillation_measurements.h"

#include "core/math/matrix.h"
#include "core/math/parallel.h"
#include "core/reservoir/auto_oscillator.h"
#include "core/reservoir/auto_oscillator_integrator.h"
#include "core/reservoir/device_model.h"

#include <unsupported/Eigen/FFT>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace oscilab::tasks {
namespace {

constexpr double radiansPerCycle = 2 * std::numbers::pi;
constexpr double mhzPerRadianPerNs = 1e3 / radiansPerCycle;

Device applyInjection(Device device, double injectionMhz, double detuningMhz)
{
    const Settings settings = describeSettings(device);
    setClamped(settings, "ao-injection", injectionMhz);
    setClamped(settings, "ao-detuning", detuningMhz);
    return device;
}

/// Samples the oscillator `sampleCount` times. It starts in the steady state of `initialDrive`,
/// and the drive is 0 after the first sample.
OscillationTrace sampleOscillation(Device device, double intervalNs, std::size_t sampleCount,
                                   double initialDrive = 0)
{
    device.stno.subStepCount = 1;
    device.stno.subStepNs = intervalNs;
    std::vector<float> drive(sampleCount);
    drive.front() = static_cast<float>(initialDrive);
    return simulateOscillation(device, drive);
}

/// Resolves the power's relaxation, the damping, and the frequency modulation by the power's noise.
double chooseSampleIntervalNs(const Device& device)
{
    const AutoOscillator oscillator(device);
    const double supercriticality = oscillator.restSupercriticality;
    double powerDeviation = std::sqrt(
        oscillator.thermalPower / (std::max(supercriticality, 1.0) + oscillator.nonlinearDamping));
    if (supercriticality < 1)
        powerDeviation = std::min(powerDeviation, oscillator.thermalPower / (1 - supercriticality));
    return 1 / std::max({3 / device.getRelaxationTimeNs(), 2 * oscillator.dampingRate,
                         2 * std::abs(oscillator.nonlinearShift) * powerDeviation});
}

double computePhasePerSample(const OscillationTrace& trace)
{
    return (trace.phases.back() - trace.phases.front()) /
           static_cast<double>(trace.phases.size() - 1);
}

double computeMeanFrequencyMhz(const Device& device, const OscillationTrace& trace,
                               double intervalNs)
{
    const AutoOscillator oscillator(device);
    return oscillator.computeFrequencyMhz(oscillator.restSupercriticality) -
           computePhasePerSample(trace) / intervalNs * mhzPerRadianPerNs;
}

/// Returns -d ln|g| / d lag between `lag` / 2 and `lag`, for the autocorrelation g of `signal`.
/// `lag` is halved until g is well above its estimation noise.
double computeCorrelationDecay(const Eigen::VectorXcd& signal, Index lag)
{
    const Index count = signal.size() - lag;
    const auto correlate = [&](Index offset) {
        return std::abs(signal.head(count).dot(signal.segment(offset, count)));
    };
    const double noiseFloor = 0.25 * correlate(0);
    while (lag > 1 && correlate(lag) < noiseFloor)
        lag /= 2;
    const Index halfLag = lag / 2;
    return std::max(0.0, std::log(correlate(halfLag) / correlate(lag))) /
           static_cast<double>(lag - halfLag);
}

/// The sum of the periodograms of half-overlapping segments, with frequency 0 in the middle.
Eigen::ArrayXd sumPeriodograms(const Eigen::VectorXcd& signal, Index segmentSize)
{
    const Eigen::ArrayXd window =
        Eigen::ArrayXd::LinSpaced(segmentSize, 0, std::numbers::pi).sin().square();
    Eigen::FFT<double> fft;
    Eigen::VectorXcd segment;
    Eigen::VectorXcd transform;
    Eigen::ArrayXd powers = Eigen::ArrayXd::Zero(segmentSize);
    for (Index first = 0; first + segmentSize <= signal.size(); first += segmentSize / 2) {
        segment = signal.segment(first, segmentSize).array() * window;
        fft.fwd(transform, segment);
        powers += transform.array().abs2();
    }
    powers.head(segmentSize / 2).swap(powers.tail(segmentSize / 2));
    return powers;
}

struct BeatMeasurement {
    double frequencyMhz = 0;
    bool isLocked = false;
};

BeatMeasurement measureBeat(const Device& device, double durationNs)
{
    constexpr Index sampleCount = 512;
    constexpr Index settledIndex = sampleCount / 8;
    constexpr double maxLockedDrift = 0.2; // radians, over the second half
    const double intervalNs = durationNs / sampleCount;
    const double detuningPerSample = AutoOscillator(device).detuning * intervalNs;
    const OscillationTrace trace = sampleOscillation(device, intervalNs, sampleCount);
    // The phase that the oscillator has gained on the injected signal.
    const auto computeDrift = [&](Index first, Index last) {
        return trace.phases[first] - trace.phases[last] -
               detuningPerSample * static_cast<double>(last - first);
    };

    const bool isLocked = std::abs(computeDrift(sampleCount / 2, sampleCount - 1)) < maxLockedDrift;
    const Index first = isLocked ? sampleCount / 2 : settledIndex;
    // The phase slips unevenly, so the average is over complete cycles if there are any.
    Index last = sampleCount - 1;
    const double completeDrift =
        radiansPerCycle * std::floor(std::abs(computeDrift(first, last)) / radiansPerCycle);
    while (completeDrift > 0 && std::abs(computeDrift(first, last - 1)) >= completeDrift)
        --last;
    return {computeDrift(first, last) / (static_cast<double>(last - first) * intervalNs) *
                mhzPerRadianPerNs,
            isLocked};
}

/// One significant digit of the injection whose half range is a tenth of the relaxation rate.
double chooseWeakInjectionMhz(const Device& device)
{
    const AutoOscillator oscillator(applyInjection(device, 1, 0));
    const double injectionMhz =
        0.1 * mhzPerRadianPerNs /
        oscillator.computeRelaxationTimeNs(oscillator.restSupercriticality) /
        oscillator.computeLockingHalfWidthMhz(oscillator.restSupercriticality);
    const double decade = std::pow(10, std::floor(std::log10(injectionMhz)));
    return std::round(injectionMhz / decade) * decade;
}

} // namespace

bool isAutoOscillator(const Device& device)
{
    return device.kind == parseDeviceKind("auto-oscillator");
}

StepResponse measureStepResponse(const Device& device)
{
    constexpr std::size_t intervalCount = 400;
    const AutoOscillator oscillator(device);
    const double initialPower = oscillator.computePower(oscillator.restSupercriticality) / 16;
    const double initialSupercriticality =
        initialPower > 0 ? (1 + oscillator.nonlinearDamping * initialPower) / (1 - initialPower)
                         : 1.25;
    const double intervalNs = 10 * device.getRelaxationTimeNs() / intervalCount;
    const auto [powers, phases] =
        sampleOscillation(applyInjection(device, 0, 0), intervalNs, intervalCount + 2,
                          (initialSupercriticality - oscillator.restSupercriticality) /
                              oscillator.supercriticalityPerDrive);
    // The current ramps between the first two samples, so time 0 is the second.
    return {intervalNs, {powers.begin() + 1, powers.end()}, {phases.begin() + 1, phases.end()}};
}

std::optional<OscillationSpectrum> measureSpectrum(const Device& device)
{
    constexpr Index sampleCount = 1 << 19;
    constexpr double minBinsPerLinewidth = 6;
    const AutoOscillator oscillator(device);
    if (oscillator.thermalPower == 0 && oscillator.restSupercriticality <= 1)
        return std::nullopt;

    const double intervalNs = chooseSampleIntervalNs(device);
    const OscillationTrace trace =
        sampleOscillation(applyInjection(device, 0, 0), intervalNs, sampleCount);
    // The conjugate of c, demodulated at the mean frequency, so a higher frequency is positive.
    const double phasePerSample = computePhasePerSample(trace);
    Eigen::VectorXcd signal(sampleCount);
    for (Index i = 0; i < sampleCount; ++i)
        signal[i] = std::polar<double>(std::sqrt(trace.powers[i]),
                                       phasePerSample * static_cast<double>(i) - trace.phases[i]);

    // The phase diffuses at its full rate only at lags of several relaxation times.
    const auto lag = static_cast<Index>(
        std::min(8 * device.getRelaxationTimeNs() / intervalNs, sampleCount / 64.0));
    const double cyclesPerSample = 2 * computeCorrelationDecay(signal, lag) / radiansPerCycle;
    const auto segmentSize = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(
        std::clamp(minBinsPerLinewidth / std::max(cyclesPerSample, 1e-9), 256.0, 16384.0))));

    const double sampleRateMhz = 1e3 / intervalNs;
    const double binWidthMhz = sampleRateMhz / static_cast<double>(segmentSize);
    Eigen::ArrayXd densities = sumPeriodograms(signal, segmentSize);
    densities /= densities.sum() * binWidthMhz;
    return OscillationSpectrum{computeMeanFrequencyMhz(device, trace, intervalNs),
                               binWidthMhz,
                               {densities.begin(), densities.end()},
                               cyclesPerSample * sampleRateMhz};
}

OperatingPoint measureOperatingPoint(Device device, double currentMa)
{
    constexpr std::size_t sampleCount = 4096;
    device.stno.biasCurrentMa = currentMa;
    const double intervalNs = chooseSampleIntervalNs(device);
    const OscillationTrace trace =
        sampleOscillation(applyInjection(device, 0, 0), intervalNs, sampleCount);
    OperatingPoint point{asRowVector(trace.powers).cast<double>().mean()};
    if (currentMa > device.stno.criticalCurrentMa)
        point.frequencyMhz = computeMeanFrequencyMhz(device, trace, intervalNs);
    return point;
}

std::optional<LockingSweep> measureLockingRange(Device device, const Job& job)
{
    constexpr int pointCount = 20; // even, so that no point is on a predicted edge
    constexpr int bisectionCount = 4;
    const AutoOscillator original(device);
    if (original.restSupercriticality <= 1)
        return std::nullopt;

    getSetting(describeSettings(device), "ao-noise").setValue(0);
    LockingSweep sweep{original.injectionRate > 0 ? original.injectionRate * mhzPerRadianPerNs
                                                  : chooseWeakInjectionMhz(device)};
    const double halfWidthMhz = AutoOscillator(applyInjection(device, sweep.injectionMhz, 0))
                                    .computeLockingHalfWidthMhz(original.restSupercriticality);
    sweep.predictedHalfWidthMhz = halfWidthMhz;

    // Over this duration, a detuning 2 % beyond the edge no longer passes as locked.
    const double durationNs =
        std::max(32 * mhzPerRadianPerNs / halfWidthMhz, 40 * device.getRelaxationTimeNs());
    const double stepsPerNs = computeStepsPerNs(
        AutoOscillator(applyInjection(device, sweep.injectionMhz, 2 * halfWidthMhz)));
    if (stepsPerNs * durationNs * (pointCount + 2 * bisectionCount) > maxLockingStepCount)
        return sweep;
    const auto measureDetuning = [&](double detuningMhz) {
        job.throwIfCancelled();
        return measureBeat(applyInjection(device, sweep.injectionMhz, detuningMhz), durationNs);
    };

    std::array<bool, pointCount> isLocked{};
    sweep.detuningsMhz.resize(pointCount);
    sweep.beatsMhz.resize(pointCount);
    parallelFor(pointCount, [&](Index i) {
        sweep.detuningsMhz[i] =
            halfWidthMhz * (4 * (static_cast<double>(i) + 0.5) / pointCount - 2);
        const BeatMeasurement beat = measureDetuning(sweep.detuningsMhz[i]);
        sweep.beatsMhz[i] = static_cast<float>(beat.frequencyMhz);
        isLocked[i] = beat.isLocked;
    });
    if (isLocked.front() || isLocked.back() || !std::ranges::contains(isLocked, true))
        return sweep;

    const auto bisectEdge = [&](Index lockedIndex, Index direction) {
        double lockedMhz = sweep.detuningsMhz[lockedIndex];
        double unlockedMhz = sweep.detuningsMhz[lockedIndex + direction];
        for (int i = 0; i < bisectionCount; ++i) {
            const double middleMhz = std::midpoint(lockedMhz, unlockedMhz);
            (measureDetuning(middleMhz).isLocked ? lockedMhz : unlockedMhz) = middleMhz;
        }
        return std::midpoint(lockedMhz, unlockedMhz);
    };
    sweep.lockedRangeMhz = {
        bisectEdge(std::ranges::find(isLocked, true) - isLocked.begin(), -1),
        bisectEdge(std::ranges::find_last(isLocked, true).begin() - isLocked.begin(), 1)};
    return sweep;
}

} // namespace oscilab::tasks
