#pragma once

#include "core/speech/evaluation.h"

// Reproduces the results table of the thesis on a given data set.
namespace oscilab::speech {

struct ThesisTableSettings {
    SplitStrategy splitStrategy = SplitStrategy::Speaker;
    int epochCount = TrainingSettings().epochCount;
    int seed = 1;
};

Settings describeSettings(ThesisTableSettings& settings);

/// The backend that runs the oscillator for a set of rows.
struct TableBackend {
    std::string name = "software";
    ReservoirNodeFactory makeNode = makeSoftwareNode;
};

struct ThesisTableRow {
    std::string modelName;
    std::string backendName;
    int clipCount = 0; ///< 80 % for training, 20 % for testing
    EvaluationResult evaluation;
    double trainingSeconds = 0;  ///< includes loading the clips
    double inferenceSeconds = 0; ///< per second of audio, single-threaded
    TrainingSettings settings;
    std::string splitDescription;
    std::vector<std::string> skipMessages;
};

/// Evaluates M5, the thesis reservoir on MFCC and cochlear features, and the presets quick and
/// best, on 500 and on 1,000 of `clips`. If `board` is set, each thesis reservoir has a second row
/// that runs on it.
std::vector<ThesisTableRow> computeThesisTable(std::vector<Clip> clips,
                                               const ThesisTableSettings& settings, const Job& job,
                                               const std::optional<TableBackend>& board = {});

} // namespace oscilab::speech
