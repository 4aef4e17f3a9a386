#include "core/speech/backend_support.h"

namespace oscilab::speech {

ReservoirNodeFactory getInferenceNodeFactory(const Backend& backend,
                                             const TrainingSettings& settings)
{
    if (settings.classifier != ClassifierKind::Stno)
        backend.requireSoftware("A model with no reservoir");
    return backend.getNodeFactory();
}

ReservoirNodeFactory getTrainingNodeFactory(const Backend& backend,
                                            const TrainingSettings& settings)
{
    if (settings.classifier == ClassifierKind::Stno && usesGradientDescent(settings))
        backend.requireSoftware("Training by gradient");
    return getInferenceNodeFactory(backend, settings);
}

} // namespace oscilab::speech
