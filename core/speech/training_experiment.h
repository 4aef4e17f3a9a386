#pragma once

#include "core/experiment/lab.h"
#include "core/reservoir/measured_curve.h"
#include "core/speech/evaluation.h"

namespace oscilab {

/// A recogniser trained and tested on a data set, as on the Training page.
struct SpeechTrainingConfig {
    static constexpr auto kind = "training";
    static constexpr FileFormat modelFormat = formats::speechModel;

    Settings getSettings();
    std::vector<MetricDescriptor> getMetrics() const;
    std::vector<std::string> getStageKeys() const;
    /// `dataImport` for the role "data"; only its encoding for "other".
    speech::DataSetSettings getImportSettings(const std::string& role) const;
    std::optional<std::vector<DataSetFile>> listDataSetFiles(const std::string& role,
                                                             const Path& path) const;
    /// For a data set: its labels, speakers and a sample of each clip. Otherwise nullopt.
    static std::optional<std::string> computeInputIdentity(const std::string& role,
                                                           const Path& path);

    std::vector<Path> dataPaths;     ///< empty for the example
    std::vector<Path> negativePaths; ///< other words and noises
    Path curveFile;                  ///< for a measured device
    CurveImport curveImport;
    speech::TrainingSettings training;
    speech::TestSettings test;
    std::string credits;
    speech::DataSetSettings dataImport; ///< for `dataPaths`

    /// If set, used instead of reading `dataPaths` and `negativePaths`; not stored in a file.
    std::optional<speech::DataSet> dataSet;
};

struct SpeechTrainingResult {
    std::vector<speech::FoldResult> folds; ///< empty if the test is none
    speech::EvaluationResult evaluation;   ///< of all folds
    /// Trained on every clip, with RunOptions::includesModel.
    std::optional<speech::TrainingResult> training;
    double trainingSeconds = 0;
    DriveStatistics trainingDrive;         ///< of `training`'s model, on a sample of its clips
    std::vector<std::string> skipMessages; ///< one per clip that could not be used
    std::vector<std::string> warnings;
    speech::DataSetReport dataReport; ///< empty if SpeechTrainingConfig::dataSet is set
    std::string splitDescription;     ///< empty if the test is none
    bool hasSplitCaveat = false;      ///< the split is by clip, or there are duplicate clips
};

SpeechTrainingResult run(const SpeechTrainingConfig& config, const Backend& backend, const Job& job,
                         const RunOptions& options = {});

ExperimentResult summariseResult(const SpeechTrainingConfig& config,
                                 const SpeechTrainingResult& trainingResult,
                                 const RunOptions& options = {});

} // namespace oscilab
