#pragma once

#include "core/audio/audio_buffer.h"

#include <QWidget>

#include <deque>

namespace oscilab::gui {

/// The microphone's scrolling waveform, above a thumbnail of each of the latest takes.
class TakeStrip : public QWidget {
    Q_OBJECT

public:
    TakeStrip();

    void appendLiveSamples(const AudioBuffer& chunk);
    /// Highlights the samples that follow.
    void setRecording(bool isRecording) { isRecording_ = isRecording; }
    void addTake(const QString& label, const AudioBuffer& sound);
    void clearTakes();
    int getTakeCount() const { return static_cast<int>(takes_.size()); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Bar {
        float peak;
        bool isRecorded;
    };
    struct Take {
        QString label;
        std::vector<Bar> bars;
    };

    static void drawBars(QPainter& painter, const QRectF& area, const std::vector<Bar>& bars);

    std::vector<Bar> liveBars_; ///< oldest first
    std::deque<Take> takes_;    ///< newest first
    bool isRecording_ = false;
};

} // namespace oscilab::gui
