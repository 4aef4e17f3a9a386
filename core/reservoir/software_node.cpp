#include "core/reservoir/software_node.h"

#include "core/reservoir/device_model.h"
#include "core/reservoir/node_kernels.h"
#include "core/reservoir/response_table.h"

#include <cmath>
#include <optional>

namespace oscilab {
namespace {

class SoftwareNode final : public ReservoirNode {
public:
    explicit SoftwareNode(const Device& device)
        : device_(device),
          table_(device.kind == DeviceKind::Stno ? nullptr : getResponseTable(device)),
          weights_(device.stno.computeSubStepWeights()),
          nodeDecay_(static_cast<float>(device.stno.getNodeDecay()))
    {
        if (table_) // the table values include the sign
            for (float& weight : weights_)
                weight = std::abs(weight);
    }

    void reset() override
    {
        lastDrive_ = 0;
        lastResponse_.reset();
    }

    void process(std::span<const float> drive, std::span<float> response) override
    {
        if (drive.empty())
            return;
        if (!lastResponse_)
            lastResponse_ = static_cast<float>(device_.computeInitialResponse(drive.front()));
        const RelaxationParameters relaxation{nodeDecay_, weights_, lastDrive_, *lastResponse_};
        if (table_)
            integrateRelaxation(LookupTableCurve{*table_, responseTableMaxAbsDrive}, relaxation,
                                drive, response.data());
        else
            integrateRelaxation(SqrtCurve{static_cast<float>(device_.stno.getOffset()),
                                          static_cast<float>(device_.stno.getSlope()),
                                          device_.isMirrored()},
                                relaxation, drive, response.data());
        lastDrive_ = drive.back();
        lastResponse_ = response.back();
    }

private:
    Device device_;
    ResponseTable table_;
    std::vector<float> weights_;
    float nodeDecay_;
    float lastDrive_ = 0;
    std::optional<float> lastResponse_;
};

} // namespace

std::unique_ptr<ReservoirNode> makeSoftwareNode(const Device& device)
{
    if (const DeviceDynamics* dynamics = device.getModel().dynamics)
        return dynamics->makeNode(device);
    return std::make_unique<SoftwareNode>(device);
}

TransientResponse integrateTransient(const Device& device, std::span<const float> drive,
                                     double previousDrive, double previousResponse)
{
    const double decay = device.stno.getSubStepDecay();
    const int subStepCount = device.stno.subStepCount;
    TransientResponse transient;
    double response = previousResponse;
    for (const double nextDrive : drive) {
        for (int k = 1; k <= subStepCount; ++k) {
            const double interpolatedDrive =
                previousDrive + (nextDrive - previousDrive) * k / subStepCount;
            const double target = device.computeSteadyResponse(interpolatedDrive);
            response = target * (1 - decay) + decay * response;
            transient.drive.push_back(static_cast<float>(interpolatedDrive));
            transient.target.push_back(static_cast<float>(target));
            transient.response.push_back(static_cast<float>(response));
        }
        previousDrive = nextDrive;
    }
    return transient;
}

} // namespace oscilab
