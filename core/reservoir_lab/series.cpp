#include "core/reservoir_lab/series.h"

#include "core/base/error.h"

#include <array>
#include <format>
#include <numeric>

namespace oscilab::tasks {
namespace {

constexpr Index warmUpStepCount = 200;
constexpr int stepsPerGroup = 50;
constexpr int maxSeriesNodeCount = 4096;
constexpr Index maxSeriesValueCount = Index{1} << 27;

/// y[t+1] = 0.3 y[t] + 0.05 y[t] (y[t] + ... + y[t-9]) + 1.5 u[t] u[t-9] + 0.1, with u uniform on
/// [0, 0.5]. Rare sequences of large inputs make y diverge; the last 200 steps are then resampled.
TimeSeries generateNarma10(Index stepCount, RandomGenerator& random)
{
    std::vector<double> u(stepCount + 10);
    std::vector<double> y(stepCount + 11);
    for (Index t = 10; t < stepCount + 10; ++t) {
        u[t] = random.sampleUniform(0, 0.5);
        y[t + 1] = 0.3 * y[t] + 0.05 * y[t] * std::accumulate(&y[t - 9], &y[t + 1], 0.0) +
                   1.5 * u[t] * u[t - 9] + 0.1;
        if (y[t + 1] > 1.5)
            t = std::max<Index>(9, t - 200);
    }
    return {{u.begin() + 10, u.end()},
            Eigen::Map<Eigen::VectorXd>(&y[11], stepCount).cast<float>()};
}

TimeSeries generateMemorySeries(Index stepCount, int maxDelay, RandomGenerator& random)
{
    TimeSeries series{{}, Matrix::Zero(stepCount, maxDelay)};
    for (Index t = 0; t < stepCount; ++t) {
        series.input.push_back(static_cast<float>(random.sampleUniform(-1, 1)));
        for (Index delay = 1; delay <= std::min<Index>(maxDelay, t); ++delay)
            series.targets(t, delay - 1) = series.input[t - delay];
    }
    return series;
}

TimeSeries generateParitySeries(Index stepCount, int bitCount, RandomGenerator& random)
{
    TimeSeries series{{}, Matrix::Zero(stepCount, 2)};
    for (Index t = 0; t < stepCount; ++t) {
        series.input.push_back(random.sampleBernoulli(0.5) ? 1 : 0);
        const auto recentBits = std::span(series.input).last(std::min<Index>(bitCount, t + 1));
        series.targets(t, std::ranges::count(recentBits, 1.0F) % 2) = 1;
    }
    return series;
}

/// Eight points per period. The sine's peaks equal the square's levels, so classification requires
/// memory.
TimeSeries generateSineSquareSeries(Index stepCount, RandomGenerator& random)
{
    TimeSeries series{{}, Matrix::Zero(stepCount, 2)};
    bool isSquare = false;
    for (Index t = 0; t < stepCount; ++t) {
        isSquare = t % 8 == 0 ? random.sampleBernoulli(0.5) : isSquare;
        const auto sine = static_cast<float>(std::sin(std::numbers::pi / 4 * (t % 8)));
        series.input.push_back(!isSquare ? sine : t % 8 < 4 ? 1 : -1);
        series.targets(t, isSquare ? 1 : 0) = 1;
    }
    return series;
}

/// dx/dt = 0.2 x(t-17) / (1 + x(t-17)^10) - 0.1 x, by the trapezium rule at a tenth of a step.
TimeSeries generateMackeyGlassSeries(Index stepCount, int horizon, RandomGenerator& random)
{
    constexpr Index subStepCount = 10;
    constexpr Index delay = 17 * subStepCount;
    constexpr Index transientStepCount = 500;
    constexpr double halfStep = 0.5 / subStepCount;
    std::vector<double> x(delay + 1, random.sampleUniform(0.5, 1.3));
    const auto computeDelayedTerm = [&](Index i) { return 0.2 * x[i] / (1 + std::pow(x[i], 10)); };
    for (Index i = 0; std::ssize(x) < (transientStepCount + stepCount + horizon) * subStepCount;
         ++i)
        x.push_back((x.back() * (1 - 0.1 * halfStep) +
                     halfStep * (computeDelayedTerm(i) + computeDelayedTerm(i + 1))) /
                    (1 + 0.1 * halfStep));
    TimeSeries series{{}, Matrix(stepCount, 1)};
    for (Index t = 0; t < stepCount; ++t) {
        series.input.push_back(static_cast<float>(x[(transientStepCount + t) * subStepCount]));
        series.targets(t) =
            static_cast<float>(x[(transientStepCount + t + horizon) * subStepCount]);
    }
    return series;
}

TimeSeries generateLorenzSeries(Index stepCount, int horizon, int seed)
{
    const Eigen::VectorXf x = generateLorenzSystem(stepCount + horizon, seed).col(0).cast<float>();
    return {{x.begin(), x.end() - horizon}, x.tail(stepCount)};
}

/// The channel of Jaeger and Haas (Science 304, 78, 2004), at a signal-to-noise ratio of 24 dB.
/// Symbols d from {-3, -1, 1, 3} pass a linear filter q, and then u = q + 0.036 q^2 - 0.011 q^3.
TimeSeries generateChannelSeries(Index stepCount, RandomGenerator& random)
{
    constexpr std::array taps{0.08,  -0.12, 1.0,  0.18, -0.1,
                              0.091, -0.05, 0.04, 0.03, 0.01}; // from d[t+2]
    constexpr Index targetTap = 4;                             // d[t-2]
    std::vector<double> symbols(stepCount + taps.size());
    std::ranges::generate(symbols, [&] { return 2 * random.sampleIndex(4) - 3; });
    Eigen::ArrayXd received(stepCount);
    TimeSeries series{{}, Matrix(stepCount, 1)};
    for (Index t = 0; t < stepCount; ++t) {
        const auto newest = std::make_reverse_iterator(symbols.begin() + t + taps.size());
        const double q = std::inner_product(taps.begin(), taps.end(), newest, 0.0);
        received[t] = q + 0.036 * q * q - 0.011 * q * q * q;
        series.targets(t) = static_cast<float>(newest[targetTap]);
    }
    const double noiseRms = std::sqrt(received.square().mean()) * std::pow(10, -24.0 / 20);
    for (const double value : received)
        series.input.push_back(static_cast<float>(value + noiseRms * random.sampleNormal()));
    return series;
}

} // namespace

Eigen::MatrixXd generateLorenzSystem(Index stepCount, int seed)
{
    constexpr int subStepCount = 4; // of the classical Runge-Kutta method
    constexpr double h = 0.02 / subStepCount;
    constexpr Index transientStepCount = 1000;
    const auto computeRate = [](const Eigen::Vector3d& v) {
        return Eigen::Vector3d(10 * (v.y() - v.x()), v.x() * (28 - v.z()) - v.y(),
                               v.x() * v.y() - 8.0 / 3 * v.z());
    };
    Eigen::Vector3d state(RandomGenerator(seed, 2).sampleUniform(1, 10), 1, 20);
    Eigen::MatrixXd rows(stepCount, 3);
    for (Index step = -transientStepCount; step < stepCount; ++step) {
        for (int subStep = 0; subStep < subStepCount; ++subStep) {
            const Eigen::Vector3d a = computeRate(state);
            const Eigen::Vector3d b = computeRate(state + h / 2 * a);
            const Eigen::Vector3d c = computeRate(state + h / 2 * b);
            state += h / 6 * (a + 2 * b + 2 * c + computeRate(state + h * c));
        }
        if (step >= 0)
            rows.row(step) = state;
    }
    return rows;
}

TimeSeries generateTimeSeries(TaskKind task, Index stepCount, int lag, int seed)
{
    RandomGenerator random(seed, 2);
    switch (task) {
    case TaskKind::Narma10:
        return generateNarma10(stepCount, random);
    case TaskKind::Memory:
        return generateMemorySeries(stepCount, lag, random);
    case TaskKind::Parity:
        return generateParitySeries(stepCount, lag, random);
    case TaskKind::MackeyGlass:
        return generateMackeyGlassSeries(stepCount, lag, random);
    case TaskKind::Lorenz:
        return generateLorenzSeries(stepCount, lag, seed);
    case TaskKind::Channel:
        return generateChannelSeries(stepCount, random);
    default:
        return generateSineSquareSeries(stepCount, random);
    }
}

TaskDataset makeTimeSeriesDataset(const TaskSettings& settings)
{
    const TaskKind task = settings.task;
    const int delayCount = task == TaskKind::Memory ? settings.lag : 0;
    if (settings.nodeCount > maxSeriesNodeCount ||
        Index{settings.stepCount} * (settings.nodeCount + delayCount) > maxSeriesValueCount)
        throw Error(std::format("A time series is limited to {} nodes, and to {} for \"steps\" "
                                "times the sum of the node and delay counts.",
                                maxSeriesNodeCount, maxSeriesValueCount),
                    "Use fewer \"nodes\" or \"steps\".");
    const TimeSeries series =
        generateTimeSeries(task, std::max<Index>(warmUpStepCount, delayCount) + settings.stepCount,
                           settings.lag, settings.seed);

    TaskDataset dataset{.metric = getMetric(task),
                        .inputs = nn::Batch::fromSequence(asRowVector(series.input).transpose()),
                        .mask = {Matrix(1, settings.nodeCount)},
                        .targets = series.targets.bottomRows(settings.stepCount)};
    if (task == TaskKind::Parity || task == TaskKind::SineSquare) {
        dataset.labels = task == TaskKind::Parity ? std::vector<std::string>{"even", "odd"}
                                                  : std::vector<std::string>{"sine", "square"};
    }
    for (Index step = 0; step < settings.stepCount; ++step) {
        dataset.folds.push_back(static_cast<int>(step * settings.foldCount / settings.stepCount));
        dataset.groups.push_back(static_cast<int>(step / stepsPerGroup));
    }

    // The mask first maps the input's range onto -1 to 1.
    const auto [low, high] = std::ranges::minmax(series.input);
    RandomGenerator random(settings.seed);
    for (float& weight : asSpan(dataset.mask.weights)) {
        const double uniformSample = random.sampleUniform(-1, 1);
        weight = static_cast<float>(settings.mask == MaskDistribution::Binary
                                        ? std::copysign(1, uniformSample)
                                        : uniformSample) *
                 2 / (high - low);
    }
    dataset.mask.bias = -(low + high) / 2 * dataset.mask.weights;
    addMaskBias(dataset.mask, settings.maskBias, settings.seed);
    return dataset;
}

} // namespace oscilab::tasks
