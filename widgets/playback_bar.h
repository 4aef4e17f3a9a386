#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QSlider;

namespace oscilab {

/// Run, pause, step and seek controls for a time measured in periods of `ticksPerPeriod` ticks.
class PlaybackBar : public QWidget {
    Q_OBJECT

public:
    struct TimeUnits {
        int ticksPerPeriod;
        QString tickButtonText;
        QString periodButtonText;
        std::function<QString(const PlaybackBar&)> formatTime;
    };

    explicit PlaybackBar(TimeUnits units);

    /// `periodsPerSecond` is the playback rate at 1× speed.
    void setTimeRange(double startTime, double endTime, double periodsPerSecond);
    double getTime() const { return time_; }
    int toTick(double time) const;
    bool isPlaying() const { return frameTimer_.isActive(); }
    bool isAtEnd() const { return time_ >= endTime_; }

    /// Restarts from the start time if playback is at the end.
    void startPlayback();
    /// Pauses playback at `time`.
    void seekToTime(double time);
    void stepTicks(int tickCount);

signals:
    /// The time changed, or playback started or stopped.
    void playbackChanged();

private:
    void updateTime(double time);

    TimeUnits units_;
    double startTime_ = 0;
    double endTime_ = 0;
    double periodsPerSecond_ = 1;
    double time_ = 0;
    QTimer frameTimer_;
    QElapsedTimer frameClock_;
    QPushButton* playButton_;
    QSlider* slider_;
    QLabel* timeLabel_;
    QComboBox* speedBox_;
};

} // namespace oscilab
