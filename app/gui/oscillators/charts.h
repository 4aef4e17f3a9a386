#pragma once

#include "app/gui/oscillators/onn_model.h"
#include "core/onn/capacity_studies.h"
#include "widgets/plot_content.h"

/// Plot contents and result summaries for the Oscillators page.
namespace oscilab::gui {

/// For each neuron, whether its final pixel differs from its initial pixel.
std::vector<bool> findChangedPixels(const RecallTrial& trial);

/// Output waveforms of a sample of oscillators, both changed and unchanged. `selectedNeuron` is
/// listed first and, in the digital model, is accompanied by the sign of its input.
PlotContent makeWaveformChart(const RecallTrial& trial, std::optional<int> selectedNeuron);
PlotContent makeOverlapChart(const RecallTrial& trial);
PlotContent makeEnergyChart(const RecallTrial& trial);

/// The row and column stride with which a large weight matrix is subsampled for display.
int getWeightChartStride(const onn::Weights& weights);
PlotContent makeWeightChart(const onn::Weights& weights);

PlotContent makeRecallCurvesChart(const onn::RecallCurves& curves, double positionScale);

/// The display name of `rule`, for text and legends.
QString getRuleLabel(onn::Rule rule);

struct RecallSummary {
    QString headline;
    QString detail;
    bool isSuccess = false;
};

RecallSummary summariseTrial(const RecallTrial& trial);

} // namespace oscilab::gui
