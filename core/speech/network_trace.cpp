#include "core/speech/network_trace.h"

#include "core/reservoir/waveform_simulation.h"

#include <algorithm>
#include <cmath>

namespace oscilab::speech {

Index FrameSeries::findNearestFrame(double seconds) const
{
    return std::clamp<Index>(std::lround((seconds - start) / hop), 0, values.rows() - 1);
}

FrameSeries FrameSeries::extractInterval(double startSeconds, double endSeconds) const
{
    if (values.rows() == 0)
        return *this;
    const auto toRow = [&](double seconds) {
        return static_cast<Index>(
            std::clamp<double>(std::round((seconds - start) / hop), 0, values.rows()));
    };
    const Index first = toRow(startSeconds);
    return {values.middleRows(first, std::max(toRow(endSeconds + hop), first) - first),
            getFrameTime(first), hop};
}

void FrameSeries::appendSeries(const FrameSeries& next)
{
    if (values.rows() == 0) {
        *this = next;
    } else if (next.values.rows() > 0) {
        values.conservativeResize(values.rows() + next.values.rows(), Eigen::NoChange);
        values.bottomRows(next.values.rows()) = next.values;
    }
}

NetworkTrace NetworkTrace::extractInterval(double startSeconds, double endSeconds) const
{
    NetworkTrace part{.features = features.extractInterval(startSeconds, endSeconds),
                      .probabilities = probabilities.extractInterval(startSeconds, endSeconds)};
    for (const auto& [drive, state] : passes)
        part.passes.emplace_back(drive.extractInterval(startSeconds, endSeconds),
                                 state.extractInterval(startSeconds, endSeconds));
    return part;
}

void NetworkTrace::appendTrace(const NetworkTrace& next)
{
    features.appendSeries(next.features);
    probabilities.appendSeries(next.probabilities);
    passes.resize(next.passes.size());
    for (std::size_t index = 0; index < passes.size(); ++index) {
        passes[index].drive.appendSeries(next.passes[index].drive);
        passes[index].state.appendSeries(next.passes[index].state);
    }
}

NetworkTrace traceNetwork(const nn::Network& network, Index labelCount, FrameSeries features,
                          std::vector<float> loudness, const nn::ExecutionContext& context)
{
    const nn::ForwardPass forwardPass(
        network, nn::Batch::fromSequence(features.values, std::move(loudness)), context);
    FrameSeries timing{{}, features.start, features.hop};
    const auto makeFrameSeries = [&](Matrix values) {
        return FrameSeries{std::move(values), timing.start, timing.hop};
    };
    NetworkTrace trace{std::move(features)};
    for (std::size_t i = 0; i < network.size(); ++i) {
        const nn::Layer& layer = network[i];
        if (const auto* stack = std::get_if<nn::FrameStack>(&layer)) {
            timing.start +=
                stack->centred ? 0 : timing.hop * (stack->tapCount - 1) * stack->spacing / 2;
            timing.hop *= stack->stride;
        } else if (const auto* pool = std::get_if<nn::MaxPool>(&layer)) {
            timing.start += timing.hop * (pool->size - 1) / 2;
            timing.hop *= pool->size;
        } else if (std::holds_alternative<nn::OscillatorLayer>(layer)) {
            trace.passes.push_back({makeFrameSeries(forwardPass.activations[i].values),
                                    makeFrameSeries(forwardPass.activations[i + 1].values)});
        }
    }
    trace.probabilities =
        makeFrameSeries(nn::computeSoftmax(nn::computeFrameScores(network, forwardPass, context))
                            .leftCols(labelCount));
    return trace;
}

TransientResponse simulateFrameTransient(const ReservoirPass& pass, Index frame,
                                         const Device& device)
{
    constexpr Index maxWarmUpFrameCount = 50;
    const Index nodeCount = pass.drive.values.cols();
    const Index warmUpCount = std::min(frame, maxWarmUpFrameCount) * nodeCount;
    return simulateTransient(
        device, nodeCount,
        asSpan(pass.drive.values).subspan(frame * nodeCount - warmUpCount, warmUpCount + nodeCount),
        warmUpCount, warmUpCount + nodeCount);
}

} // namespace oscilab::speech
