#include "core/reservoir/auto_oscillator_integrator.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/math/matrix.h"
#include "core/reservoir/auto_oscillator.h"
#include "core/reservoir/auto_oscillator_kernels.h"
#include "core/reservoir/normal_table.h"

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

constexpr double maxStepDamping = 0.6;         // Gamma h; the noise variance is then within 2 %
constexpr double maxSubStepDamping = 0.08;     // Gamma dt
constexpr double maxInjectionPhaseStep = 0.05; // radians
constexpr int maxStepsPerNode = 16384;
constexpr float minPower = 1e-20F; // a noiseless oscillator could not restart from 0

using NodeBlock = Eigen::Array<float, 1, powerMapBlockSize>;

/// The maps of every step of one block of nodes.
class PowerMaps {
public:
    PowerMaps(const AutoOscillator& oscillator, const StnoParameters& timing)
    {
        if (timing.criticalCurrentMa == 0)
            throw Error("The auto-oscillator is undefined for a \"critical-current\" of 0.",
                        "Set \"critical-current\" above 0.");
        const double nodeLengthNs = timing.getNodeLengthNs();
        const double stepsPerNs = computeStepsPerNs(oscillator);
        if (stepsPerNs * nodeLengthNs > maxStepsPerNode)
            throw Error(std::format("A node of {:.4g} ns exceeds the auto-oscillator's limit of {} "
                                    "integration steps, or {:.4g} ns.",
                                    nodeLengthNs, maxStepsPerNode, maxStepsPerNode / stepsPerNs),
                        "Shorten the node, or reduce \"ao-damping\".");
        const double stepCount = std::ceil(stepsPerNs * nodeLengthNs);
        stepNs = nodeLengthNs / stepCount;
        const double subStepCount = std::ceil(std::max(
            timing.subStepCount / stepCount, oscillator.dampingRate * stepNs / maxSubStepDamping));
        parameters_ = {static_cast<float>(oscillator.restSupercriticality),
                       static_cast<float>(oscillator.supercriticalityPerDrive),
                       static_cast<float>(oscillator.nonlinearDamping),
                       static_cast<float>(oscillator.dampingRate * stepNs / subStepCount),
                       static_cast<int>(stepCount),
                       static_cast<int>(subStepCount)};
        noiseVariance =
            static_cast<float>(oscillator.dampingRate * oscillator.thermalPower * stepNs);
        gains.resize(parameters_.stepCount, powerMapBlockSize);
        saturations.resizeLike(gains);
    }

    void updateMaps(const NodeBlock& startDrives, const NodeBlock& endDrives)
    {
        computePowerMaps(parameters_, startDrives.data(), endDrives.data(), gains.data(),
                         saturations.data());
    }

    /// The amplitude after each node, with the noise replaced by its mean power.
    NodeBlock predictAmplitudes(const NodeBlock& startAmplitudes) const
    {
        NodeBlock powers = startAmplitudes.square() + minPower;
        for (Index step = 0; step < gains.rows(); ++step) {
            const NodeBlock gain =
                gains.row(step).array() / (1 + saturations.row(step).array() * powers);
            powers = gain * (powers + noiseVariance) + noiseVariance;
        }
        return powers.sqrt();
    }

    Matrix gains; ///< one row per step
    Matrix saturations;
    double stepNs = 0;
    float noiseVariance = 0; ///< Gamma eta h, of each part of c

private:
    PowerMapParameters parameters_{};
};

/// Up to one block of `values` from `first`, padded with zeros. values[-1] is `precedingValue`.
NodeBlock loadNodeBlock(std::span<const float> values, Index first, float precedingValue = 0)
{
    NodeBlock block = NodeBlock::Zero();
    block[0] = precedingValue;
    const Index skippedCount = first < 0 ? 1 : 0;
    std::copy(values.begin() + (first + skippedCount),
              values.begin() + std::min(first + block.size(), std::ssize(values)),
              block.data() + skippedCount);
    return block;
}

