#pragma once

#include "core/mlp/pipeline.h"

#include <QWidget>

namespace oscilab {

/// Shows the example that each resource processes at each step, with one colour per example, and
/// each resource's utilisation.
class ScheduleChart : public QWidget {
public:
    ScheduleChart();

    void setResources(std::vector<mlp::SharedResource> resources);
    /// `progress` is a fraction of the chart's width, in [0, 1]. Later steps are drawn translucent.
    void setProgress(double progress);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<mlp::SharedResource> resources_;
    double progress_ = 1;
};

} // namespace oscilab
