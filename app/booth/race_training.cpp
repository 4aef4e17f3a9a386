#include "app/booth/race_training.h"

#include "core/mlp/experiment.h"

#include <numeric>

namespace oscilab::gui {
namespace {

constexpr int raceBarCount = std::tuple_size_v<BarHeights>;
constexpr float spectrumPerBar = 6;       // the task's spectra have a standard deviation of 4
constexpr int maxRaceExampleCount = 8000; // several times the count needed to converge

} // namespace

BarHeights generateBarTargets(RandomGenerator& random)
{
    BarHeights targets;
    const double phase = random.sampleUniform(0, 7);
    const double frequency = random.sampleUniform(0.5, 1.1);
    for (int bar = 0; bar < raceBarCount; ++bar) {
        // The offset keeps every target away from the initial bar height of 0.
        const double height =
            0.6 * std::sin(phase + frequency * bar) + random.sampleUniform(-0.15, 0.15);
        targets[bar] = static_cast<float>(height + std::copysign(0.2, height));
    }
    return targets;
}

int countBarsOnTarget(const BarHeights& bars, const BarHeights& targets)
{
    return std::inner_product(
        bars.begin(), bars.end(), targets.begin(), 0, std::plus(),
        [](float bar, float target) { return std::abs(bar - target) <= barTargetTolerance; });
}

BarHeights RaceTrainingRun::interpolateBars(double exampleCount) const
{
    const double framePosition = exampleCount / examplesPerFrame;
    const auto frameIndex = static_cast<std::size_t>(framePosition);
    if (frameIndex + 1 >= frames.size())
        return frames.back();
    BarHeights bars;
    std::ranges::transform(
        frames[frameIndex], frames[frameIndex + 1], bars.begin(), [&](float from, float to) {
            return std::lerp(from, to, static_cast<float>(framePosition - frameIndex));
        });
    return bars;
}

RaceTrainingRun trainRaceNetwork(const BarHeights& targets, int seed, const Backend& backend,
                                 const Job& job)
{
    // Use the FPGA core's arithmetic, so that board and software give identical results.
    MlpConfig config{.training = {.pointCount = raceBarCount,
                                  .exampleCount = maxRaceExampleCount,
                                  .seed = seed}};
    config.applyBoardDefaults();

    Matrix spectrum = Matrix::Zero(1, 2 * raceBarCount);
    spectrum.leftCols(raceBarCount) = spectrumPerBar * asRowVector(targets);
    RaceTrainingRun race;
    config.selectStepSize = [&](mlp::Trainer& trainer) {
        // The inverse transform is the transpose divided by the number of points.
        const Matrix signal =
            computeProduct(spectrum, trainer.getTask().transform.transpose()) / raceBarCount;
        const Matrix output = trainer.getLearner().infer(signal) / spectrumPerBar;
        std::copy_n(output.data(), raceBarCount, race.frames.emplace_back().begin());
        return countBarsOnTarget(race.frames.back(), targets) == raceBarCount
                   ? 0
                   : RaceTrainingRun::examplesPerFrame;
    };
    race.elapsedSeconds = run(config, backend, job).getPrimaryResult().seconds;
    return race;
}

} // namespace oscilab::gui
