#include "core/speech/corpus.h"

#include "core/audio/audio_reader.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/math/parallel.h"
#include "core/speech/utterance_segmenter.h"

#include <format>

namespace oscilab::speech {
namespace {

constexpr std::size_t maxListedSkipCount = 20;

TrainingExample loadExample(const Clip& clip, const FrontEnd& frontEnd)
{
    if (clip.label.empty())
        throw Error(std::format("\"{}\" has no label.", clip.file.string()),
                    "Move it into the directory named after its label.");
    const bool isSingleWord = !clip.hasSeveralWords() && clip.label != backgroundLabel;
    const std::vector<float> samples = (isSingleWord ? extractWord : filterSignal)(
        readAudioFile(clip.file), frontEnd.getSettings());
    if (asRowVector(samples).isZero(1e-9F))
        throw Error(std::format("\"{}\" is silent.", clip.file.string()), "Record it again.");
    return {clip, frontEnd.computeSpectrum(samples),
            std::hash<std::string_view>()(asBytes(std::span(samples)))};
}

} // namespace

ExampleRefs Corpus::getExampleRefs() const
{
    ExampleRefs refs;
    for (const TrainingExample& example : examples)
        refs.push_back(&example);
    return refs;
}

Corpus loadCorpus(std::span<const Clip> clips, const FrontEnd& frontEnd, const Job& job)
{
    BandPassFilter(frontEnd.getSettings().band,
                   frontEnd.getSettings().rateHz); // validates the band before any clip is read
    Corpus corpus{std::vector<TrainingExample>(clips.size()),
                  std::vector<std::string>(clips.size())};
    parallelFor(std::ssize(clips), job, "Reading clips", [&](Index i) {
        try {
            corpus.examples[i] = loadExample(clips[i], frontEnd);
        } catch (const Error& error) {
            corpus.skipMessages[i] = error.getCause();
        }
    });
    std::erase_if(corpus.examples,
                  [](const TrainingExample& example) { return example.spectrum.size() == 0; });
    std::erase(corpus.skipMessages, "");
    if (corpus.examples.empty() && !clips.empty())
        throw Error(std::format("All {} clips failed to load. {}", clips.size(),
                                corpus.skipMessages.front()),
                    clips.front().label.empty()
                        ? "Give a name pattern with --pattern, such as {label}_{speaker}_{take}, "
                          "or list the clips in a manifest."
                        : "Check that the data set was copied completely.");
    return corpus;
}

std::string formatSkippedClips(const std::vector<std::string>& skipMessages)
{
    return std::format("Skipped {} of the clips: {}", skipMessages.size(),
                       joinText(skipMessages | std::views::take(maxListedSkipCount), " ")) +
           (skipMessages.size() > maxListedSkipCount ? " …" : "");
}

int findCommonRateHz(std::span<const Clip> clips)
{
    const std::size_t step = std::max<std::size_t>(1, clips.size() / 100) | 1;
    int minRateHz = 16000;
    for (std::size_t i = 0; i < clips.size(); i += step) {
        try {
            minRateHz = std::min(minRateHz, std::max(8000, AudioReader(clips[i].file).getRateHz()));
        } catch (const Error&) {
            continue; // reported by loadCorpus()
        }
    }
    return minRateHz;
}

std::vector<Clip> getClips(const ExampleRefs& examples)
{
    std::vector<Clip> clips;
    for (const TrainingExample* example : examples)
        clips.push_back(example->clip);
    return clips;
}

std::vector<int> getLabelIndices(const ExampleRefs& examples,
                                 const std::vector<std::string>& labels)
{
    std::vector<int> indices;
    for (const TrainingExample* example : examples)
        indices.push_back(
            static_cast<int>(std::ranges::find(labels, example->clip.label) - labels.begin()));
    return indices;
}

} // namespace oscilab::speech
