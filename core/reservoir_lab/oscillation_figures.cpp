#include "core/reservoir_lab/oscillation_figures.h"

#include "core/math/parallel.h"
#include "core/reservoir/auto_oscillator.h"
#include "core/reservoir_lab/oscillation_measurements.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <format>
#include <functional>
#include <numbers>

namespace oscilab::tasks {
namespace {

constexpr auto closedFormName = "closed form";
constexpr auto simulatedName = "simulated";

struct FrequencyUnit {
    /// The unit in which `scaleMhz` has the fewest digits.
    explicit FrequencyUnit(double scaleMhz)
        : name(scaleMhz < 1e-3 ? "Hz"
               : scaleMhz < 1  ? "kHz"
                               : "MHz"),
          perMhz(scaleMhz < 1e-3 ? 1e6
                 : scaleMhz < 1  ? 1e3
                                 : 1)
    {
    }

    const char* name;
    double perMhz;
};

std::string formatFrequency(double frequencyMhz)
{
    const FrequencyUnit unit(frequencyMhz);
    const double value = frequencyMhz * unit.perMhz;
    return std::format("{:.{}f} {}", value, value < 10 ? 2 : value < 100 ? 1 : 0, unit.name);
}

/// `function` at `intervalCount` + 1 evenly spaced points from `first` to `last`.
Curve sampleFunction(std::string name, double first, double last, int intervalCount,
                     Curve::Style style, const std::function<double(double)>& function)
{
    const double step = (last - first) / intervalCount;
    std::vector<float> values(intervalCount + 1);
    for (int i = 0; i <= intervalCount; ++i)
        values[i] = static_cast<float>(function(first + i * step));
    return Curve::fromUniformSamples(std::move(name), std::move(values), first, step, style);
}

/// Appends `path` as one curve for each stretch in which the real part is monotonic.
void appendPath(Figure& figure, const std::string& name, std::span<const std::complex<double>> path,
                Curve::Style style)
{
    const auto isAscending = [&](std::size_t i) { return path[i + 1].real() >= path[i].real(); };
    for (std::size_t first = 0, last = 0; last + 1 < path.size(); first = last) {
        while (last + 1 < path.size() && isAscending(last) == isAscending(first))
            ++last;
        Curve& curve = figure.curves.emplace_back(Curve{.name = name, .style = style});
        for (std::size_t i = first; i <= last; ++i) {
            const std::complex<double> point = path[isAscending(first) ? i : first + last - i];
            curve.x.push_back(point.real());
            curve.y.push_back(static_cast<float>(point.imag()));
        }
    }
}

/// The noiseless power: 1 / p obeys d(1 / p)/dt = 2 Gamma (zeta + Q - (zeta - 1) / p).
double computeStepPower(const AutoOscillator& oscillator, double initialPower, double timeNs)
{
    const double supercriticality = oscillator.restSupercriticality;
    const double scaledTime = 2 * oscillator.dampingRate * timeNs;
    const double exponent = (1 - supercriticality) * scaledTime;
    const double meanDecay = exponent == 0 ? 1 : std::expm1(exponent) / exponent;
    return 1 / (std::exp(exponent) / initialPower +
                (supercriticality + oscillator.nonlinearDamping) * scaledTime * meanDecay);
}

Figure makeOrbitFigure(const AutoOscillator& oscillator, const StepResponse& response)
{
    Figure figure{"Orbit in the rotating frame", "Re c", "Im c"};
    std::vector<std::complex<double>> path(response.powers.size());
    for (std::size_t i = 0; i < path.size(); ++i)
        path[i] = std::polar<double>(std::sqrt(response.powers[i]), response.phases[i]);
    appendPath(figure, simulatedName, path, Curve::Style::Line);

    if (const double power = oscillator.computePower(oscillator.restSupercriticality); power > 0) {
        constexpr int arcCount = 120;
        path.clear();
        for (int i = 0; i <= arcCount; ++i)
            path.push_back(std::polar(std::sqrt(power), 2 * std::numbers::pi * i / arcCount));
        appendPath(figure, closedFormName, path, Curve::Style::Reference);
    }
    return figure;
}

void addStepFigures(const Device& device, OscillationFigures& figures)
{
    constexpr double samplesPerCycle = 7.7; // not an integer, so that samples reach the peaks
    constexpr double maxSampleCount = 20000;
    constexpr double finalCycleCount = 4;
    const AutoOscillator oscillator(device);
    const StepResponse response = measureStepResponse(device);
    const auto intervalCount = static_cast<int>(response.powers.size() - 1);
    const double durationUs = response.intervalNs * intervalCount / 1e3;
    const double frequencyMhz = oscillator.computeFrequencyMhz(oscillator.restSupercriticality);
    const auto interpolate = [&](const auto& values, double timeUs) {
        const double position = timeUs / durationUs * intervalCount;
        const int index = std::clamp(static_cast<int>(position), 0, intervalCount - 1);
        return std::lerp(double{values[index]}, double{values[index + 1]}, position - index);
    };
    const auto computeEnvelope = [&](double timeUs) {
        return std::sqrt(std::max(0.0, interpolate(response.powers, timeUs)));
    };
    const auto computeSignal = [&](double timeUs) {
        return computeEnvelope(timeUs) * std::cos(interpolate(response.phases, timeUs) -
                                                  2 * std::numbers::pi * frequencyMhz * timeUs);
    };

    // Past maxSampleCount, whole cycles are skipped between samples, as in equivalent-time
    // sampling.
    const double cycleCount = std::abs(frequencyMhz) * durationUs;
    const double skippedCycleCount =
        cycleCount * samplesPerCycle > maxSampleCount ? std::ceil(cycleCount / maxSampleCount) : 0;
    const double sampleCount = cycleCount / (skippedCycleCount + 1 / samplesPerCycle);
    figures.oscillation = {
        "Oscillation and envelope",
        "Time (µs)",
        "Amplitude, Re c",
        {sampleFunction("oscillation", 0, durationUs,
                        std::max(static_cast<int>(sampleCount), intervalCount), Curve::Style::Line,
                        computeSignal),
         sampleFunction("envelope", 0, durationUs, intervalCount, Curve::Style::Line,
                        computeEnvelope),
         sampleFunction(closedFormName, 0, durationUs, intervalCount, Curve::Style::Reference,
                        [&](double timeUs) {
                            return std::sqrt(computeStepPower(oscillator, response.powers.front(),
                                                              1e3 * timeUs));
                        })}};
    const double finalUs = durationUs * std::min(1.0, finalCycleCount / std::max(cycleCount, 1.0));
    figures.finalCycles = {
        "The last cycles",
        "Time (ns)",
        "Amplitude, Re c",
        {sampleFunction("oscillation", -1e3 * finalUs, 0, 200, Curve::Style::Line,
                        [&](double timeNs) { return computeSignal(durationUs + timeNs / 1e3); })}};
    figures.orbit = makeOrbitFigure(oscillator, response);
    figures.oscillationSummary = std::format(
        "{} after a step to {:g} mA", oscillator.restSupercriticality > 1 ? "growth" : "decay",
        device.stno.biasCurrentMa);
}

/// False where the power's fluctuations are comparable to the distance from the threshold.
bool hasClosedFormLinewidth(const AutoOscillator& oscillator)
{
    const double supercriticality = oscillator.restSupercriticality;
    return oscillator.thermalPower > 0 &&
           std::abs(supercriticality - 1) >
               3 * std::sqrt(oscillator.thermalPower *
                             (supercriticality + oscillator.nonlinearDamping));
}

/// The closed forms of the linewidth and the locking range assume that the power follows the phase
/// instantly. This fails if `halfWidthMhz` approaches the power's relaxation rate.
bool isFasterThanRelaxation(const Device& device, double halfWidthMhz)
{
    return AutoOscillator(device).restSupercriticality > 1 &&
           2e-3 * std::numbers::pi * halfWidthMhz * device.getRelaxationTimeNs() > 0.4;
}

void addSpectrumFigure(const Device& device, OscillationFigures& figures)
{
    constexpr double dynamicRange = 1e-6;
    figures.spectrum = {"Spectrum", "Frequency offset (kHz)", "Density (dBc/Hz)"};
    const std::optional<OscillationSpectrum> spectrum = measureSpectrum(device);
    if (!spectrum) {
        figures.spectrumSummary = "No signal below the threshold without thermal noise";
        return;
    }
    const auto& [centreMhz, binWidthMhz, densities, linewidthMhz] = *spectrum;
    const int centreIndex = static_cast<int>(densities.size() / 2);
    const int halfBinCount =
        static_cast<int>(std::clamp(5 * linewidthMhz / binWidthMhz, 16.0, centreIndex - 1.0));
    const FrequencyUnit unit(halfBinCount * binWidthMhz);
    const double binWidth = binWidthMhz * unit.perMhz;
    const double halfSpan = halfBinCount * binWidth;
    const double peakDensity = std::ranges::max(densities);
    const auto toDecibels = [&](double densityPerMhz) {
        return 10 * std::log10(std::max(densityPerMhz, dynamicRange * peakDensity) / 1e6);
    };

    Figure& figure = figures.spectrum;
    figure.xTitle = std::format("Offset from {:.6g} MHz ({})", centreMhz, unit.name);
    const AutoOscillator oscillator(device);
    std::string& summary = figures.spectrumSummary;
    summary = oscillator.thermalPower > 0 ? "Linewidth " + formatFrequency(linewidthMhz)
                                          : "No thermal noise, so no linewidth";
    if (hasClosedFormLinewidth(oscillator)) {
        const double widthMhz = oscillator.computeLinewidthMhz(oscillator.restSupercriticality);
        summary += ", closed form " + formatFrequency(widthMhz);
        if (isFasterThanRelaxation(device, widthMhz))
            summary += " (valid only for a narrower line)";
        figure.curves.push_back(sampleFunction(
            closedFormName, -halfSpan, halfSpan, 400, Curve::Style::Reference, [&](double offset) {
                return toDecibels(2 / (std::numbers::pi * widthMhz) /
                                  (1 + std::pow(2 * offset / unit.perMhz / widthMhz, 2)));
            }));
    }
    figure.curves.push_back(sampleFunction(
        simulatedName, -halfSpan, halfSpan, 2 * halfBinCount, Curve::Style::Line,
        [&](double offset) {
            return toDecibels(densities[centreIndex + std::lround(offset / binWidth)]);
        }));
    if (linewidthMhz > 2 * binWidthMhz) {
        const double halfWidth = linewidthMhz * unit.perMhz / 2;
        const auto level = static_cast<float>(toDecibels(peakDensity / 2));
        figure.curves.push_back(
            {"linewidth", {-halfWidth, halfWidth}, {level, level}, Curve::Style::Markers});
    } else {
        summary += "; the plot resolves " + formatFrequency(binWidthMhz);
    }
}

void addCurrentFigures(const Device& device, OscillationFigures& figures)
{
    constexpr int pointCount = 20;
    const AutoOscillator oscillator(device);
    const double criticalMa = device.stno.criticalCurrentMa;
    const double biasMa = device.stno.biasCurrentMa;
    const double maxCurrentMa = std::max(2 * criticalMa, 1.25 * biasMa);
    const auto makeFigure = [&](std::string title, std::string yTitle, double minCurrentMa,
                                const auto& computeClosedForm) {
        return Figure{std::move(title),
                      "Current (mA)",
                      std::move(yTitle),
                      {sampleFunction(closedFormName, minCurrentMa, maxCurrentMa, 200,
                                      Curve::Style::Reference,
                                      [&](double currentMa) {
                                          return std::invoke(computeClosedForm, oscillator,
                                                             currentMa / criticalMa);
                                      }),
                       {.name = simulatedName, .style = Curve::Style::Markers},
                       {.name = "bias", .style = Curve::Style::Markers}}};
    };
    figures.frequency = makeFigure("Frequency against current", "Frequency (MHz)", criticalMa,
                                   &AutoOscillator::computeFrequencyMhz);
    figures.power =
        makeFigure("Power against current", "Power, |c|²", 0, &AutoOscillator::computePower);

    const auto addPoint = [&](std::size_t curveIndex, double currentMa) {
        const auto appendValue = [&](Figure& figure, double value) {
            figure.curves[curveIndex].x.push_back(currentMa);
            figure.curves[curveIndex].y.push_back(static_cast<float>(value));
        };
        const OperatingPoint point = measureOperatingPoint(device, currentMa);
        appendValue(figures.power, point.meanPower);
        if (point.frequencyMhz)
            appendValue(figures.frequency, *point.frequencyMhz);
        return point;
    };
    for (int i = 0; i < pointCount; ++i)
        addPoint(1, maxCurrentMa * i / (pointCount - 1));
    const OperatingPoint bias = addPoint(2, biasMa);
    figures.operatingPointSummary =
        bias.frequencyMhz ? std::format("{:.5g} MHz and power {:.3g} at {:g} mA",
                                        *bias.frequencyMhz, bias.meanPower, biasMa)
                          : std::format("No oscillation at {:g} mA; the threshold is {:g} mA",
                                        biasMa, criticalMa);
}

void addLockingFigure(const Device& device, const Job& job, OscillationFigures& figures)
{
    Figure& figure = figures.locking;
    figure = {"Injection locking", "Detuning (kHz)", "Beat frequency (kHz)"};
    const std::optional<LockingSweep> sweep = measureLockingRange(device, job);
    if (!sweep) {
        figures.lockingSummary = "No oscillation to lock below the threshold";
        return;
    }
    const FrequencyUnit unit(sweep->predictedHalfWidthMhz);
    const double halfWidth = sweep->predictedHalfWidthMhz * unit.perMhz;
    figure.xTitle = std::format("Detuning ({})", unit.name);
    figure.yTitle = std::format("Beat frequency ({})", unit.name);
    // Adler's equation.
    figure.curves.push_back(sampleFunction(
        closedFormName, -2 * halfWidth, 2 * halfWidth, 400, Curve::Style::Reference,
        [&](double detuning) {
            return std::copysign(
                std::sqrt(std::max(0.0, detuning * detuning - halfWidth * halfWidth)), -detuning);
        }));

    std::string range = "too narrow to simulate";
    if (!sweep->detuningsMhz.empty()) {
        Curve& beats = figure.curves.emplace_back(
            Curve{.name = simulatedName, .style = Curve::Style::Markers});
        for (std::size_t i = 0; i < sweep->detuningsMhz.size(); ++i) {
            beats.x.push_back(sweep->detuningsMhz[i] * unit.perMhz);
            beats.y.push_back(sweep->beatsMhz[i] * static_cast<float>(unit.perMhz));
        }
        range = "not resolved by the sweep";
    }
    if (sweep->lockedRangeMhz) {
        const auto [lowMhz, highMhz] = *sweep->lockedRangeMhz;
        figure.curves.push_back({"locked",
                                 {lowMhz * unit.perMhz, highMhz * unit.perMhz},
                                 {0, 0},
                                 Curve::Style::Markers});
        range = formatFrequency(highMhz - lowMhz);
    }
    figures.lockingSummary = std::format(
        "Range {}, closed form {}, for {} injection of {:g} MHz", range,
        formatFrequency(2 * sweep->predictedHalfWidthMhz),
        AutoOscillator(device).injectionRate > 0 ? "the" : "a test", sweep->injectionMhz);
    if (isFasterThanRelaxation(device, sweep->predictedHalfWidthMhz))
        figures.lockingSummary += " (too strong for the closed form)";
}

} // namespace

std::vector<Figure> OscillationFigures::listReportFigures() const
{
    const auto appendSummary = [](Figure figure, const std::string& summary) {
        figure.title += ": " + summary;
        return figure;
    };
    std::vector<Figure> figures{appendSummary(oscillation, oscillationSummary),
                                finalCycles,
                                orbit,
                                appendSummary(spectrum, spectrumSummary),
                                appendSummary(frequency, operatingPointSummary),
                                power,
                                appendSummary(locking, lockingSummary)};
    std::erase_if(figures, [](const Figure& figure) { return figure.curves.empty(); });
    return figures;
}

OscillationFigures makeOscillationFigures(const Device& device, const Job& job)
{
    OscillationFigures figures;
    const std::array<std::function<void()>, 4> measurements{
        [&] { addSpectrumFigure(device, figures); }, [&] { addStepFigures(device, figures); },
        [&] { addLockingFigure(device, job, figures); },
        [&] { addCurrentFigures(device, figures); }};
    parallelFor(std::ssize(measurements), [&](Index i) { measurements[i](); });
    return figures;
}

} // namespace oscilab::tasks
