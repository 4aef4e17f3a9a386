#pragma once

#include "core/base/job.h"
#include "core/speech/dataset.h"
#include "core/speech/front_end.h"

namespace oscilab::speech {

/// A clip and its spectrum, which caches the expensive part of the front end. The spectrum of a
/// single word covers only that word and its margins.
struct TrainingExample {
    Clip clip;
    Matrix spectrum;
    std::size_t sampleHash =
        0; ///< of the word's samples, to identify duplicate clips; 0 if unknown
};

/// Non-owning pointers into a Corpus, which must outlive them.
using ExampleRefs = std::vector<const TrainingExample*>;

/// A data set cached in memory, so that folds and epochs do not reload it.
struct Corpus {
    std::vector<TrainingExample> examples;
    std::vector<std::string> skipMessages; ///< one error message per unusable clip

    ExampleRefs getExampleRefs() const;
};

/// Loads `clips` in parallel. An unreadable or silent clip is skipped and reported in
/// `skipMessages`.
Corpus loadCorpus(std::span<const Clip> clips, const FrontEnd& frontEnd, const Job& job);

/// Returns a sentence that gives the number of skipped clips and the first
/// errors. `skipMessages` must not be empty.
std::string formatSkippedClips(const std::vector<std::string>& skipMessages);

/// The minimum sample rate in a subsample of `clips`, capped at 16 kHz. At a higher rate some clips
/// would have empty upper bands, from which a model could identify their source.
int findCommonRateHz(std::span<const Clip> clips);

std::vector<Clip> getClips(const ExampleRefs& examples);

/// The index of each example's label in `labels`; labels.size() if it is absent.
std::vector<int> getLabelIndices(const ExampleRefs& examples,
                                 const std::vector<std::string>& labels);

} // namespace oscilab::speech
