#pragma once

#include "core/reservoir/software_node.h"
#include "core/speech/corpus.h"
#include "core/speech/model.h"

namespace oscilab::speech {

/// Adapts `model` to one speaker, from two or three clips per label. Only the readout changes, by
/// an L2-regularised correction. Throws an Error if a label has no clip, since the correction would
/// then suppress that label.
Model enrolSpeaker(Model model, const ExampleRefs& originals, const Job& job,
                   const ReservoirNodeFactory& makeNode = makeSoftwareNode);

} // namespace oscilab::speech
