#include "core/reservoir_lab/instrument/trace_timing.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

namespace oscilab::tasks {
namespace {

constexpr double minGapRatio = 1.5;

/// The least-squares line through the time stamps, against their index.
struct TimeFit {
    double step = 0;
    double maxResidual = 0;
    double maxBlockResidual = 0; ///< of the mean over a sixteenth of the trace
};

TimeFit fitTimes(std::span<const double> times)
{
    const auto count = static_cast<double>(times.size());
    const double middle = (count - 1) / 2;
    // Deviations from the chord are small, so their sums lose no precision.
    const double chordStep = (times.back() - times[0]) / (count - 1);
    const auto getDeviation = [&](std::ptrdiff_t index) {
        return times[index] - times[0] - chordStep * static_cast<double>(index);
    };
    double sum = 0;
    double moment = 0;
    for (std::ptrdiff_t index = 0; index < std::ssize(times); ++index) {
        sum += getDeviation(index);
        moment += getDeviation(index) * (static_cast<double>(index) - middle);
    }
    const double mean = sum / count;
    const double slope = 12 * moment / (count * (count * count - 1));
    TimeFit fit{chordStep + slope};
    const std::ptrdiff_t blockLength = (std::ssize(times) + 15) / 16;
    for (std::ptrdiff_t first = 0; first < std::ssize(times); first += blockLength) {
        double blockSum = 0;
        for (auto index = first; index < std::min(first + blockLength, std::ssize(times));
             ++index) {
            const double residual =
                getDeviation(index) - mean - slope * (static_cast<double>(index) - middle);
            blockSum += residual;
            fit.maxResidual = std::max(fit.maxResidual, std::abs(residual));
        }
        fit.maxBlockResidual =
            std::max(fit.maxBlockResidual, std::abs(blockSum) / static_cast<double>(blockLength));
    }
    return fit;
}

/// Rounding to a resolution q gives few distinct steps, and residuals within q / 2 that average to
/// zero. Jitter gives many distinct steps, and a gap a lasting residual.
bool isUniformBeforeRounding(std::span<const double> times, const TimeFit& fit)
{
    constexpr std::size_t maxDistinctCount = 32;
    std::vector<double> steps;
    for (std::size_t index = 1; index < times.size(); ++index) {
        const double step = times[index] - times[index - 1];
        if (std::ranges::none_of(
                steps, [&](double other) { return std::abs(other - step) < 0.01 * fit.step; }))
            steps.push_back(step);
        if (steps.size() > maxDistinctCount)
            return false;
    }
    const auto [minStep, maxStep] = std::ranges::minmax(steps);
    // Rare double steps are missing rows, even at regular intervals.
    const bool hasMissingRows = minStep > 0 && maxStep > 1.99 * minStep &&
                                (maxStep > 2.01 * minStep || fit.step < 1.2 * minStep);
    return !hasMissingRows && fit.maxResidual <= 0.6 * (maxStep - minStep) &&
           fit.maxBlockResidual <= 0.1 * std::max(fit.step, maxStep - minStep);
}

/// Spreads each run of equal time stamps evenly over the interval that rounds to it.
void spreadEqualTimes(std::span<double> times)
{
    std::optional<double> previous;
    for (std::size_t first = 0, end = 0; first < times.size(); first = end) {
        const double time = times[first];
        while (end < times.size() && times[end] == time)
            ++end;
        const double nextStep =
            end < times.size() ? times[end] - time : time - previous.value_or(time);
        const double resolution = previous ? std::min(nextStep, time - *previous) : nextStep;
        const auto count = static_cast<double>(end - first);
        for (std::size_t index = first; index < end; ++index)
            times[index] += resolution * ((static_cast<double>(index - first) + 0.5) / count - 0.5);
        previous = time;
    }
}

double computeMedianStep(std::span<const double> times)
{
    std::vector<double> steps;
    for (std::size_t index = 1; index < times.size(); index += 1 + times.size() / 65'536)
        steps.push_back(times[index] - times[index - 1]);
    const auto median = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, median);
    return *median;
}

/// The step that most steps share, if any. A simulator adds points to a regular grid, whose own
/// samples then need no interpolation. The narrowest tolerance that the times' rounding allows is
/// used, because a step that an added point shortens only slightly would bias the mean.
std::optional<double> findGridStep(std::span<const double> times, double medianStep)
{
    for (const double tolerance : {1e-7, 1e-5, 1e-3}) {
        double duration = 0;
        std::size_t count = 0;
        for (std::size_t index = 1; index < times.size(); ++index) {
            if (const double step = times[index] - times[index - 1];
                std::abs(step - medianStep) < tolerance * medianStep) {
                duration += step;
                ++count;
            }
        }
        if (2 * count > times.size())
            return duration / static_cast<double>(count);
    }
    return std::nullopt;
}

} // namespace

TraceTiming resampleUniformly(std::vector<double> times, std::vector<double>& values)
{
    const TimeFit fit = fitTimes(times);
    if (fit.maxResidual <= 0.05 * fit.step || isUniformBeforeRounding(times, fit))
        return {fit.step, fit.step};

    spreadEqualTimes(times);
    TraceTiming timing{.isResampled = true};
    const double medianStep = computeMedianStep(times);
    const double maxTypicalStep = minGapRatio * medianStep;
    for (std::size_t index = 1; index < times.size(); ++index) {
        const double step = times[index] - times[index - 1];
        timing.maxStep = std::max(timing.maxStep, step);
        if (step > maxTypicalStep)
            ++timing.gapCount;
        else
            timing.typicalStep += step;
    }
    timing.typicalStep /= static_cast<double>(times.size() - 1 - timing.gapCount);
    timing.typicalStep = findGridStep(times, medianStep).value_or(timing.typicalStep);

    // Long gaps and adaptive steps must not multiply the memory use.
    const double duration = times.back() - times[0];
    const double maxCount = std::max(1.5 * static_cast<double>(times.size()), 8e6);
    timing.step = std::max(timing.typicalStep, duration / maxCount);
    const auto count = static_cast<std::size_t>(std::llround(duration / timing.step)) + 1;
    std::vector<double> resampled;
    resampled.reserve(count + 1); // ScopeTrace appends a total
    for (std::size_t index = 1; resampled.size() < count;) {
        const double time = times[0] + timing.step * static_cast<double>(resampled.size());
        while (index + 1 < times.size() && times[index] < time)
            ++index;
        const double step = times[index] - times[index - 1];
        const double fraction = step > 0 ? std::min((time - times[index - 1]) / step, 1.0) : 1;
        resampled.push_back(values[index - 1] + fraction * (values[index] - values[index - 1]));
    }
    values = std::move(resampled);
    return timing;
}

} // namespace oscilab::tasks
