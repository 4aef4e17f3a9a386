#include "core/speech/utterance_synthesiser.h"

#include "core/speech/streaming_features.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace oscilab::speech {
namespace {

constexpr float minClassPrior = 0.1F;
/// Real connected speech is oversampled up to this fraction of the utterances.
constexpr double maxOversampledTranscriptFraction = 0.15;
/// A word's symbol is emitted after this fraction of it, and no later than its end. That bounds the
/// latency, and locates the word.
constexpr double earliestEmissionFraction = 0.4;

/// The frames from the first to the last that is within 38 dB of the peak and above the noise.
std::pair<Index, Index> findSpeechFrames(const Eigen::VectorXf& energy)
{
    const float peak = energy.maxCoeff();
    const float threshold =
        std::clamp(6 * energy.minCoeff(), fromDecibels(-38) * peak, fromDecibels(-15) * peak);
    Index first = 0;
    Index end = energy.size();
    while (energy[first] < threshold)
        ++first;
    while (energy[end - 1] < threshold)
        --end;
    return {first, end};
}

/// Adds `background` with a mean energy of -`snrDb`. The cross term 2 sqrt(signal * noise)
/// cos(phase) is random, and `fluctuation` supplies it.
void mixAtSnr(Matrix& power, Matrix background, double snrDb, const Matrix& fluctuation)
{
    background *= fromDecibels(-snrDb) * static_cast<float>(background.rows()) /
                  std::max(background.sum(), 1e-30F);
    power = (power.array() + background.array() +
             (power.array() * background.array()).sqrt() * (fluctuation.array() - 1))
                .max(0);
}

} // namespace

void UtteranceSynthesiser::ClipPool::addClip(const SourceClip& clip, double weight)
{
    clips.push_back(&clip);
    cumulativeWeights.push_back(weight +
                                (cumulativeWeights.empty() ? 0 : cumulativeWeights.back()));
}

const UtteranceSynthesiser::SourceClip&
UtteranceSynthesiser::ClipPool::sampleClip(RandomGenerator& random) const
{
    return *clips[std::ranges::lower_bound(cumulativeWeights,
                                           random.sampleUniform(0, cumulativeWeights.back())) -
                  cumulativeWeights.begin()];
}

Index UtteranceSynthesiser::SyntheticUtterance::addSound(const Matrix& sound, Index gap)
{
    const Index first = std::max<Index>(0, power.rows() + gap);
    power.conservativeResizeLike(
        Matrix::Zero(std::max(power.rows(), first + sound.rows()), sound.cols()));
    power.middleRows(first, sound.rows()) += sound;
    return first;
}

UtteranceSynthesiser::UtteranceSynthesiser(const FittingTask& task)
    : task_(task),
      augmenter_(task.frontEnd, task.negatives.empty() ? task.examples : task.negatives,
                 task.backgrounds)
{
    const std::vector<std::string> classes = task.listClasses();
    classCount_ = std::ssize(classes) + 2;
    for (const ExampleRefs* examples : {&task.examples, &task.negatives}) {
        for (const TrainingExample* example : *examples) {
            const Eigen::VectorXf energy = example->spectrum.rowwise().sum();
            const auto [first, end] = findSpeechFrames(energy);
            SourceClip& clip =
                clips_.emplace_back(example, std::vector<int>(), first, end,
                                    std::max(energy.segment(first, end - first).mean(), 1e-30F));
            for (const std::string& word : example->clip.getWords())
                clip.classIndices.push_back(
                    static_cast<int>(std::ranges::find(classes, word) - classes.begin()));
        }
    }
    buildPools();
}

// The weights favour variety: a speaker or a word with n times as many clips in a data set is
// sampled only about sqrt(n) times as often.
void UtteranceSynthesiser::buildPools()
{
    const auto labelCount = std::ssize(task_.labels);
    std::map<std::pair<int, std::string>, double> speakerCounts;
    std::map<std::pair<int, int>, double> classCounts;
    std::map<int, double> sourceCounts;
    const auto isWord = [&](const SourceClip& clip) {
        return clip.classIndices.size() == 1 && clip.classIndices[0] < labelCount;
    };
    for (const SourceClip& clip : clips_) {
        const int source = clip.example->clip.sourceIndex;
        speakerCounts[{source, clip.example->clip.speaker}] += isWord(clip) ? 1 : 0;
        sourceCounts[source] += isWord(clip) ? 1 : 0;
        ++classCounts[{source, clip.classIndices[0]}];
    }
    double transcriptWordCount = 0;
    for (const SourceClip& clip : clips_) {
        const int sourceIndex = clip.example->clip.sourceIndex;
        const std::string& speaker = clip.example->clip.speaker;
        SourcePools& source = sources_[sourceIndex];
        source.prior.conservativeResizeLike(RowVector::Zero(classCount_));
        const double classWeight = 1 / std::sqrt(classCounts[{sourceIndex, clip.classIndices[0]}]);
        if (isWord(clip)) {
            const double weight = classWeight * std::sqrt(sourceCounts[sourceIndex] /
                                                          speakerCounts[{sourceIndex, speaker}]);
            for (ClipPool* pool : {&words_, &source.words, &source.wordsBySpeaker[speaker]})
                pool->addClip(clip, weight);
            source.prior[clip.classIndices[0]] += static_cast<float>(weight);
        } else if (clip.classIndices.size() == 1) {
            source.negatives.addClip(clip, classWeight);
        } else {
            transcripts_.addClip(clip, 1);
            transcriptWordCount += static_cast<double>(clip.classIndices.size());
        }
    }
    const double naturalFraction =
        transcriptWordCount / (transcriptWordCount + static_cast<double>(words_.clips.size()));
    transcriptFraction_ =
        std::max(naturalFraction, std::min(10 * naturalFraction, maxOversampledTranscriptFraction));
    for (SourcePools& source : sources_ | std::views::values) {
        RowVector& prior = source.prior;
        if (source.words.clips.empty())
            prior.setOnes();
        else
            prior = minClassPrior + prior.array() * (1 - minClassPrior) * labelCount / prior.sum();
        // Without this, the absence of other words would be learned from the microphone.
        prior.tail(classCount_ - labelCount)
            .setConstant(source.negatives.clips.empty() ? minClassPrior : 1);
        prior.tail(2).setOnes();
    }
}

