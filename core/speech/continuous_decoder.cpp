#include "core/nn/network_stream.h"
#include "core/speech/streaming_features.h"
#include "core/speech/word_decoder.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <ranges>
#include <utility>

namespace oscilab::speech {
namespace {

constexpr double maxWordSeconds = 0.8;     // before its emission
constexpr double maxWordGapSeconds = 0.08; // the closure of a stop consonant
constexpr double peakSearchSeconds = 0.25; // before the emission
constexpr float wordEdgeRatio = 1e-3F;     // of the word's peak energy
constexpr float minEventProbability = 0.4F;

/// Consecutive output frames that emit one symbol. CTC often divides a symbol's probability
/// between adjacent frames, so they are combined: P(class) = 1 - the product of (1 - p[class]).
struct EmissionEvent {
    RowVector complements; ///< that product, per class other than the blank
    float blankProduct = 1;
    Index lastFrame = 0;
};

class ContinuousDecoder final : public WordDecoder {
public:
    explicit ContinuousDecoder(const DecoderSetup& setup)
        : model_(setup.model),
          settings_(setup.settings),
          trace_(setup.trace),
          frontEnd_(model_.settings.frontEnd),
          melPower_(model_.settings.frontEnd),
          features_(frontEnd_),
          network_(model_.network, model_.settings.device, setup.makeNode),
          stride_(nn::computeFrameStride(model_.network)),
          lookahead_(nn::computeLookahead(model_.network))
    {
    }

    std::vector<RecognisedWord> decodeSamples(std::span<const float> samples, bool isFinal) override
    {
        const Index firstFeatureFrame = getFeatureFrameCount();
        Matrix power = frontEnd_.getSettings().denoises
                           ? melPower_.pushSamples(denoiseBlocks(samples, isFinal), isFinal)
                           : melPower_.pushSamples(samples, isFinal);
        for (const auto frame : power.rowwise())
            energies_.push_back(
                std::ranges::fold_left(frame, 0.0F, std::plus())); // in a fixed order
        const Matrix features = features_.pushFrames(std::move(power));
        const nn::NetworkStream::Output output =
            network_.pushFrames(features, isFinal, trace_ && trace_->includesPasses);
        drives_.append_range(output.drives);

        Matrix probabilities = output.values;
        std::vector<RecognisedWord> words;
        for (auto row : probabilities.rowwise()) {
            row = nn::computeSoftmax(
                row); // of a copy, so that the rounding is independent of the row
            decodeFrame(row, words);
            ++outputFrameCount_;
        }
        if (isFinal)
            finishEvent(words);
        if (trace_)
            appendTrace({features, toSeconds(firstFeatureFrame), toSeconds(1)}, output,
                        probabilities);
        discardHistory();
        return words;
    }

private:
    Index getFeatureFrameCount() const { return firstEnergyFrame_ + std::ssize(energies_); }
    float getEnergy(Index frame) const { return energies_[frame - firstEnergyFrame_]; }
    double toSeconds(Index frameCount) const
    {
        return frontEnd_.getHopSeconds() * static_cast<double>(frameCount);
    }
    Index toFrameCount(double seconds) const
    {
        return std::lround(seconds / frontEnd_.getHopSeconds());
    }

    /// A threshold needs an estimate of the noise, so each second is denoised when it is complete.
    std::vector<float> denoiseBlocks(std::span<const float> samples, bool isFinal)
    {
        const auto blockSize = static_cast<std::size_t>(frontEnd_.getSettings().rateHz);
        pendingSamples_.append_range(samples);
        std::vector<float> denoised;
        for (std::span rest(pendingSamples_); rest.size() >= (isFinal ? 1 : blockSize);
             rest = std::span(pendingSamples_).subspan(denoised.size()))
            denoised.append_range(denoiseSignal(rest.first(std::min(blockSize, rest.size())),
                                                frontEnd_.getSettings().denoise));
        pendingSamples_.erase(pendingSamples_.begin(),
                              pendingSamples_.begin() + std::ssize(denoised));
        return denoised;
    }

    void decodeFrame(const RowVector& probabilities, std::vector<RecognisedWord>& words)
    {
        const auto symbols = probabilities.head(probabilities.size() - 1);
        const float blank = probabilities[symbols.size()];
        if (event_) {
            Index classIndex = 0;
            const bool isOtherSymbol = symbols.maxCoeff(&classIndex) > 0.8F &&
                                       event_->complements.minCoeff() < 0.2F &&
                                       event_->complements[classIndex] > 0.8F;
            if (isOtherSymbol || blank > (event_->blankProduct < 0.5F ? 0.5F : 0.9F))
                finishEvent(words);
        }
        // The tail of an event must not start another one.
        if (!event_ && blank < (hasEventJustEnded() ? 0.5F : 0.9F))
            event_ = EmissionEvent{RowVector::Ones(symbols.size())};
        if (event_) {
            event_->complements.array() *= 1 - symbols.array();
            event_->blankProduct *= blank;
            event_->lastFrame = outputFrameCount_;
        }
    }

    bool hasEventJustEnded() const { return outputFrameCount_ <= lastEventFrame_ + 2; }

