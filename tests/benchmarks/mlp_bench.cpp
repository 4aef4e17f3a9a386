// The Oscilab benchmarks that suite_mlp.py runs.
#include "core/io/numeric_table.h"
#include "core/mlp/training.h"

#include <benchmark/benchmark.h>

namespace oscilab {
namespace {

/// Time per example, from its generation to its contribution to the windowed NMSE. The arguments
/// are the DFT point count, the hidden layer width and the delay.
void trainMlp(benchmark::State& state, mlp::Preset preset)
{
    constexpr int batchSize = 4096;
    mlp::Trainer trainer({.pointCount = static_cast<int>(state.range(0)),
                          .firstHiddenWidth = static_cast<int>(state.range(1)),
                          .rule = {preset, {}, static_cast<int>(state.range(2))},
                          .exampleCount = std::numeric_limits<int>::max()});
    trainer.disableIntermediateScoring();
    trainer.advanceTraining(batchSize);
    while (state.KeepRunningBatch(batchSize))
        trainer.advanceTraining(batchSize);
    if (trainer.isFinished())
        state.SkipWithError("Training diverged.");
}

/// Time to generate one example, which is added to each peer implementation's time.
void generateMlpExamples(benchmark::State& state)
{
    constexpr int batchSize = 128;
    const auto task =
        mlp::LearningTask::fromSettings({.pointCount = static_cast<int>(state.range(0))});
    mlp::ExampleStream stream(*task, 1);
    mlp::ExampleBatch examples;
    while (state.KeepRunningBatch(batchSize))
        stream.fillBatch(examples, batchSize);
}

/// Not timed. Writes to the working directory the weights and examples that the reference
/// implementation needs to repeat a training run.
void recordMlpTraining(benchmark::State& state)
{
    const mlp::TrainingSettings settings{.rule = {mlp::Preset::Paper}, .exampleCount = 1 << 18};
    mlp::Trainer trainer(settings);
    const auto writeWeights = [&](const char* name) {
        const auto& layers = trainer.getResult().network.layers;
        writeNumericTable(name,
                          (Matrix(64, 32) << layers[0].weights, layers[1].weights).finished());
    };
    writeWeights("start.npy");
    while (state.KeepRunning())
        trainer.advanceTraining(settings.exampleCount);
    writeWeights("end.npy");
    mlp::ExampleBatch examples;
    mlp::ExampleStream(trainer.getTask(), settings.seed).fillBatch(examples, settings.exampleCount);
    writeNumericTable("inputs.npy", examples.inputs);
    writeNumericTable("targets.npy", examples.targets);
}

BENCHMARK(generateMlpExamples)->Arg(10)->Arg(16)->Arg(32);
BENCHMARK(recordMlpTraining)->Iterations(1);
BENCHMARK_CAPTURE(trainMlp, paper, mlp::Preset::Paper)
    ->Args({16, 32, 41})
    ->Args({16, 32, 0})
    ->Args({10, 50, 41})
    ->Args({32, 128, 41});
BENCHMARK_CAPTURE(trainMlp, general, mlp::Preset::General)->Args({16, 32, 41});

} // namespace
} // namespace oscilab
