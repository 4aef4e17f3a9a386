#pragma once

#include "core/nn/trainer.h"
#include "core/speech/augmentation.h"
#include "core/speech/fitting.h"

#include <map>

namespace oscilab::speech {

constexpr Index wordsPerUtterance = 3; ///< on average, in those that are generated

/// Generates the training utterances of a continuous model: connected or separate words, from
/// isolated clips or transcribed ones, in a simulated room with noise and babble. Thread-safe.
class UtteranceSynthesiser {
public:
    /// `task` must outlive this object.
    explicit UtteranceSynthesiser(const FittingTask& task);

    /// The labels, those of the negative examples, one class for generated non-words, and the
    /// blank.
    Index getClassCount() const { return classCount_; }

    /// `frameStride` is the number of feature frames per output frame of the network.
    nn::LabelledExample generateExample(Index frameStride, RandomGenerator& random) const;

private:
    struct SourceClip {
        const TrainingExample* example;
        std::vector<int> classIndices; ///< one per word
        Index firstFrame;              ///< of the speech within the spectrum
        Index endFrame;
        float speechEnergy; ///< the mean over those frames
    };

    /// Clips, each with a sampling weight.
    struct ClipPool {
        void addClip(const SourceClip& clip, double weight);
        const SourceClip& sampleClip(RandomGenerator& random) const;

        std::vector<const SourceClip*> clips;
        std::vector<double> cumulativeWeights;
    };

    /// The clips of one data set, which share their recording conditions.
    struct SourcePools {
        ClipPool words;
        ClipPool negatives;
        std::map<std::string, ClipPool> wordsBySpeaker;
        RowVector prior; ///< see LabelledExample
    };

    /// Mel power, in which speech has a mean energy near 1, with the frames of each word.
    struct SyntheticUtterance {
        /// Adds `sound`, starting `gap` frames after the previous one. Returns its first frame.
        Index addSound(const Matrix& sound, Index gap);

        Matrix power;
        std::vector<nn::CtcSymbol> symbols;
    };

    void buildPools();
    Index sampleFrameCount(double minSeconds, double maxSeconds, RandomGenerator& random) const;
    void appendClip(const SourceClip& clip, double speed, Index gap, bool isConnected,
                    SyntheticUtterance& utterance, RandomGenerator& random) const;
    void appendConnectedWords(const SourceClip& firstClip, SyntheticUtterance& utterance,
                              RandomGenerator& random) const;
    void appendSeparateSounds(const SourceClip& firstClip, SyntheticUtterance& utterance,
                              RandomGenerator& random) const;
    void simulateRoom(Matrix& power, bool hasBabble, RandomGenerator& random) const;

    const FittingTask& task_;
    SpectrumAugmenter augmenter_;
    Index classCount_ = 0;
    std::vector<SourceClip> clips_;
    ClipPool words_;
    ClipPool transcripts_;
    double transcriptFraction_ = 0;
    std::map<int, SourcePools> sources_;
};

} // namespace oscilab::speech
