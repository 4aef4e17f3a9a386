#pragma once

#include "core/speech/training_experiment.h"

#include <QString>

namespace oscilab::gui {

/// One row of the run comparison table.
struct TrainingRun {
    QString name;
    SpeechTrainingConfig config;
    /// `evaluation` is empty if the run was not tested; `training` is nullopt for a thesis table
    /// row.
    SpeechTrainingResult result;
    int clipCount = 0;
    std::optional<double> inferenceSeconds; ///< per second of audio
};

} // namespace oscilab::gui
