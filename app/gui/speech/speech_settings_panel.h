#pragma once

#include "core/speech/pipeline_trace.h"

#include <QWidget>

class QPushButton;

namespace oscilab {
class SettingsForm;
}

namespace oscilab::gui {

/// The Speech page's sidebar, with one card per pipeline stage.
class SpeechSettingsPanel : public QWidget {
    Q_OBJECT

public:
    SpeechSettingsPanel();

    const speech::PipelineSettings& getSettings() const { return settings_; }

    /// Displays `settings`, without emitting settingsChanged(). `modelSettings` are those that the
    /// model was trained with.
    void setSettings(const speech::PipelineSettings& settings,
                     const speech::TrainingSettings& modelSettings);

    /// The model's value of each overridden setting, such as "Bias current = 6 mA".
    QStringList listOverriddenSettings() const;

signals:
    /// The user changed a setting.
    void settingsChanged();

private:
    void restoreModelSettings();
    void refreshForms();
    void updateControlStates();

    speech::PipelineSettings settings_;
    speech::TrainingSettings modelSettings_;
    std::vector<SettingsForm*> forms_;
    QPushButton* resetButton_;
};

} // namespace oscilab::gui
