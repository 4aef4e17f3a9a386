#pragma once

#include "core/onn/corruption.h"
#include "core/onn/network.h"

namespace oscilab::onn {

/// Settings for measuring the fraction of corrupted cues that recall their source pattern exactly.
struct CapacitySettings {
    int neuronCount = 100;
    int patternCount = 45;
    int trialCount = 5000;
    int drawCount = 20;
    int seed = 1;
    std::string patternSetName; ///< a built-in set to store; empty for random patterns
    Corruption corruption;
    LearningSettings learning;
    RecallSettings recall;
};

/// Describes the top-level fields only, not those of the nested structs.
Settings describeSettings(CapacitySettings& settings);

struct CapacityResult {
    int neuronCount = 0;
    int patternCount = 0;
    double recallRate = 0;
    double recallsPerSecond = 0; ///< based on the time spent in the engine only
};

/// Learns in parallel and recalls on `engine`, replacing its weights.
CapacityResult measureCapacity(const CapacitySettings& settings, Engine& engine,
                               const Job& job = {});

/// Recall rates for each of allRules as one setting varies.
struct RecallCurves {
    std::vector<double> parameterValues;
    std::array<std::vector<float>, allRules.size()> rates;
};

/// Sweeps the pattern count, up to 0.7 patterns per neuron.
RecallCurves measureRecallVersusLoad(CapacitySettings settings, Engine& engine,
                                     const Job& job = {});
/// Sweeps the corruption amount, up to 0.5 for Flip and up to 1 for the other kinds.
RecallCurves measureRecallVersusCorruption(CapacitySettings settings, Engine& engine,
                                           const Job& job = {});

/// The experiment of Abernot, Gil and Todri-Sanial (ICONS 2022): the digits 0, 1 and 2 are learned
/// incrementally, and 15 test images are recalled after each. The images are a reconstruction.
struct PaperExperiment {
    static constexpr int publishedCorrectCount = 14;
    static constexpr int imagesPerDigit = 5;

    struct LearningStage {
        Rule rule;
        int learnedDigitCount;
        std::vector<RecallResult> recalls; ///< one for each image
        std::vector<bool> isCorrect;

        int getCorrectCount() const
        {
            return static_cast<int>(std::ranges::count(isCorrect, true));
        }
    };

    PatternSet testSet;
    std::vector<LearningStage> stages; ///< three for Hebbian, then three for Storkey
};

/// Runs without the soft start, as in the paper. Replaces the weights of `engine`.
PaperExperiment runPaperExperiment(Engine& engine);

} // namespace oscilab::onn
