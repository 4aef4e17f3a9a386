#include "hw/board/cores/onn_selftest.h"

#include "core/onn/learning.h"
#include "core/onn/software_engine.h"
#include "hw/board/cores/selftest_support.h"

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

constexpr int recallsPerNetwork = 10;

/// Symmetric networks mostly converge or cycle, asymmetric ones mostly time out, and small weights
/// produce ties.
onn::Weights makeRandomWeights(RandomGenerator& random, int neuronCount, bool symmetric)
{
    const int maxMagnitude = random.sampleBernoulli(0.3) ? 1 : onn::maximumWeight;
    std::vector<std::int8_t> values(neuronCount * neuronCount);
    for (std::int8_t& value : values)
        value = static_cast<std::int8_t>(random.sampleIndex(2 * maxMagnitude + 1) - maxMagnitude);
    for (int to = 0; symmetric && to < neuronCount; ++to)
        for (int from = 0; from <= to; ++from)
            values[to * neuronCount + from] =
                from == to ? std::int8_t{0} : values[from * neuronCount + to];
    return {neuronCount, std::move(values)};
}

/// Returns a binary cue, or one that includes some or all of the other phase classes.
onn::Phases makeRandomCue(RandomGenerator& random, int neuronCount)
{
    const int classBits = random.sampleBernoulli(0.3)   ? 0
                          : random.sampleBernoulli(0.5) ? 7
                                                        : random.sampleIndex(8);
    const int shift = classBits == 0 ? 0 : random.sampleIndex(8);
    onn::Phases cue(neuronCount);
    for (onn::Phase& phase : cue)
        phase = ((random.sampleIndex(16) & (8 | classBits)) + shift) % onn::ticksPerPeriod;
    return cue;
}

std::string describeFirstMismatch(const onn::Trace& board, const onn::Trace& software)
{
    for (std::size_t k = 0; k < std::min(board.phases.size(), software.phases.size()); ++k) {
        const auto [actual, expected] = std::ranges::mismatch(board.phases[k], software.phases[k]);
        if (actual != board.phases[k].end())
            return std::format("period {}, neuron {}: phase {} on the board, {} in software", k,
                               actual - board.phases[k].begin(), *actual, *expected);
    }
    if (board == software)
        return {};
    return std::format("{} after period {} on the board, {} after period {} in software",
                       toString(board.status), board.phases.size() - 1, toString(software.status),
                       software.phases.size() - 1);
}

} // namespace

OnnComparison compareOnn(onn::Engine& engine, const OnnSelftestSettings& settings, int seed,
                         const Job& job)
{
    OnnComparison result;
    onn::SoftwareEngine software;
    for (; result.recallCount < settings.recallCount; ++result.recallCount) {
        job.reportProgress("Comparing the ONN",
                           static_cast<double>(result.recallCount) / settings.recallCount);
        RandomGenerator random(seed, result.recallCount);
        if (result.recallCount % recallsPerNetwork == 0) {
            const int networkIndex = result.recallCount / recallsPerNetwork;
            const int neuronLimit = std::min(engine.capacity(), settings.maxNeuronCount);
            const int neuronCount =
                networkIndex == 1 ? neuronLimit
                                  : static_cast<int>(sampleLogUniform(random, 1, neuronLimit + 1));
            const onn::Weights weights =
                makeRandomWeights(random, neuronCount, networkIndex % 3 != 2);
            software.setWeights(weights);
            engine.setWeights(weights);
        }
        const onn::Phases cue = makeRandomCue(random, engine.getNeuronCount());
        onn::RecallSettings recall{.softStart = random.sampleBernoulli(0.5)};
        if (settings.testsModes && random.sampleBernoulli(0.15))
            recall.phaseStep = 1 + random.sampleIndex(onn::maxPhaseStep - 1);
        const onn::Trace expected = software.traceRecall(cue, recall);
        if (const auto mismatch = describeFirstMismatch(engine.traceRecall(cue, recall), expected);
            !mismatch.empty()) {
            result.difference =
                std::format("recall {} ({} neurons, soft start {}), {}", result.recallCount,
                            engine.getNeuronCount(), recall.softStart ? "on" : "off", mismatch);
            break;
        }
        if (settings.testsModes && result.recallCount % recallsPerNetwork == 0) {
            const onn::NoisyPeriods periods{
                1 + random.sampleIndex(4),
                static_cast<int>(sampleLogUniform(random, 1, onn::NoisyPeriods::maxNoiseAmplitude)),
                static_cast<std::uint32_t>(random.nextUint64() | 1)};
            if (engine.optimisePhases(cue, periods) != software.optimisePhases(cue, periods)) {
                result.difference = std::format(
                    "optimisation after recall {} ({} neurons, noise {})", result.recallCount,
                    engine.getNeuronCount(), periods.noiseAmplitude);
                break;
            }
        }
        ++result.statusCounts[static_cast<std::size_t>(expected.status)];
    }
    return result;
}

LearningComparison compareLearning(onn::Engine& engine, const OnnSelftestSettings& settings,
                                   int seed, const Job& job)
{
    constexpr int networkCount = 4;
    constexpr int patternsPerNetwork = 5;
    constexpr int paperNeuronCount = 15;
    LearningComparison result;
    onn::SoftwareEngine software;
    for (int networkIndex = 0; networkIndex < networkCount; ++networkIndex) {
        const bool timed = networkIndex < 2;
        const onn::Rule rule = networkIndex % 2 == 0 ? onn::Rule::Hebbian : onn::Rule::Storkey;
        const int neuronCount =
            std::min(engine.capacity(), timed ? paperNeuronCount : settings.maxNeuronCount);
        RandomGenerator random(seed, networkIndex);
        onn::IncrementalLearner learner(neuronCount, rule);
        for (std::vector<onn::Pattern> patterns; patterns.size() < patternsPerNetwork;
             ++result.stepCount) {
            job.reportProgress("Comparing the learning",
                               1.0 * result.stepCount / (networkCount * patternsPerNetwork));
            learner.learnPattern(
                patterns.emplace_back(onn::toPattern(makeRandomCue(random, neuronCount))));
            software.setWeights(learner.getWeights());
            const onn::OnChipLearning learned = engine.learnOnChip(patterns, rule).value();
            const onn::Phases cue = makeRandomCue(random, neuronCount);
            const std::string mismatch = learned.weights != learner.getWeights()
                                             ? "the weights differ from the software's"
                                             : describeFirstMismatch(engine.traceRecall(cue, {}),
                                                                     software.traceRecall(cue, {}));
            if (!mismatch.empty()) {
                result.difference = std::format("{} on {} neurons, pattern {}: {}", toString(rule),
                                                neuronCount, patterns.size(), mismatch);
                return result;
            }
            if (timed) {
                result.computeSeconds += learned.computeSeconds / (2 * patternsPerNetwork);
                result.transferSeconds += learned.transferSeconds / (2 * patternsPerNetwork);
            }
        }
    }
    return result;
}

} // namespace oscilab
