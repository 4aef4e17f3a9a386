#pragma once

#include "core/experiment/backend.h"
#include "core/speech/training_settings.h"

// The one place that decides which speech work a board can do.
namespace oscilab::speech {

/// The nodes on which a model with `settings` recognises. Throws an Error on a board if the model
/// has no reservoir.
ReservoirNodeFactory getInferenceNodeFactory(const Backend& backend,
                                             const TrainingSettings& settings);

/// The same for training, which on a board also cannot use the gradient.
ReservoirNodeFactory getTrainingNodeFactory(const Backend& backend,
                                            const TrainingSettings& settings);

} // namespace oscilab::speech
