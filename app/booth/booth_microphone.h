#pragma once

#include "app/gui/sound/microphone_capture.h"

#include <deque>
#include <optional>

namespace oscilab::gui {

/// Operator settings, persisted in QSettings across restarts.
struct OperatorSettings {
    QString microphone;     ///< empty for the system default
    int thresholdDb = 6;    ///< minimum word level above the ambient level
    int minConfidence = 60; ///< per cent
    bool handsFree = false;
};

/// The booth's microphone. Tracks the ambient noise level and periodically reopens an unavailable
/// device. While a selected device is unavailable, the system default is used as the fallback.
class BoothMicrophone : public QObject {
    Q_OBJECT

public:
    BoothMicrophone();

    MicrophoneCapture& getCapture() { return capture_; }
    const OperatorSettings& getSettings() const { return settings_; }
    void applySettings(const OperatorSettings& settings);

    /// `idle` is true when the booth has no visitor.
    void advanceTime(double seconds, bool idle);
    /// Closes the device briefly, because new devices are enumerated only while none is open.
    void rescanDevices();
    /// Call before the first advanceTime() to prevent the device from ever being opened.
    void disableCapture() { secondsUntilOpen_.reset(); }

    bool isAvailable() const { return !capture_.getDeviceName().isEmpty(); }
    bool isUsingFallback() const { return usingFallback_ && isAvailable(); }
    /// True if the last three seconds of input were all zeros.
    bool isMuted() const;
    /// The last capture error, for the operator panel.
    const QString& getLastError() const { return lastError_; }

    /// Peak levels in dBFS. The ambient level is the median over the last ten seconds, so it tracks
    /// background noise and is insensitive to a single word.
    double getLevelDb() const { return peaksDb_.empty() ? minLevelDb : peaksDb_.back(); }
    double getAmbientDb() const;
    double getThresholdDb() const { return getAmbientDb() + settings_.thresholdDb; }

    static double toDecibels(double peak);
    static constexpr double minLevelDb = -90;

private:
    OperatorSettings settings_;
    std::deque<double> peaksDb_;
    std::optional<double> secondsUntilOpen_ = 0; ///< nullopt while open or opening
    bool usingFallback_ = false;
    QString lastError_;
    MicrophoneCapture capture_;
};

} // namespace oscilab::gui