    void finishEvent(std::vector<RecognisedWord>& words)
    {
        const std::optional<EmissionEvent> event = std::exchange(event_, std::nullopt);
        if (!event || 1 - event->blankProduct < minEventProbability)
            return;
        RowVector probabilities = 1 - event->complements.array();
        probabilities *= (1 - event->blankProduct) / probabilities.sum();
        RecognisedWord& word = words.emplace_back(
            RecognisedWord::fromProbabilities(model_.labels, probabilities, settings_));
        const auto [first, end] = locateWord(event->lastFrame * stride_);
        word.start = toSeconds(first);
        word.end = toSeconds(end);
        for (Index frame = std::max(first / stride_, firstEnergyFrame_ / stride_);
             frame <= event->lastFrame; ++frame)
            word.drive += drives_[frame - firstEnergyFrame_ / stride_];
        lastWordEnd_ = end;
        lastEventFrame_ = event->lastFrame;
    }

    /// The feature frames [first, end) of the word that was emitted at `emissionFrame`, estimated
    /// from their energy. It uses only frames that the network has needed, whatever the chunks.
    std::pair<Index, Index> locateWord(Index emissionFrame) const
    {
        const Index low = std::max(std::min(lastWordEnd_, emissionFrame),
                                   emissionFrame - toFrameCount(maxWordSeconds));
        const Index high =
            std::min(emissionFrame + stride_ + lookahead_ + 1, getFeatureFrameCount());
        const auto energyOf = [this](Index frame) { return getEnergy(frame); };
        const Index peak = std::ranges::max(
            std::views::iota(std::max(low, emissionFrame - toFrameCount(peakSearchSeconds)),
                             emissionFrame + 1),
            {}, energyOf);
        const float noiseEnergy =
            getEnergy(std::ranges::min(std::views::iota(low, high), {}, energyOf));
        const float threshold =
            std::clamp(4 * noiseEnergy, wordEdgeRatio * getEnergy(peak), 0.1F * getEnergy(peak));
        const auto findEdge = [&](Index limit, Index step) {
            Index edge = peak;
            for (Index frame = peak;
                 frame != limit && std::abs(frame - edge) <= toFrameCount(maxWordGapSeconds);
                 frame += step)
                edge = getEnergy(frame) > threshold ? frame : edge;
            return edge;
        };
        Index last = findEdge(high, 1);
        if (last + 1 == high) // another word may follow without a pause
            last = std::ranges::min(std::views::iota(emissionFrame, high), {}, energyOf);
        return {findEdge(low - 1, -1), last + 1};
    }

    void discardHistory()
    {
        const Index neededFrame = (outputFrameCount_ - 1) * stride_ - toFrameCount(maxWordSeconds);
        for (; firstEnergyFrame_ + stride_ <= neededFrame; firstEnergyFrame_ += stride_) {
            energies_.erase(energies_.begin(), energies_.begin() + stride_);
            drives_.pop_front();
        }
    }

    void appendTrace(FrameSeries features, const nn::NetworkStream::Output& output,
                     const Matrix& probabilities)
    {
        NetworkTrace& segment = trace_->segments.emplace_back(std::move(features));
        if (!trace_->includesPasses)
            return;
        segment.probabilities = {probabilities.leftCols(std::ssize(model_.labels)),
                                 toSeconds((outputFrameCount_ - probabilities.rows()) * stride_),
                                 toSeconds(stride_)};
        const std::vector<std::size_t> layerIndices =
            nn::findLayerIndices<nn::OscillatorLayer>(model_.network);
        passFrameCounts_.resize(layerIndices.size());
        for (std::size_t pass = 0; pass < layerIndices.size(); ++pass) {
            const auto& [drive, state] = output.passes[pass];
            const double hop = toSeconds(
                nn::computeFrameStride(std::span(model_.network).first(layerIndices[pass])));
            const double start = hop * static_cast<double>(passFrameCounts_[pass]);
            segment.passes.push_back({{drive, start, hop}, {state, start, hop}});
            passFrameCounts_[pass] += drive.rows();
        }
    }

    const Model& model_;
    RecognitionSettings settings_;
    RecogniserTrace* trace_;
    FrontEnd frontEnd_;
    std::vector<float> pendingSamples_; ///< an incomplete block, if the front end denoises
    MelPowerStream melPower_;
    FeatureStream features_;
    nn::NetworkStream network_;
    Index stride_; ///< in feature frames, as is the next
    Index lookahead_;

    Index firstEnergyFrame_ = 0;         ///< a multiple of stride_
    std::deque<float> energies_;         ///< per feature frame, from that frame
    std::deque<DriveStatistics> drives_; ///< per output frame, likewise
    Index outputFrameCount_ = 0;
    std::optional<EmissionEvent> event_;
    Index lastEventFrame_ = -3; ///< an output frame
    Index lastWordEnd_ = 0;     ///< a feature frame
    std::vector<Index> passFrameCounts_;
};

} // namespace

std::unique_ptr<WordDecoder> makeContinuousDecoder(const DecoderSetup& setup)
{
    return std::make_unique<ContinuousDecoder>(setup);
}

} // namespace oscilab::speech