Index UtteranceSynthesiser::sampleFrameCount(double minSeconds, double maxSeconds,
                                             RandomGenerator& random) const
{
    return std::lround(random.sampleUniform(minSeconds, maxSeconds) /
                       task_.frontEnd.getHopSeconds());
}

void UtteranceSynthesiser::appendClip(const SourceClip& clip, double speed, Index gap,
                                      bool isConnected, SyntheticUtterance& utterance,
                                      RandomGenerator& random) const
{
    // A connected word lacks the slow onset and decay of an isolated one.
    const Matrix& spectrum = clip.example->spectrum;
    const auto length = static_cast<double>(clip.endFrame - clip.firstFrame);
    const double first =
        clip.firstFrame + (isConnected ? length * random.sampleUniform(0, 0.06) : 0);
    const double end =
        clip.endFrame - 1 - (isConnected ? length * random.sampleUniform(0, 0.2) : 0);
    const float gain = fromDecibels(random.sampleUniform(-4, 4)) / clip.speechEnergy;
    const auto appendMargin = [&](Index firstFrame, Index frameCount) {
        utterance.addSound(gain * spectrum.middleRows(firstFrame, frameCount), 0);
    };
    const bool keepsMargins = !isConnected && random.sampleBernoulli(0.7);
    const Index leadCount = keepsMargins ? std::clamp<Index>(gap, 0, clip.firstFrame) : 0;
    utterance.addSound(Matrix(0, spectrum.cols()), gap - leadCount);
    appendMargin(clip.firstFrame - leadCount, leadCount);

    const Matrix speech = gain * augmenter_.warpTime(spectrum, speed, first, end, random);
    const Index start = utterance.addSound(speech, std::min<Index>(gap, 0));
    for (const int classIndex : clip.classIndices)
        utterance.symbols.push_back(
            {classIndex,
             start + (clip.classIndices.size() > 1
                          ? 0
                          : std::lround(earliestEmissionFraction * speech.rows())),
             start + speech.rows()});
    if (keepsMargins)
        appendMargin(clip.endFrame,
                     std::min(spectrum.rows() - clip.endFrame, sampleFrameCount(0, 0.25, random)));
}

void UtteranceSynthesiser::appendConnectedWords(const SourceClip& firstClip,
                                                SyntheticUtterance& utterance,
                                                RandomGenerator& random) const
{
    constexpr std::size_t minSpeakerClipCount = 10;
    const SourcePools& source = sources_.at(firstClip.example->clip.sourceIndex);
    const ClipPool& speakerPool = source.wordsBySpeaker.at(firstClip.example->clip.speaker);
    const ClipPool& pool =
        speakerPool.clips.size() >= minSpeakerClipCount ? speakerPool : source.words;
    const double speed = random.sampleUniform(0.95, 1.8);
    const int wordCount = 3 + random.sampleIndex(4);
    const SourceClip* clip = &firstClip;
    for (int index = 0; index < wordCount; ++index) {
        const Index gap = index == 0                    ? 0
                          : random.sampleBernoulli(0.8) ? sampleFrameCount(-0.04, 0.02, random)
                                                        : sampleFrameCount(0, 0.25, random);
        const bool isLast = index + 1 == wordCount; // and so longer
        appendClip(*clip, (isLast ? std::sqrt(speed) : speed) * sampleLogUniform(1.15, random), gap,
                   !isLast || random.sampleBernoulli(0.5), utterance, random);
        clip = &pool.sampleClip(random);
    }
}

