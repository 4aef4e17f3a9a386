#include "tests/core/onn/reference_model.h"

#include <Eigen/Core>

namespace oscilab::testing {
namespace {

int wrapTick(int tick)
{
    return (tick + 32) % 16;
}

int computeSquareWave(int phase, int tick)
{
    return wrapTick(tick - phase) < 8 ? 1 : -1;
}

onn::Phases applyReferenceSoftStart(const onn::Weights& weights, const onn::Phases& cue)
{
    onn::Phases start = cue;
    for (int i = 0; i < weights.getNeuronCount(); ++i) {
        int sum = 0;
        for (int j = 0; j < weights.getNeuronCount(); ++j)
            sum += weights(i, j) * (8 - 2 * std::min<int>(cue[j], 16 - cue[j]));
        start[i] = (sum == 0 ? computeSquareWave(cue[i], 3) : sum) > 0 ? 0 : 8;
    }
    return start;
}

onn::Phases runReferencePeriod(const onn::Weights& weights, const onn::Phases& phases,
                               int phaseStep)
{
    const int n = weights.getNeuronCount();
    std::vector<std::array<int, 16>> inputs(n);
    std::vector<int> outputs(n);
    for (int tick = 0; tick < 16; ++tick) {
        for (int j = 0; j < n; ++j)
            outputs[j] = computeSquareWave(phases[j], tick);
        for (int i = 0; i < n; ++i) {
            int sum = 0;
            for (int j = 0; j < n; ++j)
                sum += weights(i, j) * outputs[j];
            inputs[i][tick] = sum == 0 ? outputs[i] : sum;
        }
    }
    onn::Phases next(n);
    for (int i = 0; i < n; ++i) {
        for (const int shift : {0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8}) {
            const int edge = wrapTick(phases[i] + shift);
            next[i] = wrapTick(phases[i] + std::max(-phaseStep, std::min(shift, phaseStep)));
            if (inputs[i][edge] > 0 && inputs[i][wrapTick(edge - 1)] < 0)
                break;
        }
    }
    return next;
}

} // namespace

onn::Trace computeReferenceTrace(const onn::Weights& weights, onn::Phases cue,
                                 const onn::RecallSettings& settings)
{
    std::vector<onn::Phases> history{settings.softStart ? applyReferenceSoftStart(weights, cue)
                                                        : std::move(cue)};
    for (int period = 1; period <= 64; ++period) {
        history.push_back(runReferencePeriod(weights, history.back(), settings.phaseStep));
        if (history[period] == history[period - 1])
            return {history, onn::Status::Steady};
        if (period > 1 && history[period] == history[period - 2])
            return {history, onn::Status::Cycle};
    }
    return {history, onn::Status::Timeout};
}

onn::Weights learnReferenceWeights(const std::vector<onn::Pattern>& patterns, onn::Rule rule,
                                   bool scalesRows)
{
    const int n = static_cast<int>(patterns[0].size());
    Eigen::ArrayXXd w = Eigen::ArrayXXd::Zero(n, n);
    bool needsSweep = true;
    for (int sweep = 0; needsSweep && sweep < 500; ++sweep) {
        needsSweep = false;
        for (const onn::Pattern& s : patterns) {
            std::vector<double> f(n);
            for (int i = 0; i < n; ++i)
                for (int j = 0; j < n; ++j)
                    f[i] += w(i, j) * s[j];
            double residualNormSquared = 0;
            for (int i = 0; i < n; ++i)
                residualNormSquared += (s[i] - f[i]) * s[i];
            const auto getMarginCorrection = [&](int i) { return s[i] * f[i] < 10 * n ? s[i] : 0; };

            for (int i = 0; i < n; ++i) {
                needsSweep |= rule == onn::Rule::Perceptron && getMarginCorrection(i) != 0;
                for (int j = 0; j < n; ++j) {
                    if (rule == onn::Rule::Hebbian)
                        w(i, j) += s[i] * s[j];
                    else if (rule == onn::Rule::Storkey)
                        w(i, j) += (s[i] * s[j] - s[i] * f[j] - f[i] * s[j] + 2 * w(i, j)) / n;
                    else if (rule == onn::Rule::Perceptron)
                        w(i, j) += getMarginCorrection(i) * s[j] + s[i] * getMarginCorrection(j);
                    else if (residualNormSquared > 1e-6) // Greville's recursion for pinv(S) S
                        w(i, j) += (s[i] - f[i]) * (s[j] - f[j]) / residualNormSquared;
                }
                if (rule != onn::Rule::PseudoInverse)
                    w(i, i) = 0;
            }
        }
    }
    for (int i = 0; i < n; ++i)
        w(i, i) = 0;

    const Eigen::ArrayXd maxMagnitudes = scalesRows
                                             ? Eigen::ArrayXd(w.abs().rowwise().maxCoeff())
                                             : Eigen::ArrayXd::Constant(n, w.abs().maxCoeff());
    std::vector<std::int8_t> levels(n * n);
    const auto roundHalfAway = [](double value) {
        return static_cast<std::int8_t>((value < 0 ? -1 : 1) *
                                        std::floor(std::abs(value) + 0.5 + 1e-9));
    };
    for (int i = 0; i < n; ++i) {
        double carry = 0;
        for (int j = 0; j < n && maxMagnitudes[i] >= 1e-9; ++j) {
            const double scaled = 15 * w(i, j) / maxMagnitudes[i];
            std::int8_t& level = levels[i * n + j] = roundHalfAway(scaled);
            if (scalesRows && level == 0 && std::abs(w(i, j)) >= 1e-9) {
                level = roundHalfAway(carry += scaled);
                carry -= level;
            }
        }
    }
    return {n, levels};
}

onn::Weights generateRandomWeights(int neuronCount, int maxMagnitude, RandomGenerator& random)
{
    std::vector<std::int8_t> values(neuronCount * neuronCount);
    for (std::int8_t& value : values)
        value = static_cast<std::int8_t>(random.sampleIndex(2 * maxMagnitude + 1) - maxMagnitude);
    return {neuronCount, values};
}

onn::Phases generateRandomPhases(int count, int levelCount, RandomGenerator& random)
{
    onn::Phases phases(count);
    for (onn::Phase& phase : phases)
        phase = random.sampleIndex(levelCount) * 16 / levelCount;
    return phases;
}

} // namespace oscilab::testing
