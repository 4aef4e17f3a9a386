#include "core/data_lab/reservoir.h"

#include "core/base/random.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace oscilab::data {

Reservoir makeDelayLine(Index inputCount, int tapCount)
{
    return {.tapCount = tapCount, .mask = Matrix(inputCount * tapCount, 0)};
}

ReservoirSettings::ReservoirSettings()
{
    device.stno.amplitudeMv = Drive().amplitudeMv;
    device.stno.subStepCount = 5;
    device.driveLimitMv = thesisPeakDriveMv;
}

Settings ReservoirSettings::getSettings(Settings tableSettings, std::string& encoding)
{
    Settings all = concatSettings(
        {{{{"nodes", "Virtual nodes", "", "The number of virtual nodes that share the device.",
            false, 10, 1000},
           nodeCount,
           1,
           4096},
          {{"tune", "Tune the drive", "",
            "Choose the amplitude, the mask bias, the feedback and the taps on validation data."},
           tunesDrive},
          {{"taps", "Taps", "rows", "The number of latest rows that the mask reads."},
           tapCount,
           1,
           200},
          {{"mask-bias", "Mask bias", "",
            "The maximum constant that the mask adds to a node's drive, whose root mean square is "
            "otherwise 1."},
           maskBias,
           0,
           10},
          makeSeedSetting(seed),
          {{"penalty", "Ridge penalty", "", "0 selects it on validation data.", true},
           penalty,
           0,
           1000},
          {{"node-length", "Node length", "ns", "How long each virtual node drives the device.",
            true},
           nodeLengthNs,
           0.001,
           1e10}},
         omitSettings(describeSettings(device), {"sub-step"}),
         std::move(tableSettings)});
    addCondition(all, {"amplitude", "mask-bias", "feedback", "feedback-offset", "taps"},
                 "with --tune off", [this] { return !tunesDrive; });
    return addCurveSettings(std::move(all), curveFile, curveImport, encoding, device, [this] {
        device.stno.amplitudeMv = Drive().amplitudeMv * computeAmplitudeScale(device);
        nodeLengthNs = std::clamp(5 * device.getRelaxationTimeNs(), 0.001, 1e10);
    });
}

std::vector<Drive> ReservoirSettings::listDrives() const
{
    if (!tunesDrive)
        return {getDrive()};
    // From a smooth response, for precise data, to one that crosses the threshold and outweighs
    // noise.
    constexpr std::array<std::pair<double, double>, 5> levels{
        {{5, 7}, {9, 6}, {10, 2.5}, {23, 1.25}, {58, 1}}};
    constexpr std::array<std::pair<int, double>, 5> memories{
        {{1, 0}, {2, 0}, {4, -0.6}, {14, 0}, {30, 0}}};
    std::vector<Drive> drives;
    for (const auto& [taps, feedback] : memories)
        for (const auto& [amplitudeMv, bias] : levels)
            drives.push_back({amplitudeMv * computeAmplitudeScale(device), bias, feedback, taps});
    return drives;
}

Reservoir ReservoirSettings::makeReservoir(Index inputCount, const Drive& drive) const
{
    constexpr Index maxMaskInputCount = 2048;
    const auto taps =
        static_cast<int>(std::clamp<Index>(maxMaskInputCount / inputCount, 1, drive.tapCount));
    Reservoir reservoir{device, taps, Matrix(inputCount * taps, nodeCount), RowVector(nodeCount)};
    reservoir.device.stno.amplitudeMv = drive.amplitudeMv;
    reservoir.device.stno.subStepNs = nodeLengthNs / device.stno.subStepCount;
    reservoir.device.feedback = drive.feedback;
    reservoir.device.noiseSeed = seed;

    // The oldest tap has a tenth of the present row's weight.
    RandomGenerator random(seed);
    for (Index row = 0; row < reservoir.mask.rows(); ++row) {
        const Index tap = row / inputCount;
        const double gain = std::pow(0.1, static_cast<double>(tap) / std::max(taps, 10));
        for (float& weight : reservoir.mask.row(row))
            weight = static_cast<float>(gain * random.sampleUniform(-1, 1));
    }
    reservoir.mask *= std::sqrt(static_cast<float>(nodeCount)) / reservoir.mask.norm();
    for (float& bias : reservoir.maskBias)
        bias = static_cast<float>(drive.maskBias * random.sampleUniform(-1, 1));
    return reservoir;
}

std::string formatChosenSettings(const Drive& drive, double penalty)
{
    return std::format(
        "amplitude {:.4g} mV, mask-bias {:g}, feedback {:g}, taps {} and penalty {:g}",
        drive.amplitudeMv, drive.maskBias, drive.feedback, drive.tapCount, penalty);
}

ReservoirStream::ReservoirStream(const Reservoir& reservoir, const Backend& backend,
                                 std::uint64_t noiseStream)
    : reservoir_(reservoir)
{
    if (reservoir.getNodeCount() == 0)
        return;
    node_ = backend.getNodeFactory()(reservoir.device);
    simulator_.emplace(*node_, reservoir.device, reservoir.getNodeCount(),
                       RandomGenerator(noiseStream));
}

Matrix ReservoirStream::pushRows(const Eigen::Ref<const Matrix>& inputs)
{
    const Index nodeCount = reservoir_.getNodeCount();
    const Index tapValueCount = reservoir_.mask.rows();
    if (taps_.size() == 0 && inputs.rows() > 0)
        taps_ = inputs.row(0).replicate(1, reservoir_.tapCount);
    Matrix features(inputs.rows(), reservoir_.getFeatureCount());
    for (Index row = 0; row < inputs.rows(); ++row) {
        std::ranges::shift_right(asSpan(taps_), inputs.cols());
        taps_.head(inputs.cols()) = inputs.row(row);
        features.row(row).tail(tapValueCount) = taps_;
    }
    if (!simulator_)
        return features;
    Matrix drive = computeProduct(features.rightCols(tapValueCount), reservoir_.mask);
    drive.rowwise() += reservoir_.maskBias;
    Matrix states(drive.rows(), nodeCount);
    simulator_->applyDrive(asSpan(drive), asSpan(states));
    features.leftCols(nodeCount) = states;
    return features;
}

} // namespace oscilab::data
