#pragma once

#include "app/cli/board_option.h"
#include "core/reservoir/measured_curve.h"
#include "core/speech/backend_support.h"
#include "core/speech/dataset.h"
#include "core/speech/model.h"

// Options shared by the speech commands.
namespace oscilab::cli {

struct ModelOption {
    std::string path; ///< empty for the starter model

    speech::Model loadSelectedModel() const;
};

/// Adds `--model`.
const ModelOption& addModelOption(Command& command);

/// A model whose device the command line can override.
struct OverridableModel {
    Path modelFile; ///< empty for the starter model
    Path curveFile;
    CurveImport curveImport;
    speech::DataSetSettings dataImport; ///< its encoding also applies to the curve
    /// Until `modelFile` is loaded, only the default settings, which are the starter model's
    /// device.
    speech::Model model;

    speech::Model getSelectedModel() const;
};

/// Adds `--model`, the device's options and `--seed`, and the options of any `dataSets`.
const OverridableModel& addOverridableModel(Command& command,
                                            const std::vector<Path>* dataSets = nullptr);

/// Adds mirrorNotice, if it applies, to the text and as the JSON key "notice".
Command::Result addOscillatorNotice(const speech::TrainingSettings& settings,
                                    Command::Result result);

/// Adds the training and evaluation commands: train, evaluate, crossval, enrol and table.
void addSpeechTrainingCommands(const Command& group);

} // namespace oscilab::cli