class AutoOscillatorNode final : public ReservoirNode {
public:
    explicit AutoOscillatorNode(const Device& device)
        : oscillator_(device),
          maps_(oscillator_, device.stno),
          subStepCount_(device.stno.subStepCount),
          random_(device.noiseSeed)
    {
    }

    void reset() override { state_.reset(); }
    void seedNoise(std::uint64_t seed) override { random_ = RandomGenerator(seed); }

    void process(std::span<const float> drive, std::span<float> response) override
    {
        const auto scale = static_cast<float>(oscillator_.responseScale);
        const auto storeResponse = [&](Index i, const State& state) {
            response[i] = scale * std::sqrt(state.power);
        };
        // Without injection the power does not depend on the phase.
        if (oscillator_.injectionRate > 0)
            integrateNodes<true>(drive, storeResponse);
        else
            integrateNodes<false>(drive, storeResponse);
    }

    /// Calls visitNode(index, state) after each node.
    template <bool TracksPhase>
    void integrateNodes(std::span<const float> drive, const auto& visitNode)
    {
        if (drive.empty())
            return;
        State state = state_ ? *state_ : makeInitialState(drive.front());
        const NormalTable& normals = getNormalTable();
        const double restPower = oscillator_.computePower(oscillator_.restSupercriticality);
        for (Index first = 0; first < std::ssize(drive); first += powerMapBlockSize) {
            maps_.updateMaps(loadNodeBlock(drive, first - 1, state.lastDrive),
                             loadNodeBlock(drive, first));
            const Index count = std::min<Index>(powerMapBlockSize, std::ssize(drive) - first);
            for (Index i = 0; i < count; ++i) {
                for (Index step = 0; step < maps_.gains.rows(); ++step) {
                    const std::uint64_t bits = random_.nextUint64();
                    advanceState<TracksPhase>(state, maps_.gains(step, i),
                                              maps_.saturations(step, i),
                                              normals[bits % normals.size()],
                                              normals[(bits >> 32) % normals.size()], restPower);
                }
                visitNode(first + i, state);
            }
        }
        state.lastDrive = drive.back();
        state_ = state;
    }

private:
    struct State {
        float power = 0;
        double phase = 0;          ///< as in OscillationTrace
        double injectionPhase = 0; ///< in the same frame
        float lastDrive = 0;
    };

    State makeInitialState(float firstDrive) const
    {
        const double steadyPower = oscillator_.computePower(
            oscillator_.computeSupercriticality(double{firstDrive} / subStepCount_));
        return {std::max(static_cast<float>(std::max(steadyPower, oscillator_.thermalPower)),
                         minPower)};
    }

    /// The standard deviation of the noise that accumulates over a step in which a perturbation
    /// grows by `gain`: Simpson's rule for the integral of gain^(2 t) from 0 to 1.
    float computeNoiseDeviation(float gain) const
    {
        return std::sqrt(maps_.noiseVariance / 6 * (1 + gain * (4 + gain)));
    }

    /// One step, in the frame of c: along it (radial) and across it (tangential).
    template <bool TracksPhase>
    void advanceState(State& state, float mapGain, float mapSaturation, float radialNormal,
                      float tangentialNormal, double restPower) const
    {
        const float compression = 1 / (1 + mapSaturation * state.power);
        const float gain = std::sqrt(mapGain * compression);
        float radial = gain * std::sqrt(state.power) +
                       computeNoiseDeviation(gain * compression) * radialNormal;
        float tangential = computeNoiseDeviation(gain) * tangentialNormal;
        if constexpr (TracksPhase) {
            // The trapezium rule for the integral of N p takes half before the kick, half after.
            const double phasePerPower = -oscillator_.nonlinearShift * maps_.stepNs / 2;
            state.phase += phasePerPower * (state.power - restPower);
            state.injectionPhase -= oscillator_.detuning * maps_.stepNs;
            const double kick = oscillator_.injectionRate * maps_.stepNs;
            radial += static_cast<float>(kick * std::cos(state.injectionPhase - state.phase));
            tangential += static_cast<float>(kick * std::sin(state.injectionPhase - state.phase));
            state.phase += std::atan2(tangential, radial) +
                           phasePerPower * (radial * radial + tangential * tangential - restPower);
        }
        state.power = radial * radial + (tangential * tangential + minPower);
    }

