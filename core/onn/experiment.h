#pragma once

#include "core/experiment/lab.h"
#include "core/onn/network_document.h"
#include "core/onn/shared_engine.h"
#include "core/onn/trial.h"

namespace oscilab {

/// An oscillator network that recalls corrupted images, as on the Oscillators page.
struct OnnConfig {
    static constexpr auto kind = "onn";
    static constexpr FileFormat modelFormat = formats::oscillatorNetwork;

    /// In the order of onn::patternSetNames.
    enum class BuiltInPatternSet { Digits5x3, Digits10x6, Letters, Icons, None };

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;
    Json getContent() const;
    void setContent(const Json& content);
    std::vector<std::string> getStageKeys() const;

    /// Stores `patternSet`, then `images`, then the random patterns.
    onn::NetworkDocument makeDocument() const;
    /// A built-in pattern set is stored by name. Imported weights are stored by their path.
    void setDocument(const onn::NetworkDocument& document);

    BuiltInPatternSet patternSet = BuiltInPatternSet::Icons;
    int randomPatternCount = 0;
    std::vector<onn::PatternImage> images;
    std::optional<onn::PatternImage> drawing; ///< defaults to the first stored pattern
    onn::Grid grid{32, 32};
    onn::LearningSettings learning;
    onn::TrialSettings trial;
    int trialCount = 200; ///< 0 skips the recall rate
    Path weightsPath;     ///< a weight matrix or a network, used instead of learning
    std::shared_ptr<const onn::Network> importedNetwork; ///< the contents of that file

    // For callers that hold state in memory; an experiment file stores none of these.
    std::shared_ptr<const onn::Network>
        network;                               ///< if set, used with `drawing` instead of learning
    std::shared_ptr<onn::SharedEngine> engine; ///< if set, the backend's engine, kept between runs
    bool checksStability = true;
};

struct OnnResult {
    onn::RecallTrial trial; ///< of the drawing
    onn::Phases cue;
    std::optional<double> recallRate;
};

OnnResult run(const OnnConfig& config, const Backend& backend, const Job& job,
              const RunOptions& options = {});

ExperimentResult summariseResult(const OnnConfig& config, const OnnResult& onnResult,
                                 const RunOptions& options = {});

} // namespace oscilab
