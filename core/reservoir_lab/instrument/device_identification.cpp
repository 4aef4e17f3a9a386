#include "core/reservoir_lab/instrument/device_identification.h"

#include "core/math/least_squares.h"
#include "core/reservoir/device_model.h"
#include "core/reservoir/readout_circuit.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace oscilab {
namespace {

using Eigen::VectorXd;

/// The response to a drive, in the trace's unit.
using Simulation = std::function<RowVector(const std::vector<float>& drive)>;

/// The segments that the traces contain, each split into a training part and a held-out last
/// quarter.
class IdentificationData {
public:
    IdentificationData(const DriveManifest& manifest, std::span<const AlignedTrace> traces)
        : firstNode_(manifest.layout.getPayloadOffset())
    {
        constexpr Index maxNodeCount = 80'000;
        Index remainingCount = maxNodeCount;
        for (const AlignedTrace& aligned : traces) {
            for (const auto& match : aligned.matches) {
                const Index count =
                    std::min(manifest.layout.segments[match.segmentIndex].frameCount *
                                 manifest.layout.nodeCount,
                             remainingCount);
                if (count < 100 && !records_.empty())
                    continue;
                remainingCount -= count;
                std::vector<float> drive =
                    makeSegmentDrive(manifest.dataset, manifest.layout, match.segmentIndex);
                drive.resize(firstNode_ + count);
                const auto peak =
                    static_cast<float>(1e3 * manifest.peakVolts / manifest.device.stno.amplitudeMv);
                for (float& value : drive)
                    value = std::clamp(value, -peak, peak);
                records_.push_back({&aligned.trace, match, std::move(drive), count * 3 / 4});
            }
        }
        const RowVector measured = sampleTraces(0, false);
        mean = measured.cast<double>().mean();
        deviation = std::sqrt((measured.array().cast<double>() - mean).square().mean());
        // Averaging over many nodes gives the sign of the gain, whatever the delay.
        const RowVector smoothed = predictResponse(
            [](const std::vector<float>& drive) {
                RowVector response = asRowVector(drive);
                for (Index i = 1; i < response.size(); ++i)
                    response[i] = std::lerp(response[i - 1], response[i], 0.2F);
                return response;
            },
            false);
        slopeSign =
            std::copysign(1, (measured.array() - static_cast<float>(mean)).matrix().dot(smoothed));
    }

    RowVector sampleTraces(double delay, bool isHeldOut) const
    {
        return concatenateParts(isHeldOut, [&](const Record& record, Index first, Index count) {
            const auto& match = record.match;
            return record.trace->resampleMeans(
                match.startTime + delay + static_cast<double>(first + 1) * match.clockRatio,
                match.clockRatio, count, 0.5);
        });
    }

    RowVector predictResponse(const Simulation& simulate, bool isHeldOut) const
    {
        return concatenateParts(
            isHeldOut, [&](const Record& record, Index first, Index count) -> RowVector {
                return simulate({record.drive.begin(), record.drive.begin() + first + count})
                    .tail(count);
            });
    }

    /// The first of `parameters` is the delay.
    VectorXd fitParameters(const std::function<Simulation(const VectorXd&)>& makeSimulation,
                           const VectorXd& parameters, int iterationCount, const Job& job) const
    {
        return minimiseSquares(
            [&](const VectorXd& values) -> RowVector {
                return (predictResponse(makeSimulation(values), false) -
                        sampleTraces(values[0], false)) /
                       static_cast<float>(deviation);
            },
            parameters, iterationCount, job);
    }

    IdentifiedDevice evaluateFit(Device device, const Simulation& simulate, double delay) const
    {
        const RowVector errors = predictResponse(simulate, false) - sampleTraces(delay, false);
        return {.device = std::move(device),
                .delayNodeCount = delay,
                .trainingError = std::sqrt(errors.array().cast<double>().square().mean()),
                .measured = sampleTraces(delay, true),
                .predicted = predictResponse(simulate, true)};
    }

    double mean = 0;
    double deviation = 0;
    double slopeSign = 1;

private:
    struct Record {
        const tasks::ScopeTrace* trace;
        tasks::TraceReader::SegmentMatch match;
        std::vector<float> drive; ///< from the segment's start
        Index trainingCount;
    };

    RowVector
    concatenateParts(bool isHeldOut,
                     const std::function<RowVector(const Record&, Index, Index)>& getPart) const
    {
        std::vector<float> values;
        for (const Record& record : records_) {
            const Index split = firstNode_ + record.trainingCount;
            values.append_range(isHeldOut ? getPart(record, split, std::ssize(record.drive) - split)
                                          : getPart(record, firstNode_, record.trainingCount));
        }
        return asRowVector(values);
    }

