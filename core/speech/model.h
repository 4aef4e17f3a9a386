#pragma once

#include "core/io/files.h"
#include "core/nn/network.h"
#include "core/speech/training_settings.h"

namespace oscilab::speech {

/// A trained recogniser.
struct Model {
    TrainingSettings settings;
    std::vector<std::string> labels;
    /// Outputs logits: one per label, followed by any classes of other sounds. They are for a whole
    /// word or, if the model is continuous, for each frame, with the blank last.
    nn::Network network;
    /// The same front end without a reservoir; empty unless `network` has a reservoir.
    nn::Network baseline;
    int clipCount = 0;
    std::string credits;
};

/// Throws an Error if `path` has an audio or CSV extension, so that a model cannot overwrite a clip
/// or a manifest.
void checkModelPath(const Path& path);

void saveModel(const Path& path, const Model& model);
Model loadModel(const Path& path);

/// The built-in model for the ten English digits.
Model starterModel();

} // namespace oscilab::speech
