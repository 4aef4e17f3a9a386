#pragma once

#include <QWidget>

namespace oscilab {

/// A segmented peak level meter, from -60 dBFS to 0 dBFS.
class LevelMeter : public QWidget {
public:
    LevelMeter();

    /// `peak` is a fraction of full scale.
    void setLevel(double peak);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int activeSegmentCount_ = 0;
};

} // namespace oscilab
