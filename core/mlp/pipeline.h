#pragma once

#include "core/mlp/settings.h"

#include <cstdint>

// Latency and resource model of a network's pipelined implementation, derived from its shape.
namespace oscilab::mlp {

/// One processing unit of the pipeline.
struct PipelineStage {
    enum class Kind { Forward, Backward, Update };

    Kind kind;
    int layerNumber;         ///< 1-based
    std::int64_t startClock; ///< clocks since the example entered the pipeline
    int clockCount;
    std::int64_t multiplierCount;
};

/// Storage for an example's values from its forward pass until the layer's deltas are available.
struct DelayLine {
    int layerNumber;
    std::int64_t clockCount;
    std::int64_t wordCount;
};

struct Pipeline {
    std::vector<PipelineStage> stages; ///< forward, then backward, then each layer's update
    std::vector<DelayLine> delayLines;
    int initiationInterval = 1; ///< clocks between examples
    std::int64_t latency = 0;   ///< clocks until an example's last update is applied
    double clockHz = 0;

    std::int64_t getMultiplierCount() const;
    /// The minimum delay, in examples, at which no example stalls for an update.
    std::int64_t getFullRateDelay() const;
    /// Below the full-rate delay, only delay + 1 examples are in flight at a time; a block schedule
    /// stalls until the last example of each block completes.
    double getClocksPerExample(const LearningRule& rule) const;
    double getEntryClock(std::int64_t exampleIndex, const LearningRule& rule) const;
    double getExamplesPerSecond(const LearningRule& rule) const
    {
        return clockHz / getClocksPerExample(rule);
    }
    /// The fraction of clocks in which a multiplier is active.
    double getUtilisation(const LearningRule& rule) const
    {
        return initiationInterval / getClocksPerExample(rule);
    }
    /// Throughput relative to a pipeline that stalls for each update.
    double getSpeedup(const LearningRule& rule) const
    {
        return static_cast<double>(latency) / getClocksPerExample(rule);
    }
};

/// The paper's float32 design at 400 MHz, with one example per clock.
Pipeline makePaperPipeline(const NetworkShape& shape);

/// fpga/mlp at 50 MHz, with an example every `fold` clocks.
Pipeline makeCorePipeline(const NetworkShape& shape, int fold);

/// A shared resource of the design in the paper's section 3, which accepts an example every three
/// steps.
struct SharedResource {
    std::string operation;
    int startStep; ///< steps since the example entered the pipeline
    int stepCount; ///< utilisation is this / stepsBetweenExamples
};

constexpr int stepsBetweenExamples = 3;

/// For q = `layerCount` weight layers, an example takes 8 q + 1 steps.
std::vector<SharedResource> makePaperResources(int layerCount);

struct PipelineSettings {
    enum class Design { Paper, Core };

    Design design = Design::Paper;
    int fold = 32;
};

Settings describeSettings(PipelineSettings& settings);

Pipeline makePipeline(const NetworkShape& shape, const PipelineSettings& settings);

} // namespace oscilab::mlp