void UtteranceSynthesiser::appendSeparateSounds(const SourceClip& firstClip,
                                                SyntheticUtterance& utterance,
                                                RandomGenerator& random) const
{
    const SourcePools& source = sources_.at(firstClip.example->clip.sourceIndex);
    const int soundCount = 1 + random.sampleIndex(source.negatives.clips.empty() ? 2 : 3);
    for (int index = 0; index < soundCount; ++index) {
        const Index gap =
            index == 0 ? sampleFrameCount(0, 0.15, random) : sampleFrameCount(0.05, 0.5, random);
        const SourceClip& word = index == 0 ? firstClip : source.words.sampleClip(random);
        const double speed = sampleLogUniform(1.3, random);
        if (random.sampleBernoulli(0.06)) {
            Matrix event = augmenter_.generateNonSpeech(random);
            event *= fromDecibels(random.sampleUniform(-10, 10)) /
                     std::max(event.rowwise().sum().maxCoeff(), 1e-30F);
            utterance.addSound(event, gap);
        } else if (!source.negatives.clips.empty() && random.sampleBernoulli(0.7)) {
            appendClip(source.negatives.sampleClip(random), speed, gap, false, utterance, random);
        } else if (random.sampleBernoulli(task_.negatives.empty() ? 0.2 : 0.05)) {
            // A word played backwards is speech, but no word.
            const Index start = utterance.power.rows() + gap;
            appendClip(word, speed, gap, true, utterance, random);
            utterance.power.bottomRows(utterance.power.rows() - start).colwise().reverseInPlace();
            utterance.symbols.back().classIndex = static_cast<int>(classCount_ - 2);
        } else {
            appendClip(word, speed, gap, false, utterance, random);
        }
    }
}

void UtteranceSynthesiser::simulateRoom(Matrix& power, bool hasBabble,
                                        RandomGenerator& random) const
{
    power = augmenter_.warpFrequency(power, sampleLogUniform(1.17, random));
    augmenter_.modulateGain(power, random);
    if (random.sampleBernoulli(0.15))
        augmenter_.addReverberation(power, random);

    const Index frameCount = power.rows();
    const auto addBackground = [&](Matrix background, double minSnrDb, double maxSnrDb) {
        const double snrDb = random.sampleUniform(minSnrDb, maxSnrDb);
        mixAtSnr(power, std::move(background), snrDb,
                 augmenter_.generateWhiteNoise(frameCount, random));
    };
    const double choice = random.sampleUniform();
    if (hasBabble) {
        // Fewer talkers would be intelligible. Their sum fluctuates as noise does.
        Matrix babble = augmenter_.generateBabble(frameCount, 2, random);
        for (int groupCount = 2 + random.sampleIndex(4); groupCount > 0; --groupCount)
            babble += fromDecibels(random.sampleUniform(-4, 3)) *
                      augmenter_.generateBabble(frameCount, 2, random);
        babble.array() *= 0.7F + 0.3F * augmenter_.generateWhiteNoise(frameCount, random).array();
        addBackground(std::move(babble), 5, 19);
    } else if (choice < 0.17) {
        addBackground(augmenter_.sampleBackground(frameCount, random), 5, 30);
    } else if (choice < 0.35) {
        addBackground(augmenter_.generateNoise(frameCount, random), 5, 25);
    } else if (choice < 0.88) {
        addBackground(augmenter_.generateNoise(frameCount, random), 25, 55);
    }
    power.array().rowwise() *= augmenter_.generateFrequencyResponse(5, random).array();
    if (random.sampleBernoulli(0.3))
        augmenter_.maskSpectrum(power, random);
}

nn::LabelledExample UtteranceSynthesiser::generateExample(Index frameStride,
                                                          RandomGenerator& random) const
{
    const auto appendSilence = [&](SyntheticUtterance& utterance, double maxSeconds) {
        utterance.addSound(Matrix::Zero(1, task_.settings.frontEnd.mfcc.bandCount),
                           random.sampleBernoulli(0.15) ? 0
                                                        : sampleFrameCount(0, maxSeconds, random));
    };
    SyntheticUtterance utterance;
    const bool hasBabble = random.sampleBernoulli(0.33); // which is also heard alone, for longer
    appendSilence(utterance, hasBabble ? 1.5 : random.sampleBernoulli(0.1) ? 1 : 0.25);
    const bool isTranscript = random.sampleBernoulli(transcriptFraction_);
    const SourceClip& clip = (isTranscript ? transcripts_ : words_).sampleClip(random);
    if (isTranscript)
        appendClip(clip, sampleLogUniform(1.25, random), 0, false, utterance, random);
    else if (random.sampleBernoulli(hasBabble ? 0.15 : 0.4))
        appendConnectedWords(clip, utterance, random);
    else
        appendSeparateSounds(clip, utterance, random);
    appendSilence(utterance, hasBabble ? 0.6 : 0.25);
    simulateRoom(utterance.power, hasBabble, random);

    FeatureStream features(task_.frontEnd);
    if (random.sampleBernoulli(0.35)) // as if the speaker had just spoken
        features.pushFrames(fromDecibels(random.sampleUniform(-12, 8)) * utterance.power);
    for (nn::CtcSymbol& symbol : utterance.symbols) {
        symbol.firstFrame /= frameStride;
        symbol.lastFrame /= frameStride;
    }
    return {.input = nn::Batch::fromSequence(features.pushFrames(std::move(utterance.power))),
            .prior = sources_.at(clip.example->clip.sourceIndex).prior,
            .symbols = std::move(utterance.symbols)};
}

} // namespace oscilab::speech
