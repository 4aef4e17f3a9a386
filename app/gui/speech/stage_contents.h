#pragma once

#include "core/speech/pipeline_trace.h"
#include "widgets/plot_content.h"

namespace oscilab::gui {

/// The plot data of a StageStack. Built off the GUI thread.
struct StageContents {
    PlotContent waveform;
    PlotContent spectrogram;
    PlotContent wavelets;
    PlotContent features;
    speech::FeatureKind featureKind = speech::FeatureKind::Mfcc;
    std::vector<PlotContent> passes; ///< at least one
    PlotContent probabilities;
};

/// The stages of `pipelineTrace`, on a time axis that spans `timeRange`.
StageContents makeStageContents(const speech::PipelineTrace& pipelineTrace, Interval timeRange,
                                const std::vector<std::string>& labels,
                                speech::FeatureKind displayedFeatures);

/// Extends the waveform of a traced window to the whole recording, with all of its words.
void addRecordingOverview(StageContents& contents, const speech::RecordingAnalysis& analysis);

/// The label of `word`, or "not sure" if it is below the confidence threshold.
QString formatPrediction(const speech::RecognisedWord& word);

} // namespace oscilab::gui
