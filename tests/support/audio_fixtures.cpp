#include "tests/support/audio_fixtures.h"

#include "core/audio/wav_writer.h"
#include "core/base/random.h"
#include "tests/support/testing.h"

#include <format>
#include <map>

namespace oscilab::testing {

AudioBuffer synthesiseWord(const std::string& word, int speakerIndex, int repetitionIndex,
                           int rateHz)
{
    using std::numbers::pi;
    static const std::map<char, std::array<double, 2>> formantsHz{
        {'a', {750, 1200}}, {'i', {300, 2300}}, {'o', {500, 850}}, {'u', {320, 750}}};
    RandomGenerator speakerRandom(speakerIndex);
    const double pitchHz = speakerRandom.sampleUniform(95, 220);
    const double formantScale = speakerRandom.sampleUniform(0.92, 1.12);
    const double level = speakerRandom.sampleUniform(0.002, 0.02);
    RandomGenerator random(speakerIndex, 1 + repetitionIndex);

    AudioBuffer audio{std::vector<float>(std::lround(random.sampleUniform(0.35, 0.55) * rateHz)),
                      rateHz};
    double phase = 0;
    double resonatorState[2][2] = {};
    for (std::size_t i = 0; i < audio.samples.size(); ++i) {
        const double progress = static_cast<double>(i) / audio.samples.size();
        const double previousPhase =
            std::exchange(phase, phase + pitchHz * (1.1 - 0.2 * progress) / rateHz);
        double value = std::floor(phase) - std::floor(previousPhase) + 0.01 * random.sampleNormal();
        for (int f = 0; f < 2; ++f) {
            const double hz = formantScale * std::lerp(formantsHz.at(word[0])[f],
                                                       formantsHz.at(word[1])[f], progress);
            const double radius = std::exp(-pi * 100 / rateHz);
            value += 2 * radius * std::cos(2 * pi * hz / rateHz) * resonatorState[f][0] -
                     radius * radius * resonatorState[f][1];
            resonatorState[f][1] = std::exchange(resonatorState[f][0], value);
        }
        audio.samples[i] = static_cast<float>(level * value * std::sin(pi * progress));
    }
    return audio;
}

void writeSyntheticDataset(const Path& directory, int firstSpeaker, int speakerCount,
                           int repetitionCount)
{
    for (const std::string& word : syntheticWords) {
        create_directories(directory / word);
        for (int speakerIndex = firstSpeaker; speakerIndex < firstSpeaker + speakerCount;
             ++speakerIndex)
            for (int repetitionIndex = 0; repetitionIndex < repetitionCount; ++repetitionIndex)
                writeWav(
                    directory / word / std::format("s{}_{}.wav", speakerIndex, repetitionIndex),
                    concatWithSilence({synthesiseWord(word, speakerIndex, repetitionIndex)}, 0.1));
    }
}

AudioBuffer concatWithSilence(const std::vector<AudioBuffer>& clips, double gapSeconds)
{
    const std::size_t gap = std::lround(gapSeconds * clips.front().rateHz);
    AudioBuffer result{std::vector<float>(gap), clips.front().rateHz};
    for (const AudioBuffer& audio : clips) {
        result.samples.insert(result.samples.end(), audio.samples.begin(), audio.samples.end());
        result.samples.resize(result.samples.size() + gap);
    }
    return result;
}

Path getExamplePath(const std::string& name)
{
    return getSourcePath("resources/examples") / (name + ".flac");
}

} // namespace oscilab::testing