    Index firstNode_;
    std::vector<Record> records_;
};

/// A noiseless device of `kind`, with the drive's timing and range.
Device makeBlankDevice(const DriveManifest& manifest, std::string_view kind)
{
    Device device{.kind = parseDeviceKind(kind), .driveLimitMv = 1e3 * manifest.peakVolts};
    device.stno.amplitudeMv = manifest.device.stno.amplitudeMv;
    device.stno.subStepNs = manifest.device.stno.getNodeLengthNs() / device.stno.subStepCount;
    return device;
}

void setNoise(Device& device, double noiseRms)
{
    setClamped(describeSettings(device), "readout-snr",
               20 * std::log10(computeNoiseReference(device) / noiseRms));
}

/// Splits the intervals of `knots` in which linear interpolation of `values` errs most.
void refineKnots(std::vector<double>& knots, std::vector<double>& values)
{
    constexpr int addedCount = 8;
    const Index count = std::ssize(knots) - 1;
    const auto getSlope = [&](Index i) {
        i = std::clamp<Index>(i, 0, count - 1);
        return (values[i + 1] - values[i]) / (knots[i + 1] - knots[i]);
    };
    const auto estimateError = [&](Index i) {
        return std::pow(knots[i + 1] - knots[i], 1.5) *
               (std::abs(getSlope(i) - getSlope(i - 1)) + std::abs(getSlope(i + 1) - getSlope(i)));
    };
    std::vector<Index> order(count);
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater(), estimateError);
    order.resize(addedCount);
    std::ranges::sort(order, std::greater());
    for (const Index i : order)
        for (std::vector<double>* list : {&knots, &values})
            list->insert(list->begin() + i + 1, std::midpoint((*list)[i], (*list)[i + 1]));
}

} // namespace

IdentifiedDevice identifyRelaxation(const DriveManifest& manifest,
                                    std::span<const AlignedTrace> traces, const Job& job)
{
    constexpr Index timeKnotCount = 17;
    constexpr int refinementCount = 3;
    const IdentificationData data(manifest, traces);
    const Device blank = makeBlankDevice(manifest, "fitted");
    std::vector<double> knots; // from -1 to 1
    std::vector<double> responses;
    responses.reserve(timeKnotCount);
    for (int k = 0; k < timeKnotCount; ++k)
        responses.push_back(2 * data.slopeSign *
                            knots.emplace_back(2.0 * k / (timeKnotCount - 1) - 1));

    // The parameters: the delay, log(tau / node length) at evenly spaced inputs, and the responses.
    const auto makeDevice = [&](const VectorXd& parameters) {
        Device device = blank;
        for (Index k = 0; k < std::ssize(knots); ++k) {
            const double position = (knots[k] + 1) / 2 * (timeKnotCount - 1);
            const Index below = std::min(static_cast<Index>(position), timeKnotCount - 2);
            const double logTime = std::lerp(parameters[1 + below], parameters[2 + below],
                                             position - static_cast<double>(below));
            device.curve.inputMv.push_back(static_cast<float>(knots[k] * blank.driveLimitMv));
            device.curve.response.push_back(
                static_cast<float>(data.mean + data.deviation * parameters[1 + timeKnotCount + k]));
            device.curve.relaxationNs.push_back(static_cast<float>(
                blank.stno.getNodeLengthNs() * std::exp(std::clamp(logTime, -5.0, 8.0))));
        }
        return device;
    };
    const auto makeSimulation = [&](const VectorXd& parameters) -> Simulation {
        return [device = makeDevice(parameters)](const std::vector<float>& drive) {
            RowVector response(std::ssize(drive));
            makeSoftwareNode(device)->process(drive, asSpan(response));
            return response;
        };
    };
    VectorXd parameters = VectorXd::Constant(1 + timeKnotCount, std::log(4));
    parameters[0] = 0;
    for (int round = 0; round <= refinementCount; ++round) {
        job.reportProgress("Fitting the response curve", round / (refinementCount + 1.0));
        if (round > 0)
            refineKnots(knots, responses);
        parameters.conservativeResize(1 + timeKnotCount + std::ssize(responses));
        std::ranges::copy(responses, parameters.begin() + 1 + timeKnotCount);
        parameters = data.fitParameters(makeSimulation, parameters, round == 0 ? 30 : 8, job);
        responses.assign(parameters.begin() + 1 + timeKnotCount, parameters.end());
    }
    IdentifiedDevice result =
        data.evaluateFit(makeDevice(parameters), makeSimulation(parameters), parameters[0]);
    setClamped(describeSettings(result.device), "relaxation-time",
               result.device.curve.relaxationNs[std::ranges::find(knots, 0.0) - knots.begin()]);
    setNoise(result.device, result.trainingError);
    return result;
}

