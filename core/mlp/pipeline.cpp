#include "core/mlp/pipeline.h"

#include "core/base/numbers.h"

#include <algorithm>
#include <bit>
#include <format>

namespace oscilab::mlp {
namespace {

using StageLatencyFunction = std::function<int(PipelineStage::Kind kind, int layer)>;

int getAdderTreeDepth(int termCount)
{
    return std::bit_width(static_cast<unsigned>(termCount - 1));
}

/// The backward stage of layer l computes its deltas, from the targets or by backpropagation
/// through layer l + 1.
Pipeline assemblePipeline(const NetworkShape& shape, int fold, double clockHz,
                          const StageLatencyFunction& getStageLatency)
{
    using enum PipelineStage::Kind;
    const int layerCount = static_cast<int>(shape.size()) - 1;
    const auto getFoldedWidth = [&](int layer) -> std::int64_t {
        return computeCeilDiv(shape[layer], fold);
    };
    const auto countProducts = [&](int layer) { return getFoldedWidth(layer - 1) * shape[layer]; };

    Pipeline pipeline{.initiationInterval = fold, .clockHz = clockHz};
    std::int64_t elapsed = 0;
    const auto appendEntry = [&](PipelineStage::Kind kind, int layer,
                                 std::int64_t multiplierCount) {
        pipeline.stages.push_back(
            {kind, layer, elapsed, getStageLatency(kind, layer), multiplierCount});
        elapsed += pipeline.stages.back().clockCount;
    };
    for (int layer = 1; layer <= layerCount; ++layer)
        appendEntry(Forward, layer, countProducts(layer));
    for (int layer = layerCount; layer >= 1; --layer)
        appendEntry(Backward, layer,
                    layer == layerCount ? 0 : countProducts(layer + 1) + getFoldedWidth(layer));
    for (int layer = 1; layer <= layerCount; ++layer) {
        const PipelineStage backward = pipeline.stages[2 * layerCount - layer];
        const std::int64_t deltasReadyClock = backward.startClock + backward.clockCount;
        const std::int64_t storageClocks = deltasReadyClock - pipeline.stages[layer - 1].startClock;
        // The inputs, the weights and the biases.
        const std::int64_t wordCount = shape[layer - 1] + (shape[layer - 1] + 1) * shape[layer];
        pipeline.delayLines.push_back(
            {layer, storageClocks, computeCeilDiv<std::int64_t>(storageClocks, fold) * wordCount});
        pipeline.stages.push_back({Update, layer, deltasReadyClock, getStageLatency(Update, layer),
                                   countProducts(layer)});
    }
    pipeline.latency = elapsed + getStageLatency(Update, 1);
    return pipeline;
}

} // namespace

std::int64_t Pipeline::getMultiplierCount() const
{
    std::int64_t count = 0;
    for (const PipelineStage& stage : stages)
        count += stage.multiplierCount;
    return count;
}

std::int64_t Pipeline::getFullRateDelay() const
{
    return computeCeilDiv<std::int64_t>(latency, initiationInterval) - 1;
}

double Pipeline::getClocksPerExample(const LearningRule& rule) const
{
    const std::int64_t delayClocks = std::int64_t{rule.delay} * initiationInterval;
    const std::int64_t periodClocks = rule.schedule == UpdateSchedule::Block
                                          ? latency + delayClocks
                                          : std::max(latency, delayClocks + initiationInterval);
    return static_cast<double>(periodClocks) / (rule.delay + 1);
}

double Pipeline::getEntryClock(std::int64_t exampleIndex, const LearningRule& rule) const
{
    const std::int64_t groupOffset = exampleIndex % (rule.delay + 1);
    return static_cast<double>(exampleIndex - groupOffset) * getClocksPerExample(rule) +
           static_cast<double>(groupOffset * initiationInterval);
}

Pipeline makePaperPipeline(const NetworkShape& shape)
{
    // The paper specifies each unit's latency for sums of 32 terms. Other sizes change the depth of
    // the adder tree, for which we assume 3 clocks per level.
    const auto getExtraTreeClocks = [](int termCount) {
        return 3 * (getAdderTreeDepth(termCount) - getAdderTreeDepth(32));
    };
    return assemblePipeline(shape, 1, 400e6, [&](PipelineStage::Kind kind, int layer) {
        const bool isLastLayer = layer + 1 == std::ssize(shape);
        if (kind == PipelineStage::Kind::Forward)
            return (isLastLayer ? 119 : 195) + getExtraTreeClocks(shape[layer - 1]);
        if (kind == PipelineStage::Kind::Backward)
            return isLastLayer ? 102 : 125 + getExtraTreeClocks(shape[layer + 1]);
        return 98;
    });
}

Pipeline makeCorePipeline(const NetworkShape& shape, int fold)
{
    // A stage buffers a complete example before it starts the next; see fpga/mlp/mlp_layer.sv. The
    // first layer's update is due as soon as its deltas are buffered and the next example is
    // accepted.
    Pipeline pipeline =
        assemblePipeline(shape, fold, 50e6, [&](PipelineStage::Kind kind, int layer) {
            const bool isLastLayer = layer + 1 == std::ssize(shape);
            if (kind == PipelineStage::Kind::Forward)
                return fold + (isLastLayer ? 7 : 8);
            if (kind == PipelineStage::Kind::Backward)
                return isLastLayer ? 2 : fold + 6;
            return fold + 2;
        });
    // Only a layer that backpropagates an error stores its previous weights.
    DelayLine& first = pipeline.delayLines.front();
    first.wordCount = computeCeilDiv<std::int64_t>(first.clockCount, fold) * shape.front();
    return pipeline;
}

std::vector<SharedResource> makePaperResources(int layerCount)
{
    std::vector<SharedResource> resources;
    int elapsed = 0;
    const auto appendEntry = [&](std::string_view operation, int layer, int stepCount) {
        resources.push_back({std::format("{} {}", operation, layer), elapsed, stepCount});
        elapsed += stepCount;
    };
    for (int layer = 1; layer <= layerCount; ++layer) {
        appendEntry("Products", layer, 1);
        appendEntry("Sums", layer, 1);
        appendEntry("Sigmoid", layer, 3);
    }
    for (int layer = layerCount; layer >= 1; --layer) {
        appendEntry(layer == layerCount ? "Error" : "Back to", layer, 1);
        appendEntry("Slope", layer, 1);
        appendEntry("Delta", layer, 1);
    }
    for (int layer = 1; layer <= layerCount; ++layer)
        resources.push_back({std::format("Update {}", layer), elapsed, 1});
    return resources;
}

Settings describeSettings(PipelineSettings& settings)
{
    return {{{"design", "Pipeline", "",
              "paper: the paper's float32 design, with one example per clock at 400 MHz. core: "
              "Oscilab's FPGA core, at 50 MHz."},
             settings.design,
             {"paper", "core"}},
            Setting{{"fold", "Core's fold", "clocks",
                     "Clocks per example in Oscilab's core; the multiplier count is inversely "
                     "proportional to it."},
                    settings.fold,
                    1,
                    maxLayerWidth}
                .withCondition("with the design core", [&settings] {
                    return settings.design != PipelineSettings::Design::Paper;
                })};
}

Pipeline makePipeline(const NetworkShape& shape, const PipelineSettings& settings)
{
    return settings.design == PipelineSettings::Design::Paper
               ? makePaperPipeline(shape)
               : makeCorePipeline(shape, settings.fold);
}

} // namespace oscilab::mlp
