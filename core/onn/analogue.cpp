#include "core/onn/analogue.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/onn/dense_kernels.h"

namespace oscilab::onn {
namespace {

RowVector sampleNormalRow(Index size, RandomGenerator& random)
{
    RowVector values(size);
    std::ranges::generate(asSpan(values),
                          [&] { return static_cast<float>(random.sampleNormal()); });
    return values;
}

/// Spectral norm of `weights` (at least 1), by power iteration from two seeded start vectors.
float estimateSpectralNorm(const Weights& weights)
{
    RandomGenerator random(0);
    std::array vectors{sampleNormalRow(weights.getNeuronCount(), random),
                       sampleNormalRow(weights.getNeuronCount(), random)};
    std::array products = vectors;
    for (int iteration = 0; iteration < 16; ++iteration) {
        for (RowVector& vector : vectors)
            vector.normalize();
        multiplyVectorPair(weights, vectors[0].data(), vectors[1].data(), products[0].data(),
                           products[1].data());
        std::swap(vectors, products);
    }
    return std::max({vectors[0].norm(), vectors[1].norm(), 1.0F});
}

} // namespace

Setting makeModelSetting(OscillatorModel& model)
{
    return {{"model", "Model", "",
             "The digital network with 16 phase levels, or continuously coupled oscillators with "
             "the same weights."},
            model,
            {"digital", "analogue"}};
}

Settings describeSettings(AnalogueSettings& settings)
{
    return {
        {{"locking", "Locking", "",
          "Analogue model: strength of the second-harmonic injection that locks phases to black or "
          "white, in radians per period."},
         settings.locking,
         0,
         3},
        {{"noise", "Noise", "rad",
          "Analogue model: standard deviation of the phase diffusion over one period. At 0, a "
          "binary cue stays at its equilibrium."},
         settings.noise,
         0,
         1},
        {{"spread", "Spread", "",
          "Analogue model: standard deviation of the oscillators' natural frequencies, in radians "
          "per period."},
         settings.frequencySpread,
         0,
         3},
        {{"coupling", "Coupling", "",
          "Analogue model: coupling strength between the oscillators, in radians per period.",
          true},
         settings.coupling,
         0,
         8},
        {{"duration", "Duration", "periods", "Analogue model: simulated duration.", true},
         settings.duration,
         4,
         maximumPeriods},
    };
}

Settings describeModelSettings(OscillatorModel& model, RecallSettings& digital,
                               AnalogueSettings& analogue)
{
    return concatSettings({{makeModelSetting(model)},
                           withCondition(describeSettings(digital), "with the model digital",
                                         [&model] { return model == OscillatorModel::Digital; }),
                           withCondition(describeSettings(analogue), "with the model analogue",
                                         [&model] { return model == OscillatorModel::Analogue; })});
}

Trajectory computeAnalogueTrajectory(const Network& network, PhaseView cue,
                                     const AnalogueSettings& settings, const Job& job)
{
    constexpr float periodTicks = ticksPerPeriod;
    constexpr float ticksPerRadian = periodTicks / (2 * std::numbers::pi_v<float>);
    constexpr float dt = 1 / periodTicks; // Euler-Maruyama, one step per tick
    const int n = network.grid.getNeuronCount();
    if (std::ssize(cue) != n)
        throw Error("The cue has " + std::to_string(cue.size()) + " phases, but the network has " +
                        std::to_string(n) + " neurons.",
                    "Provide one phase for each neuron.");

    RandomGenerator random(settings.seed);
    RowVector frequencyOffsets =
        static_cast<float>(settings.frequencySpread) * sampleNormalRow(n, random);
    frequencyOffsets.array() -= frequencyOffsets.mean(); // relative to the mean frequency
    const float coupling =
        static_cast<float>(settings.coupling) / estimateSpectralNorm(network.weights);
    const auto locking = static_cast<float>(settings.locking);
    const float noiseScale = static_cast<float>(settings.noise) * std::sqrt(dt);

    const int tickCount = settings.duration * ticksPerPeriod;
    TrajectoryRecorder recorder(network, tickCount + 1);
    RowVector phases(n);
    std::ranges::copy(cue, phases.data());
    Pattern pixels = toPattern(cue);
    int lastChangeTick = 0;
    for (int tick = 1; tick <= tickCount; ++tick) {
        job.reportProgress("Oscillating", static_cast<double>(tick) / tickCount);
        RowVector velocities =
            frequencyOffsets + coupling * recorder.recordFrame((tick - 1) / periodTicks, phases);
        velocities.array() -= locking * (phases.array() * (2 / ticksPerRadian)).sin();
        phases += ticksPerRadian * (dt * velocities + noiseScale * sampleNormalRow(n, random));
        phases.array() -= periodTicks * (phases.array() / periodTicks).floor();

        Pattern currentPixels = toPattern(roundPhases(asSpan(phases)));
        if (currentPixels != pixels)
            lastChangeTick = tick;
        pixels = std::move(currentPixels);
    }
    recorder.recordFrame(settings.duration, phases);

    Termination termination{Status::Timeout, settings.duration};
    if (4 * lastChangeTick <= 3 * tickCount)
        termination = {Status::Steady, std::max(computeCeilDiv(lastChangeTick, ticksPerPeriod), 1)};
    return std::move(recorder).finishTrajectory({roundPhases(asSpan(phases)), termination});
}

} // namespace oscilab::onn
