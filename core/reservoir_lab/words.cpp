#include "core/reservoir_lab/words.h"

#include "core/base/error.h"
#include "core/speech/example_clips.h"
#include "core/speech/fitting.h"
#include "core/speech/splits.h"

#include <algorithm>
#include <format>

namespace oscilab::tasks {

WordData loadWords(const Path& source, const speech::DataSetSettings& settings, const Job& job)
{
    const speech::ClipSource clipSource(source);
    auto [clips, report, background] = clipSource.listDataSet(settings);
    if (const auto clip = std::ranges::find_if(clips, &speech::Clip::hasSeveralWords);
        clip != clips.end())
        throw Error(std::format("The transcript of \"{}\" has several words.", clip->file.string()),
                    "The task words needs one word per clip.");
    return {speech::loadTrainingData({std::move(clips)}, {}, job),
            source.empty() ? speech::DataSetReport() : std::move(report)};
}

std::vector<std::string> describeWords(const WordData& words, int foldCount)
{
    const speech::Corpus& corpus = words.data.corpus;
    const speech::ExampleRefs examples = corpus.getExampleRefs();
    std::vector sentences{
        describeSplit(examples, {foldCount, speech::chooseSplitStrategy(examples, foldCount)})};
    if (!words.report.labels.empty())
        sentences.push_back(formatDataSetReport(words.report, " "));
    if (!corpus.skipMessages.empty())
        sentences.push_back(speech::formatSkippedClips(corpus.skipMessages));
    return sentences;
}

TaskDataset makeWordDataset(const speech::TrainingData& data, const TaskSettings& settings,
                            const Job& job)
{
    constexpr Index maxStateCount = Index{1} << 28;
    speech::TrainingSettings training = data.settings;
    training.nodeCount = settings.nodeCount;
    training.seed = settings.seed;
    // Shuffled, so that drift in a physical device cannot leak the labels.
    speech::ExampleRefs words = data.corpus.getExampleRefs();
    RandomGenerator(1).shuffleRange(words);
    if (std::ssize(words) * training.segmentCount * settings.nodeCount > maxStateCount)
        throw Error(std::format("{} clips at {} nodes exceed the limit of {} states.", words.size(),
                                settings.nodeCount, maxStateCount),
                    "Use fewer \"nodes\" or clips.");

    const std::vector<speech::Clip> clips = speech::getClips(words);
    const std::vector<std::string> labels = speech::collectLabels(clips);
    const speech::FrontEnd frontEnd(training.frontEnd);
    const speech::FittingTask fitting{training, frontEnd, labels, words, job};
    const nn::Network inputNetwork = speech::makeInputLayers(fitting);
    TaskDataset dataset{
        .metric = ScoreMetric::Accuracy,
        .inputs = fitting.computeOutputs(inputNetwork, words),
        .mask = speech::makeRandomMask(fitting, inputNetwork),
        .poolSegmentCount = training.segmentCount,
        .targets = Matrix::Zero(std::ssize(words), std::ssize(labels)),
        .folds = speech::assignFolds(
            words, {settings.foldCount, speech::chooseSplitStrategy(words, settings.foldCount)}),
        .labels = labels};
    addMaskBias(dataset.mask, settings.maskBias, settings.seed);
    for (const int label : speech::getLabelIndices(words, labels)) {
        dataset.targets(std::ssize(dataset.groups), label) = 1;
        dataset.groups.push_back(static_cast<int>(dataset.groups.size()));
    }
    return dataset;
}

} // namespace oscilab::tasks
