#include "core/reservoir/waveform_simulation.h"

#include "core/base/random.h"
#include "core/math/matrix.h"
#include "core/reservoir/device_model.h"
#include "core/reservoir/node_kernels.h"
#include "core/reservoir/normal_table.h"
#include "core/reservoir/readout_circuit.h"

#include <algorithm>
#include <bit>

namespace oscilab {
namespace {

constexpr double slopeStep = 0.25; // in drive units
constexpr std::size_t maxOpenLoopChunkSize = 1 << 17;

/// The drive added per volt of deviation from the response at zero drive.
double computeLoopGain(const Device& device)
{
    const double idleResponse = device.computeSteadyResponse(0);
    const double upperDelta = device.computeSteadyResponse(slopeStep) - idleResponse;
    const double lowerDelta = idleResponse - device.computeSteadyResponse(-slopeStep);
    const double slope = (std::abs(upperDelta) + std::abs(lowerDelta)) / (2 * slopeStep);
    return slope > 0 ? device.feedback / std::copysign(slope, upperDelta + lowerDelta) : 0;
}

RandomGenerator makeNoiseGenerator(std::span<const float> drive)
{
    RandomGenerator random(drive.size());
    for (const float sample : drive.first(std::min<std::size_t>(drive.size(), 64)))
        random = RandomGenerator(random.nextUint64(), std::bit_cast<std::uint32_t>(sample));
    return random;
}

/// Replaces the response of `transient` with that of the device's own equations, which are run from
/// up to `maxWarmUpCount` samples before `first`.
void integrateOwnDynamics(Device device, std::span<const float> drive, std::size_t first,
                          std::size_t end, TransientResponse& transient)
{
    constexpr std::size_t maxWarmUpCount = 256;
    const std::size_t start = first - std::min(first, maxWarmUpCount);
    const std::vector<float> subStepDrive =
        integrateTransient(device, drive.subspan(start, end - start), 0, 0).drive;
    std::vector<float> response(subStepDrive.size());
    device.stno.subStepCount = 1;
    makeSoftwareNode(device)->process(subStepDrive, response);
    transient.response.assign_range(std::span(response).last(transient.drive.size()));
}

} // namespace

WaveformSimulator::WaveformSimulator(ReservoirNode& node, const Device& device, Index nodeCount,
                                     RandomGenerator noiseSource)
    : node_(node),
      inputRandom_(noiseSource),
      readoutRandom_(noiseSource.nextUint64(), device.noiseSeed),
      readout_(device),
      loopGain_(static_cast<float>(device.feedback != 0 ? computeLoopGain(device) : 0)),
      idleResponse_(static_cast<float>(device.computeSteadyResponse(0))),
      noiseScale_(static_cast<float>(device.noiseMv / device.stno.amplitudeMv)),
      driveLimit_(device.getDriveLimit()),
      threshold_(static_cast<float>(device.getThresholdDrive().value_or(HUGE_VAL))),
      delayLine_(device.feedback != 0 ? nodeCount + device.feedbackOffset : 0, idleResponse_)
{
    node.reset();
    node.seedNoise(readoutRandom_.nextUint64());
}

DriveStatistics WaveformSimulator::applyDrive(std::span<const float> drive,
                                              std::span<float> response, WaveformTrace* trace)
{
    // The feedback for a chunk as long as the delay depends only on responses from earlier chunks.
    const bool hasLoop = !delayLine_.empty();
    const std::size_t maxChunkSize = hasLoop ? delayLine_.size() : maxOpenLoopChunkSize;
    DriveStatistics statistics;
    for (std::size_t first = 0; first < drive.size(); first += maxChunkSize) {
        const std::size_t count = std::min(maxChunkSize, drive.size() - first);
        const std::span<float> chunkResponse = response.subspan(first, count);
        std::span<const float> chunkDrive = drive.subspan(first, count);
        chunk_.resize(count);
        if (hasLoop) {
            Eigen::Map<RowVector>(chunk_.data(), std::ssize(chunk_)) =
                asRowVector(chunkDrive).array() +
                loopGain_ *
                    (asRowVector(std::span(delayLine_).first(count)).array() - idleResponse_);
            chunkDrive = chunk_;
        }
        statistics += limitDrive(chunkDrive, driveLimit_, threshold_, chunk_.data());
        if (noiseScale_ > 0) {
            const NormalTable& normals = getNormalTable();
            for (float& sample : chunk_)
                sample += noiseScale_ * normals[inputRandom_.nextUint64() % normals.size()];
        }
        node_.process(chunk_, chunkResponse);
        if (trace) {
            trace->effectiveDrive.append_range(chunk_);
            trace->deviceResponse.append_range(chunkResponse);
        }
        readout_.measureResponse(chunkResponse, readoutRandom_);
        if (hasLoop)
            std::ranges::copy(chunkResponse,
                              std::ranges::shift_left(delayLine_, std::ssize(chunk_)).end());
    }
    return statistics;
}

DriveStatistics simulateWaveform(ReservoirNode& node, const Device& device, Index nodeCount,
                                 std::span<const float> drive, std::span<float> response,
                                 WaveformTrace* trace)
{
    return WaveformSimulator(node, device, nodeCount, makeNoiseGenerator(drive))
        .applyDrive(drive, response, trace);
}

TransientResponse simulateTransient(const Device& device, Index nodeCount,
                                    std::span<const float> drive, std::size_t first,
                                    std::size_t end)
{
    std::vector<float> response(drive.size());
    WaveformTrace trace;
    simulateWaveform(*makeSoftwareNode(device), device, nodeCount, drive, response, &trace);
    const std::span<const float> effectiveDrive = trace.effectiveDrive;
    TransientResponse transient =
        integrateTransient(device, effectiveDrive.subspan(first, end - first),
                           first > 0 ? effectiveDrive[first - 1] : 0,
                           first > 0 ? trace.deviceResponse[first - 1]
                                     : device.computeInitialResponse(effectiveDrive.front()));
    if (device.getModel().dynamics)
        integrateOwnDynamics(device, effectiveDrive, first, end, transient);
    return transient;
}

} // namespace oscilab
