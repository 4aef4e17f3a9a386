#include "core/speech/recording_store.h"

#include "core/audio/wav_writer.h"
#include "core/base/error.h"
#include "core/speech/utterance_segmenter.h"

#include <algorithm>
#include <format>

namespace oscilab::speech {

namespace {

/// Throws an Error unless `sound` contains a whole word.
void checkTake(const AudioBuffer& sound)
{
    constexpr double minWordSeconds = 0.1;
    constexpr double minMarginSeconds = 0.02;
    const FrontEndSettings settings{.rateHz = 16000};
    const std::vector<float> filtered = filterSignal(sound, settings);
    const std::vector<Utterance> utterances = findUtterances(filtered, settings);
    if (utterances.empty())
        throw Error("No speech was detected, so the recording was not saved.",
                    "Hold the button for the duration of the word, and speak louder.");
    const Utterance& word =
        *std::ranges::max_element(utterances, {}, [](const Utterance& utterance) {
            return asRowVector(utterance.samples).squaredNorm();
        });
    const double rate = settings.rateHz;
    if ((word.wordEnd - word.wordStart) / rate < minWordSeconds ||
        std::min(word.wordStart, std::ssize(filtered) - word.wordEnd) / rate < minMarginSeconds)
        throw Error("The recording holds only a fragment of a word, so it was not saved.",
                    "Press before you speak, and release after the word has ended.");
}

} // namespace

ClipListing listRecordings(const Path& directory)
{
    try {
        return listDataSets({&directory, 1});
    } catch (const EmptyDataSetError&) {
        return {};
    }
}

Clip saveRecording(const Path& directory, const std::string& label, std::string speaker,
                   const AudioBuffer& sound)
{
    const bool isBackground = label == backgroundLabel;
    std::ranges::replace(speaker, '_', '-'); // the underscore is the file name's field separator
    for (const std::string& name : {isBackground ? speaker : label, speaker})
        if (name.empty() || name.find_first_of("._") == 0 ||
            name.find_first_of("/\\") != std::string::npos)
            throw Error(std::format("Invalid label or speaker name \"{}\".", name),
                        "Use a non-empty name that has no slash and does not start with a dot or "
                        "an underscore.");
    if (!isBackground)
        checkTake(sound);

    createOutputDirectory(directory / label);
    std::error_code ignoredError;
    Path file;
    for (int recordingNumber = 1; file.empty() || exists(file, ignoredError); ++recordingNumber)
        file = directory / label / std::format("{}_{}.wav", speaker, recordingNumber);
    writeWav(file, sound);
    return {file, canonicaliseLabel(label), speaker};
}

} // namespace oscilab::speech
