#pragma once

#include "core/mlp/pipeline.h"

#include <QWidget>

#include <map>

namespace oscilab {

/// Draws the examples in flight in the forward, backward and update units, with one column per
/// layer.
class PipelineDiagram : public QWidget {
public:
    PipelineDiagram();

    void setPipeline(mlp::Pipeline pipeline, const mlp::LearningRule& rule);
    /// `clock` counts from the entry of the first example.
    void setClock(double clock);

    /// Maps the index of each example in `stage` to its progress through the stage, in [0, 1).
    std::map<std::int64_t, double> getExampleProgress(const mlp::PipelineStage& stage) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QRectF getStageRect(mlp::PipelineStage::Kind kind, int layerNumber) const;
    void drawWires(QPainter& painter) const;
    void drawStage(QPainter& painter, const mlp::PipelineStage& stage) const;

    mlp::Pipeline pipeline_;
    mlp::LearningRule rule_;
    double clock_ = 0;
};

} // namespace oscilab