    AutoOscillator oscillator_;
    PowerMaps maps_;
    int subStepCount_;
    RandomGenerator random_;
    std::optional<State> state_;
};

} // namespace

double computeStepsPerNs(const AutoOscillator& oscillator)
{
    // A step of at most 0.4 relaxation times overestimates the linewidth by at most 1.3 %.
    const double stepsPerNs = oscillator.dampingRate / maxStepDamping *
                              std::max(1.0, 3 * std::abs(oscillator.restSupercriticality - 1));
    if (oscillator.injectionRate == 0)
        return stepsPerNs;
    // The power changes by about 0.1 under a drive.
    return std::max(stepsPerNs,
                    (oscillator.dampingRate + oscillator.injectionRate +
                     std::abs(oscillator.detuning) + 0.1 * std::abs(oscillator.nonlinearShift)) /
                        maxInjectionPhaseStep);
}

std::unique_ptr<ReservoirNode> makeAutoOscillatorNode(const Device& device)
{
    return std::make_unique<AutoOscillatorNode>(device);
}

OscillationTrace simulateOscillation(const Device& device, std::span<const float> drive)
{
    OscillationTrace trace;
    AutoOscillatorNode(device).integrateNodes<true>(drive, [&](Index, const auto& state) {
        trace.powers.push_back(state.power);
        trace.phases.push_back(state.phase);
    });
    return trace;
}

void backpropagateAutoOscillator(const Device& device, std::span<const float> drive,
                                 std::span<const float> response, std::span<float> gradient)
{
    // Each node's amplitude is linearised about the recorded one before it, by forward differences
    // in that amplitude and in the node's two drives.
    constexpr float driveStep = 4e-3F;
    constexpr float amplitudeStep = 4e-4F;
    const AutoOscillator oscillator(device);
    PowerMaps maps(oscillator, device.stno);
    const auto scale = static_cast<float>(oscillator.responseScale);
    const auto initialResponse = static_cast<float>(device.computeInitialResponse(drive.front()));

    float gradientFromNextResponse = 0;
    float gradientFromNextStart = 0;
    constexpr Index blockSize = powerMapBlockSize;
    for (Index first = (std::ssize(drive) - 1) / blockSize * blockSize; first >= 0;
         first -= blockSize) {
        const NodeBlock amplitudes = loadNodeBlock(response, first - 1, initialResponse) / scale;
        const NodeBlock starts = loadNodeBlock(drive, first - 1);
        const NodeBlock ends = loadNodeBlock(drive, first);
        maps.updateMaps(starts, ends);
        const NodeBlock predicted = maps.predictAmplitudes(amplitudes);
        const NodeBlock carryOver =
            (maps.predictAmplitudes(amplitudes + amplitudeStep) - predicted) / amplitudeStep;
        maps.updateMaps(starts + driveStep, ends);
        const NodeBlock startSlopes =
            (maps.predictAmplitudes(amplitudes) - predicted) * (scale / driveStep);
        maps.updateMaps(starts, ends + driveStep);
        const NodeBlock endSlopes =
            (maps.predictAmplitudes(amplitudes) - predicted) * (scale / driveStep);

        for (Index i = std::min(blockSize, std::ssize(drive) - first) - 1; i >= 0; --i) {
            const float responseGradient = gradient[first + i] + gradientFromNextResponse;
            gradient[first + i] = endSlopes[i] * responseGradient + gradientFromNextStart;
            gradientFromNextStart = startSlopes[i] * responseGradient;
            gradientFromNextResponse = carryOver[i] * responseGradient;
        }
    }
}

} // namespace oscilab
