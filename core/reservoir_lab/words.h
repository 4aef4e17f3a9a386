#pragma once

#include "core/reservoir_lab/task_dataset.h"
#include "core/speech/training.h"

namespace oscilab::tasks {

struct WordData {
    speech::TrainingData data;
    speech::DataSetReport report;
};

/// Loads a data set through the front end of the preset `quick`; the built-in example if `source`
/// is empty.
WordData loadWords(const Path& source, const speech::DataSetSettings& settings, const Job& job);

/// Sentences on the data set, its skipped clips and its split into `foldCount` folds.
std::vector<std::string> describeWords(const WordData& words, int foldCount);

/// Uses the mask and pooling of the preset `quick`. The folds are speaker-independent if there are
/// enough speakers. As in a bench measurement, all folds use one drive, so the features are scaled
/// on all clips, without labels.
TaskDataset makeWordDataset(const speech::TrainingData& data, const TaskSettings& settings,
                            const Job& job);

} // namespace oscilab::tasks
