// The same workloads as in suite_onn.py.
#include "core/onn/corruption.h"
#include "core/onn/software_engine.h"

#include <benchmark/benchmark.h>

namespace oscilab {
namespace {

std::vector<onn::Pattern> generateBenchmarkPatterns(int neuronCount, RandomGenerator& random)
{
    std::vector<onn::Pattern> patterns(std::max(neuronCount / 10, 2));
    for (onn::Pattern& pattern : patterns)
        pattern = onn::generateRandomPattern(neuronCount, random);
    return patterns;
}

/// Recalls 1,000 cues. Consecutive cues come from different patterns, so none can reuse the state
/// of the previous one.
void benchmarkOnnRecall(benchmark::State& state, onn::Corruption corruption, bool softStart)
{
    const int neuronCount = static_cast<int>(state.range());
    RandomGenerator random(1);
    const std::vector<onn::Pattern> patterns = generateBenchmarkPatterns(neuronCount, random);
    onn::Phases cues;
    for (int k = 0; k < 1000; ++k)
        std::ranges::copy(corruptPhases(onn::toPhases(patterns[k % patterns.size()]),
                                        onn::makeSquarestGrid(neuronCount), corruption, random),
                          std::back_inserter(cues));
    onn::SoftwareEngine engine;
    engine.setWeights(onn::learnWeights(neuronCount, patterns, {onn::Rule::Storkey}));
    while (state.KeepRunning())
        benchmark::DoNotOptimize(engine.recallBatch(cues, {softStart}));
}

void benchmarkOnnLearning(benchmark::State& state)
{
    const int neuronCount = static_cast<int>(state.range(1));
    RandomGenerator random(1);
    const std::vector<onn::Pattern> patterns = generateBenchmarkPatterns(neuronCount, random);
    while (state.KeepRunning())
        benchmark::DoNotOptimize(
            onn::learnWeights(neuronCount, patterns, {onn::allRules[state.range(0)]}));
}

constexpr onn::Corruption flipCorruption{onn::Corruption::Kind::Flip, 0.1};
constexpr onn::Corruption greyCorruption{onn::Corruption::Kind::Grey, 0.25};
const std::vector<std::int64_t> benchmarkNeuronCounts{15, 100, 484, 1024};

BENCHMARK_CAPTURE(benchmarkOnnRecall, flips, flipCorruption, false)
    ->Name("onnRecall/flips")
    ->ArgsProduct({benchmarkNeuronCounts});
BENCHMARK_CAPTURE(benchmarkOnnRecall, grey, greyCorruption, false)
    ->Name("onnRecall/grey")
    ->ArgsProduct({benchmarkNeuronCounts});
BENCHMARK_CAPTURE(benchmarkOnnRecall, soft, greyCorruption, true)
    ->Name("onnRecall/soft")
    ->ArgsProduct({benchmarkNeuronCounts});
BENCHMARK(benchmarkOnnLearning)
    ->Name("onnLearn")
    ->ArgsProduct({{0, 1, 2, 3}, benchmarkNeuronCounts});

} // namespace
} // namespace oscilab
