#pragma once

#include "core/settings/setting.h"
#include "core/speech/corpus.h"

namespace oscilab::speech {

enum class SplitStrategy { Speaker, Clip };

struct FoldSettings {
    int foldCount = 5;
    SplitStrategy strategy = SplitStrategy::Speaker;
};

Setting makeSplitSetting(SplitStrategy& strategy);
Settings describeSettings(FoldSettings& settings);

struct DataSplit {
    ExampleRefs training;
    ExampleRefs heldOut;
};

/// Why `clips` cannot be split by speaker into `foldCount` folds, as a clause; empty if they can.
std::string findSpeakerSplitObstacle(std::span<const Clip> clips, int foldCount);
/// Also counts speakers that share a duplicate clip as one.
std::string findSpeakerSplitObstacle(const ExampleRefs& examples, int foldCount);

/// Speaker-independent if `clipsOrExamples` allow it; otherwise by clip.
SplitStrategy chooseSplitStrategy(const auto& clipsOrExamples, int foldCount)
{
    return findSpeakerSplitObstacle(clipsOrExamples, foldCount).empty() ? SplitStrategy::Speaker
                                                                        : SplitStrategy::Clip;
}

bool hasDuplicateClips(const ExampleRefs& examples);

/// Sentences that state how assignFolds() splits `examples`, with the reason if it cannot split by
/// speaker, and that name any duplicate clips.
std::string describeSplit(const ExampleRefs& examples, const FoldSettings& settings);

/// Returns the fold index of each example. Speakers, or each label's clips, are shuffled and
/// assigned round-robin; the assignment depends only on the names, so that runs with different
/// seeds are comparable. Clips with identical samples share a fold, and so do their speakers.
/// Throws an Error if there are fewer speakers or clips than folds.
std::vector<int> assignFolds(const ExampleRefs& examples, const FoldSettings& settings);

/// One split per fold of assignFolds(), with that fold held out.
std::vector<DataSplit> makeFolds(const ExampleRefs& examples, const FoldSettings& settings);

/// Holds out about 1 / `foldCount` of `examples` as a validation set: by speaker if there are
/// enough speakers, otherwise by clip. Every label keeps a training clip, so `heldOut` may be
/// empty.
DataSplit makeValidationSplit(const ExampleRefs& examples, int foldCount);

} // namespace oscilab::speech
