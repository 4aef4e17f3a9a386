#include "core/speech/splits.h"

#include "core/base/error.h"
#include "core/base/random.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

namespace oscilab::speech {
namespace {

constexpr std::uint64_t shuffleSeed = 1;

/// For each example, the index of the first example with the same samples.
std::vector<std::size_t> findOriginalIndices(const ExampleRefs& examples)
{
    std::unordered_map<std::size_t, std::size_t> indicesByHash;
    std::vector<std::size_t> indices;
    for (const TrainingExample* example : examples)
        indices.push_back(
            example->sampleHash == 0
                ? indices.size()
                : indicesByHash.emplace(example->sampleHash, indices.size()).first->second);
    return indices;
}

/// For each example, the first in lexicographic order of the speakers that are connected to its own
/// by duplicate clips.
std::vector<std::string> findSpeakerGroups(const ExampleRefs& examples)
{
    std::map<std::string, std::string> parents; // a disjoint-set forest
    const auto findRoot = [&](std::size_t index) {
        std::string speaker = examples[index]->clip.speaker;
        while (parents.contains(speaker))
            speaker = parents[speaker];
        return speaker;
    };
    for (const auto [index, originalIndex] : std::views::enumerate(findOriginalIndices(examples)))
        if (const std::string first = findRoot(index), second = findRoot(originalIndex);
            first != second)
            parents[std::max(first, second)] = std::min(first, second);
    return std::views::iota(0UZ, examples.size()) | std::views::transform(findRoot) |
           std::ranges::to<std::vector>();
}

template <class Value>
std::ptrdiff_t countDistinct(const std::vector<Value>& values)
{
    return std::ssize(std::set(values.begin(), values.end()));
}

/// Returns the fold index of each example.
std::vector<int> assignRoundRobin(const ExampleRefs& examples, const FoldSettings& settings)
{
    const bool bySpeaker = settings.strategy == SplitStrategy::Speaker;
    const std::vector<std::size_t> originalIndices = findOriginalIndices(examples);
    const std::vector<std::string> speakerGroups = findSpeakerGroups(examples);
    std::map<std::string, std::vector<std::size_t>> byName;
    for (std::size_t i = 0; i < examples.size(); ++i)
        if (originalIndices[i] == i)
            byName[bySpeaker ? speakerGroups[i] : examples[i]->clip.label].push_back(i);
    std::vector<std::vector<std::size_t>> groups;
    groups.reserve(byName.size());
    for (auto& [name, members] : byName)
        groups.push_back(std::move(members));

    RandomGenerator random(shuffleSeed);
    random.shuffleRange(groups);
    std::vector<int> folds(examples.size());
    int nextFold = 0;
    for (std::vector<std::size_t>& group : groups) {
        random.shuffleRange(group);
        for (const std::size_t i : group)
            folds[i] = (bySpeaker ? nextFold : nextFold++) % settings.foldCount;
        nextFold += bySpeaker ? 1 : 0;
    }
    for (std::size_t i = 0; i < examples.size(); ++i)
        folds[i] = folds[originalIndices[i]];
    return folds;
}

DataSplit makeSplit(const ExampleRefs& examples, const std::vector<int>& folds, int heldOutFold)
{
    DataSplit split;
    for (std::size_t i = 0; i < examples.size(); ++i)
        (folds[i] == heldOutFold ? split.heldOut : split.training).push_back(examples[i]);
    return split;
}

} // namespace

Setting makeSplitSetting(SplitStrategy& strategy)
{
    return {{"by", "Split by", "",
             "Splitting by speaker is speaker-independent; splitting by clip overestimates "
             "accuracy, since the test speakers are in the training set."},
            strategy,
            {"speaker", "clip"}};
}

Settings describeSettings(FoldSettings& settings)
{
    return {{{"folds", "Folds", "", "The number of cross-validation folds; each is held out once."},
             settings.foldCount,
             2,
             1000},
            makeSplitSetting(settings.strategy)};
}

std::string findSpeakerSplitObstacle(std::span<const Clip> clips, int foldCount)
{
    if (const auto clip = std::ranges::find(clips, "", &Clip::speaker); clip != clips.end())
        return std::format("the speaker of \"{}\" is unknown", clip->file.string());
    if (const auto speakerCount = std::ssize(collectSpeakers(clips)); speakerCount < foldCount)
        return std::format("there are too few speakers for {} folds: the speaker count is {}",
                           foldCount, speakerCount);
    return "";
}

std::string findSpeakerSplitObstacle(const ExampleRefs& examples, int foldCount)
{
    std::string obstacle = findSpeakerSplitObstacle(getClips(examples), foldCount);
    if (const auto groupCount = countDistinct(findSpeakerGroups(examples));
        obstacle.empty() && groupCount < foldCount)
        return std::format("duplicate clips connect the speakers, so the count of independent "
                           "speakers is {}, for {} folds",
                           groupCount, foldCount);
    return obstacle;
}

bool hasDuplicateClips(const ExampleRefs& examples)
{
    return countDistinct(findOriginalIndices(examples)) < std::ssize(examples);
}

std::string describeSplit(const ExampleRefs& examples, const FoldSettings& settings)
{
    std::string text = std::format("Split by speaker into {} folds.", settings.foldCount);
    if (settings.strategy == SplitStrategy::Clip) {
        const std::string obstacle = findSpeakerSplitObstacle(examples, settings.foldCount);
        text = std::format("Split by clip into {} folds{}. A speaker can be in both the training "
                           "set and the test set, "
                           "which overestimates the accuracy for new speakers.",
                           settings.foldCount, obstacle.empty() ? "" : ", because " + obstacle);
    }
    std::vector<std::string> duplicates;
    for (const auto [example, originalIndex] :
         std::views::zip(examples, findOriginalIndices(examples)))
        if (example != examples[originalIndex])
            duplicates.push_back(std::format("\"{}\" = \"{}\"", example->clip.file.string(),
                                             examples[originalIndex]->clip.file.string()));
    if (!duplicates.empty())
        text += std::format(" Duplicate clips are kept in one fold: {}.",
                            formatNameList(duplicates, 3));
    return text;
}

std::vector<int> assignFolds(const ExampleRefs& examples, const FoldSettings& settings)
{
    if (settings.strategy == SplitStrategy::Speaker) {
        if (const std::string obstacle = findSpeakerSplitObstacle(examples, settings.foldCount);
            !obstacle.empty())
            throw Error(std::format("Cannot split by speaker, because {}.", obstacle),
                        "Use fewer folds, identify the speakers with a name pattern or a manifest, "
                        "or split by clip.");
    } else if (const auto clipCount = countDistinct(findOriginalIndices(examples));
               clipCount < settings.foldCount) {
        throw Error(
            std::format("There are too few clips for {} folds: the count of distinct clips is {}.",
                        settings.foldCount, clipCount),
            "Use fewer folds, or add clips.");
    }
    return assignRoundRobin(examples, settings);
}

std::vector<DataSplit> makeFolds(const ExampleRefs& examples, const FoldSettings& settings)
{
    const std::vector<int> folds = assignFolds(examples, settings);
    std::vector<DataSplit> splits(settings.foldCount);
    for (int fold = 0; fold < settings.foldCount; ++fold)
        splits[fold] = makeSplit(examples, folds, fold);
    return splits;
}

DataSplit makeValidationSplit(const ExampleRefs& examples, int foldCount)
{
    const bool hasEnoughSpeakers = countDistinct(findSpeakerGroups(examples)) >= 2 * foldCount;
    std::vector<int> folds = assignRoundRobin(
        examples, {foldCount, hasEnoughSpeakers ? SplitStrategy::Speaker : SplitStrategy::Clip});
    std::set<std::string> trainingLabels;
    for (std::size_t i = 0; i < examples.size(); ++i)
        if (folds[i] != 0)
            trainingLabels.insert(examples[i]->clip.label);
    for (std::size_t i = 0; i < examples.size(); ++i)
        if (!trainingLabels.contains(examples[i]->clip.label))
            folds[i] = 1;
    return makeSplit(examples, folds, 0);
}

} // namespace oscilab::speech
