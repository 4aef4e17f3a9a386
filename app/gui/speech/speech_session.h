#pragma once

#include "app/gui/sound/microphone_capture.h"
#include "core/speech/model.h"

namespace oscilab::gui {

/// State shared by the Speech and Training pages: the microphone and the active model.
class SpeechSession : public QObject {
    Q_OBJECT

public:
    /// The active model is initially the starter model.
    explicit SpeechSession(QObject* parent);

    MicrophoneCapture& getMicrophone() { return microphone_; }

    const std::shared_ptr<const speech::Model>& getModel() const { return model_; }
    const QString& getModelName() const { return modelName_; }
    /// An empty path for the starter model; nullopt for a model that was not loaded from a file.
    const std::optional<Path>& getModelFile() const { return modelFile_; }
    void setModel(std::shared_ptr<const speech::Model> model, const QString& name,
                  std::optional<Path> file = {});
    /// Names `model` after `file`, which is empty for the starter model.
    void setModelFromFile(std::shared_ptr<const speech::Model> model, const Path& file);
    void loadStarterModel();

signals:
    void modelChanged();

private:
    MicrophoneCapture microphone_;
    std::shared_ptr<const speech::Model> model_;
    QString modelName_;
    std::optional<Path> modelFile_;
};

} // namespace oscilab::gui
