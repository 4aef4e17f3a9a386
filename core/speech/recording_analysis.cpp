#include "core/speech/recording_analysis.h"

#include "core/signal/noise.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

namespace oscilab::speech {
namespace {

constexpr int analysisBlockSeconds = 8;

/// Reads a SoundSource from its start, in blocks of at least analysisBlockSeconds but for the last.
class BlockReader {
public:
    explicit BlockReader(const SoundSource& source)
    {
        if (const auto* path = std::get_if<Path>(&source))
            file_.emplace(*path);
        else
            sound_ = std::get<const AudioBuffer*>(source);
    }

    int getRateHz() const { return file_ ? file_->getRateHz() : sound_->rateHz; }

    /// Empty at the end. Progress is reported only after the first block, so not for a short sound.
    std::vector<float> readBlock(const Job& job, std::string_view stage)
    {
        const std::size_t blockSize = std::size_t{analysisBlockSeconds} * getRateHz();
        std::vector<float> block;
        if (!file_)
            block.assign_range(sound_->samples | std::views::drop(sampleCount_) |
                               std::views::take(blockSize));
        for (bool hasMore = file_.has_value(); hasMore && block.size() < blockSize;) {
            const auto chunk = file_->readChunk();
            block.append_range(chunk);
            hasMore = !chunk.empty();
        }
        job.throwIfCancelled();
        if (sampleCount_ > 0 && !block.empty())
            job.reportProgress(stage,
                               file_ ? file_->getProgress()
                                     : static_cast<double>(sampleCount_) / sound_->samples.size());
        sampleCount_ += std::ssize(block);
        return block;
    }

private:
    std::optional<AudioReader> file_;
    const AudioBuffer* sound_ = nullptr;
    Index sampleCount_ = 0;
};

/// Filters `source` into `clean`, and returns the RMS.
double filterRecording(const SoundSource& source, const FrontEndSettings& settings,
                       SampleStore& clean, const Job& job)
{
    BlockReader reader(source);
    StreamFilter filter(settings, reader.getRateHz());
    double energy = 0;
    for (bool isFinal = false; !isFinal;) {
        const std::vector<float> block = reader.readBlock(job, "Measuring the level");
        isFinal = block.empty();
        const std::vector<float> filtered =
            isFinal ? filter.finishStream() : filter.pushSamples(block);
        energy += asRowVector(filtered).cast<double>().squaredNorm();
        clean.appendSamples(filtered);
    }
    return std::sqrt(energy / static_cast<double>(std::max<Index>(clean.getSize(), 1)));
}

std::vector<float> computeOverview(const SampleStore& samples, int rateHz)
{
    const double step = 2.0 * rateHz / RecordingAnalysis::overviewRateHz;
    const auto getFirstSample = [&](Index bin) {
        return static_cast<Index>(static_cast<double>(bin) * step);
    };
    std::vector<float> overview;
    for (Index bin = 0; getFirstSample(bin) < samples.getSize(); ++bin) {
        const auto [minimum, maximum] =
            std::ranges::minmax(samples.readSamples(getFirstSample(bin), getFirstSample(bin + 1)));
        overview.insert(overview.end(), {minimum, maximum});
    }
    return overview;
}

} // namespace

Settings describeSettings(NoiseSettings& settings)
{
    return {
        {{"noise", "Added noise", "%", "White noise to add, as a percentage of the signal's RMS."},
         settings.percent,
         0,
         100}};
}

AudioBuffer RecordingAnalysis::readNoisySound(double startSeconds, double endSeconds) const
{
    return {
        noisy->readSamples(std::llround(startSeconds * rateHz), std::llround(endSeconds * rateHz)),
        rateHz};
}

RecordingAnalysis analyseRecording(const Model& model, const SoundSource& source,
                                   const NoiseSettings& noise,
                                   const RecognitionSettings& recognition,
                                   const ReservoirNodeFactory& makeNode, const Job& job)
{
    const FrontEndSettings& settings = model.settings.frontEnd;
    const auto noisy = std::make_shared<SampleStore>();
    const auto clean = noise.percent > 0 ? std::make_shared<SampleStore>() : noisy;
    const double noiseRms =
        noise.percent > 0 ? noise.percent / 100 * filterRecording(source, settings, *clean, job)
                          : 0;
    RecordingAnalysis analysis{settings.rateHz, clean, noisy};

    // The noise is added at the model's rate, so the recogniser receives resampled audio.
    BlockReader reader(source);
    Resampler resampler(reader.getRateHz(), settings.rateHz);
    RecogniserTrace trace;
    Recogniser recogniser(model, settings.rateHz, recognition, makeNode, &trace);
    VoiceDetector detector(settings.voice, settings.rateHz);
    const auto addUtterances = [&](const std::vector<Utterance>& utterances) {
        for (const Utterance& utterance : utterances)
            trace.utterances.emplace_back(utterance.firstSample,
                                          utterance.firstSample + std::ssize(utterance.samples));
    };
    constexpr std::uint32_t blockSeedStep = 100'003;
    auto noiseSeed = static_cast<std::uint32_t>(noise.seed);
    for (bool isFinal = false; !isFinal; noiseSeed += blockSeedStep) {
        const std::vector<float> block = reader.readBlock(job, "Recognising");
        isFinal = block.empty();
        std::vector<float> resampled =
            isFinal ? resampler.flushSamples() : resampler.processSamples(block);
        if (noiseRms > 0)
            addWhiteNoise(resampled, noiseRms, static_cast<int>(noiseSeed));
        analysis.words.append_range(recogniser.pushSamples(resampled));
        if (isFinal)
            analysis.words.append_range(recogniser.finishStream());
        if (isContinuous(model.settings))
            addUtterances(detector.pushSamples(trace.samples));
        noisy->appendSamples(std::exchange(trace.samples, {}));
        for (const NetworkTrace& segment : std::exchange(trace.segments, {}))
            analysis.features.appendSamples(asSpan(segment.features.values));
    }
    addUtterances(detector.flushUtterances());
    analysis.utterances = std::move(trace.utterances);
    analysis.overview = computeOverview(*noisy, settings.rateHz);
    return analysis;
}

} // namespace oscilab::speech
