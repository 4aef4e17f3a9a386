#include "core/onn/trajectory.h"

#include "core/onn/dense_kernels.h"

#include <numbers>

namespace oscilab::onn {

Index Trajectory::findFrameIndex(double time) const
{
    return std::max<Index>(std::ranges::upper_bound(times, time) - times.begin() - 1, 0);
}

std::vector<float> Trajectory::getPhasesAt(double time) const
{
    const auto frame = phases.row(findFrameIndex(time));
    return {frame.begin(), frame.end()};
}

TrajectoryRecorder::TrajectoryRecorder(const Network& network, int frameCount)
    : network_(network), cosines_(frameCount, network.grid.getNeuronCount())
{
    totalWeight_ = std::max(network.weights.computeTotalCoupling(), 1.0);
    trajectory_.phases.resizeLike(cosines_);
}

RowVector TrajectoryRecorder::recordFrame(double time, const RowVector& phasesInTicks)
{
    const RowVector angles = phasesInTicks * (2 * std::numbers::pi_v<float> / ticksPerPeriod);
    const RowVector cosines = angles.array().cos();
    const RowVector sines = angles.array().sin();
    RowVector coupledCosines(angles.size());
    RowVector coupledSines(angles.size());
    multiplyVectorPair(network_.weights, cosines.data(), sines.data(), coupledCosines.data(),
                       coupledSines.data());

    const Index frameIndex = std::ssize(trajectory_.times);
    cosines_.row(frameIndex) = cosines;
    trajectory_.phases.row(frameIndex) = phasesInTicks;
    trajectory_.times.push_back(time);
    trajectory_.energies.push_back(static_cast<float>(
        -(cosines.dot(coupledCosines) + sines.dot(coupledSines)) / totalWeight_));
    return cosines.cwiseProduct(coupledSines) - sines.cwiseProduct(coupledCosines);
}

Trajectory TrajectoryRecorder::finishTrajectory(RecallResult recall) &&
{
    Matrix patterns(std::ssize(network_.storedPatterns), cosines_.cols());
    for (Index k = 0; k < patterns.rows(); ++k)
        std::ranges::copy(network_.storedPatterns[k].pattern, patterns.row(k).data());
    trajectory_.overlaps =
        computeProduct(cosines_, patterns.transpose()) / static_cast<float>(cosines_.cols());
    trajectory_.recall = std::move(recall);
    return std::move(trajectory_);
}

Trajectory computeDigitalTrajectory(const Network& network, PhaseView cue,
                                    const RecallSettings& settings, Engine& engine)
{
    Trace trace = engine.traceRecall(cue, settings);
    RecallResult recall = trace.toRecallResult();
    if (settings.softStart)
        trace.phases.emplace(trace.phases.begin(), cue.begin(), cue.end());

    TrajectoryRecorder recorder(network, static_cast<int>(trace.phases.size()));
    RowVector frame(cue.size());
    double time = settings.softStart ? -1 : 0;
    for (const Phases& phases : trace.phases) {
        std::ranges::copy(phases, frame.data());
        recorder.recordFrame(time++, frame);
    }
    return std::move(recorder).finishTrajectory(std::move(recall));
}

Phases roundPhases(std::span<const float> phasesInTicks)
{
    Phases phases(phasesInTicks.size());
    std::ranges::transform(phasesInTicks, phases.begin(),
                           [](float phase) { return std::lround(phase) % ticksPerPeriod; });
    return phases;
}

} // namespace oscilab::onn
