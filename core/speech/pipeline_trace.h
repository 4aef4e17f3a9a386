#pragma once

#include "core/speech/recording_analysis.h"

// Runs the recognition pipeline and records every intermediate stage, for visualisation.
namespace oscilab::speech {

/// The settings that the user can override on a trained model.
struct PipelineSettings {
    FrontEndSettings frontEnd;
    Device device;
    RecognitionSettings recognition;
    NoiseSettings noise;

    /// Returns `trained` with these settings applied, except the feature kind, which its network
    /// fixes.
    Model applyToModel(Model trained) const;
};

/// Excludes the sample rate and the coefficient count, which determine the network's shape.
Settings describeSettings(PipelineSettings& settings);

struct WordTrace {
    RecognisedWord word;
    std::optional<std::string> baselineLabel;
};

/// One wavelet level, reconstructed at the signal's length and scale.
struct WaveletLevelTrace {
    std::vector<float> before;
    std::vector<float> after;
    std::vector<float> thresholds; ///< one per segment; empty for the approximation
};

/// The intermediate stages for a time window of a recording. Each utterance, and each gap between
/// them, is denoised with thresholds of its own.
struct PipelineTrace {
    double start = 0;
    double end = 0;
    AudioBuffer noisy;
    FrameSeries spectrogram; ///< mel power in dB
    std::vector<double> segmentStarts;
    std::vector<WaveletLevelTrace> levels; ///< finest first, and the approximation last
    AudioBuffer denoised;
    double noisyError = 0;          ///< RMSE against the clean signal, before denoising
    std::vector<double> ruleErrors; ///< RMSE after denoising, per ThresholdRule; empty if live
    /// One per word or, for a continuous model, one for the window. None has an empty series.
    std::vector<NetworkTrace> networks;
    std::vector<WordTrace> words;

    /// The element that is nearest to `seconds`; null if there is none.
    const NetworkTrace* findNetwork(double seconds) const;
    const WordTrace* findWord(double seconds) const;
};

/// The stages up to denoising of `sound`, which is divided into `segments`. It starts at the first.
PipelineTrace traceSignal(AudioBuffer sound, std::span<const SampleRange> segments,
                          const DenoiseSettings& settings);

/// Traces the window around `centreSeconds`. `displayedFeatures` may differ from the model's
/// feature kind, for comparison; it does not affect the network's input.
PipelineTrace tracePipeline(const Model& model, const RecordingAnalysis& analysis,
                            double centreSeconds, FeatureKind displayedFeatures,
                            const ReservoirNodeFactory& makeNode);

/// Denoises the recording from `startSeconds` to `endSeconds`, segment by segment.
AudioBuffer denoiseRecording(const RecordingAnalysis& analysis, const DenoiseSettings& settings,
                             double startSeconds, double endSeconds, const Job& job);

} // namespace oscilab::speech