IdentifiedDevice identifyAutoOscillator(const DriveManifest& manifest,
                                        std::span<const AlignedTrace> traces, const Job& job)
{
    enum Parameter : Index {
        Delay,
        Rest,
        LogSlope,
        LogDamping,
        LogSaturation,
        LogNoise,
        Gain,
        Offset,
        Count
    };
    constexpr int subStepCount = 5;
    const IdentificationData data(manifest, traces);
    Device device = makeBlankDevice(manifest, "auto-oscillator");
    const double peakDrive = device.getDriveLimit();

    // The mean power obeys dp/dt = 2 Gamma ((zeta - 1) p - (zeta + Q) p^2 + eta), with time in
    // nodes.
    const auto makeSimulation = [&](const VectorXd& parameters) -> Simulation {
        return [&data, peakDrive, parameters](const std::vector<float>& drive) {
            const double slope = std::exp(parameters[LogSlope]) / peakDrive;
            const double rate = 2 * std::exp(parameters[LogDamping]) / subStepCount;
            const double saturation = std::exp(parameters[LogSaturation]);
            const double noise = std::exp(parameters[LogNoise]);
            RowVector response(std::ssize(drive));
            double power =
                std::max((parameters[Rest] - 1) / (parameters[Rest] + saturation), noise);
            for (Index i = 0; i < response.size(); ++i) {
                for (int k = 0; k < subStepCount; ++k) {
                    const double zeta =
                        parameters[Rest] - slope * std::lerp(i > 0 ? drive[i - 1] : 0, drive[i],
                                                             (k + 0.5) / subStepCount);
                    const double exponent = rate * (zeta - 1);
                    const double growth = std::expm1(exponent);
                    const double time = std::abs(exponent) > 1e-9 ? rate * growth / exponent : rate;
                    power = (power * (1 + growth) + noise * time) /
                            (1 + std::max(zeta + saturation, 0.0) * power * time);
                }
                response[i] = static_cast<float>(
                    data.mean + data.deviation * (parameters[Offset] +
                                                  10 * parameters[Gain] * std::sqrt(power)));
            }
            return response;
        };
    };
    job.reportProgress("Fitting the auto-oscillator", 0);
    VectorXd parameters(Count);
    parameters << 0, 1.25, 0, std::log(0.5), std::numbers::ln2, std::log(1e-4), -data.slopeSign,
        2 * data.slopeSign;
    parameters = data.fitParameters(makeSimulation, parameters, 60, job);

    const Settings settings = describeSettings(device);
    const double criticalMa = device.stno.criticalCurrentMa;
    const double saturation = std::exp(parameters[LogSaturation]);
    const double prefactor =
        10 * parameters[Gain] * data.deviation / std::sqrt(criticalMa * 1e-3 * (1 + saturation));
    // The prefactor is only a scale, so a trace in other units than volts need not keep it.
    const double scale =
        std::min(1.0, getSetting(settings, "prefactor").getMaximum() / std::abs(prefactor));
    bool isInRange = true;
    for (const auto& [key, value] :
         {std::pair{"bias-current", parameters[Rest] * criticalMa},
          {"resistance", device.driveLimitMv / std::exp(parameters[LogSlope]) / criticalMa},
          {"ao-damping", 1e3 * std::exp(parameters[LogDamping]) / device.stno.getNodeLengthNs()},
          {"ao-saturation", saturation},
          {"ao-noise", std::exp(parameters[LogNoise])},
          {"prefactor", scale * prefactor}}) {
        isInRange = isInRange && std::isfinite(value);
        if (isInRange)
            setClamped(settings, key, value);
        isInRange = isInRange && std::abs(getSetting(settings, key).getValue() - value) <=
                                     1e-3 * std::abs(value);
    }
    IdentifiedDevice result =
        data.evaluateFit(device, makeSimulation(parameters), parameters[Delay]);
    result.offset = data.mean + data.deviation * parameters[Offset];
    if (!isInRange || !std::isfinite(result.trainingError))
        result.trainingError = HUGE_VAL;
    else
        setNoise(result.device, scale * result.trainingError);
    return result;
}

} // namespace oscilab
