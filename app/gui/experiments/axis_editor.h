#pragma once

#include "core/experiment/experiment_runner.h"
#include "widgets/card.h"

class QComboBox;
class QLabel;

namespace oscilab {
class SettingsForm;
}

namespace oscilab::gui {

/// Editor for one sweep axis: the setting and its values.
class AxisEditor : public Card {
    Q_OBJECT

public:
    /// `name` is the prefix of the fields' object names. If `optional`, the axis can be disabled.
    AxisEditor(const QString& title, const QString& name, bool optional);

    /// Lists the active settings of `runner`, and displays `axis`. If `axis.key` is not in the
    /// list, selects the first item, which is "none" for an optional axis.
    void populateSettings(ExperimentRunner& runner, const SweepAxis& axis);

    /// The key is empty if the axis is disabled. Throws an Error if the range is invalid for its
    /// scale.
    SweepAxis getAxis() const;

private:
    struct SweepableSetting {
        SettingMetadata metadata;
        Setting::Kind kind;
        double value, minimum, maximum;
        std::vector<std::string> choices; ///< also set for a flag
    };
    struct AxisRange {
        double from = 0;
        double to = 1;
        int valueCount = 12;
        bool logarithmic = false;
    };

    const SweepableSetting* getSelectedSetting() const;
    void applyDefaultRange();
    void showRange();

    QString name_;
    bool optional_;
    std::vector<SweepableSetting> candidates_;
    AxisRange range_;
    std::vector<std::string> explicitValues_; ///< overrides range_ until that is edited
    QComboBox* settingComboBox_;
    QLabel* valuesLabel_;
    SettingsForm* form_ = nullptr;
};

} // namespace oscilab::gui
