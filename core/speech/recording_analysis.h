#pragma once

#include "core/audio/sample_store.h"
#include "core/speech/recogniser.h"

#include <variant>

// Recognition of a whole recording that keeps what is needed to inspect any part of it later.
namespace oscilab::speech {

struct NoiseSettings {
    double percent = 0;
    int seed = 1;
};

Settings describeSettings(NoiseSettings& settings);

/// A recording of any length at the model's sample rate, and its words, in bounded memory.
struct RecordingAnalysis {
    static constexpr int overviewRateHz = 50;

    int rateHz = 0;
    std::shared_ptr<const SampleStore> clean; ///< band-pass filtered
    std::shared_ptr<const SampleStore> noisy; ///< `clean` plus any added noise
    SampleStore features;                     ///< of a continuous model, frame by frame
    std::vector<float> overview; ///< of `noisy`: alternate minima and maxima, at overviewRateHz
    /// Those of the voice detector. Unless the model is continuous, there is one per word.
    std::vector<SampleRange> utterances;
    std::vector<RecognisedWord> words;

    double getDurationSeconds() const { return static_cast<double>(noisy->getSize()) / rateHz; }
    AudioBuffer readNoisySound(double startSeconds, double endSeconds) const;
};

/// A sound in memory, or an audio file that is read in chunks.
using SoundSource = std::variant<const AudioBuffer*, Path>;

RecordingAnalysis analyseRecording(const Model& model, const SoundSource& source,
                                   const NoiseSettings& noise,
                                   const RecognitionSettings& recognition,
                                   const ReservoirNodeFactory& makeNode, const Job& job);

} // namespace oscilab::speech
