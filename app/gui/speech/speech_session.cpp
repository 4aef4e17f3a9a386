#include "app/gui/speech/speech_session.h"

#include "core/speech/recognition_experiment.h"

namespace oscilab::gui {

SpeechSession::SpeechSession(QObject* parent) : QObject(parent)
{
    loadStarterModel();
}

void SpeechSession::setModel(std::shared_ptr<const speech::Model> model, const QString& name,
                             std::optional<Path> file)
{
    model_ = std::move(model);
    modelName_ = name;
    modelFile_ = std::move(file);
    emit modelChanged();
}

void SpeechSession::setModelFromFile(std::shared_ptr<const speech::Model> model, const Path& file)
{
    setModel(std::move(model),
             file.empty() ? tr("starter") : QString::fromStdString(file.stem().string()), file);
}

void SpeechSession::loadStarterModel()
{
    setModelFromFile(SpeechConfig().model, {}); // parsed once per process
}

} // namespace oscilab::gui
