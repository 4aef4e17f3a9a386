#pragma once

#include "core/experiment/lab.h"
#include "core/speech/pipeline_trace.h"

namespace oscilab {

/// Recognition of one recording, as on the Speech page.
struct SpeechConfig {
    static constexpr auto kind = "speech";

    enum class ExampleClip { Seven, ThreeOneFour, ZeroInNoise };

    SpeechConfig() { loadModelDefaults(); }
    /// An empty `modelPath` is the starter model.
    explicit SpeechConfig(Path modelPath) : modelFile(std::move(modelPath)) { loadModelDefaults(); }
    explicit SpeechConfig(std::shared_ptr<const speech::Model> trainedModel)
    {
        setModel(std::move(trainedModel));
    }

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;

    /// Loads `model`, whose settings become the defaults.
    void loadModelDefaults();
    void setModel(std::shared_ptr<const speech::Model> trainedModel);
    /// Null for a file of over a minute, which is read in chunks by each analysis instead.
    std::shared_ptr<const AudioBuffer> loadSound(const Job& job) const;

    static Setting makeExampleSetting(ExampleClip& example);
    static AudioBuffer loadExampleSound(ExampleClip example);

    Path soundFile;
    ExampleClip example = ExampleClip::Seven; ///< used if `soundFile` is empty
    Path modelFile;                           ///< empty for the starter model
    std::shared_ptr<const speech::Model> model;
    speech::PipelineSettings pipeline;

    // For callers that hold state in memory; an experiment file stores none of these.
    std::shared_ptr<const AudioBuffer> sound; ///< if set, used instead of `soundFile` and `example`
    /// If set, the analysis of an earlier run with the same sound, model and recognition settings.
    std::shared_ptr<const speech::RecordingAnalysis> cachedAnalysis;
    std::optional<double> traceCentreSeconds; ///< the default is the first word's start
    /// False computes only the words; a file with no added noise is then streamed, not loaded.
    bool tracesStages = true;
};

struct SpeechResult {
    std::shared_ptr<const speech::Model> model; ///< with the config's settings applied
    std::vector<speech::RecognisedWord> words;
    std::shared_ptr<const speech::RecordingAnalysis> analysis; ///< null if the file was streamed
    speech::PipelineTrace trace;
};

SpeechResult run(const SpeechConfig& config, const Backend& backend, const Job& job,
                 const RunOptions& options = {});

ExperimentResult summariseResult(const SpeechConfig& config, const SpeechResult& speechResult,
                                 const RunOptions& options = {});

} // namespace oscilab
