#include "core/speech/utterance_segmenter.h"

#include <algorithm>
#include <utility>

namespace oscilab::speech {

std::vector<Utterance> findUtterances(std::span<const float> filtered,
                                      const FrontEndSettings& settings)
{
    VoiceDetector detector(settings.voice, settings.rateHz);
    std::vector<Utterance> utterances = detector.pushSamples(filtered);
    utterances.append_range(detector.flushUtterances());
    return utterances;
}

std::vector<float> extractWord(const AudioBuffer& clip, const FrontEndSettings& settings)
{
    const std::vector<float> filtered = filterSignal(clip, settings);
    std::vector<Utterance> utterances = findUtterances(filtered, settings);
    const auto computeEnergy = [](const Utterance& word) {
        return asRowVector(word.samples).squaredNorm();
    };
    if (!utterances.empty())
        return std::move(std::ranges::max_element(utterances, {}, computeEnergy)->samples);

    const auto peak = std::ranges::max_element(filtered, {}, [](float x) { return std::abs(x); });
    const auto halfLength =
        static_cast<Index>(settings.voice.maxWordDurationS * settings.rateHz / 2);
    return {peak - std::min(halfLength, peak - filtered.begin()),
            peak + std::min(halfLength, filtered.end() - peak)};
}

} // namespace oscilab::speech
