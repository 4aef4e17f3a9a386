#include "core/signal/utterance_splitter.h"

#include "core/math/matrix.h"

namespace oscilab {
namespace {

constexpr Index minSegmentFrames = 16;
constexpr float minValleyRatio = 30; // 15 dB below the lower peak
constexpr float maxPeakRatio = 30;   // between the peaks of the two segments

} // namespace

std::optional<std::array<Utterance, 2>> splitAtPowerMinimum(const Utterance& utterance, int rateHz)
{
    // Frame power with a 30 ms window and a 10 ms hop.
    const Index hop = rateHz / 100;
    const Index offset = utterance.wordStart - utterance.firstSample;
    const Index frameCount = (utterance.wordEnd - utterance.wordStart) / hop - 2;
    if (frameCount <= 2 * minSegmentFrames)
        return std::nullopt;
    const auto samples = asRowVector(utterance.samples);
    Eigen::ArrayXf power(frameCount);
    for (Index frame = 0; frame < frameCount; ++frame)
        power[frame] = samples.segment(offset + frame * hop, 3 * hop).squaredNorm() + 1e-20F;

    Index minimumFrame = 0;
    float bestValleyRatio = minValleyRatio;
    for (Index frame = minSegmentFrames; frame < frameCount - minSegmentFrames; ++frame) {
        const float peakBefore = power.head(frame).maxCoeff();
        const float peakAfter = power.tail(frameCount - frame).maxCoeff();
        const float lowerPeak = std::min(peakBefore, peakAfter);
        if (std::max(peakBefore, peakAfter) < maxPeakRatio * lowerPeak &&
            lowerPeak / power[frame] > bestValleyRatio) {
            bestValleyRatio = lowerPeak / power[frame];
            minimumFrame = frame;
        }
    }
    if (minimumFrame == 0)
        return std::nullopt;

    // The gap is the run of frames within 6 dB of the minimum; the samples are split at its
    // midpoint.
    Index first = minimumFrame;
    Index last = minimumFrame;
    while (first > minSegmentFrames / 2 && power[first - 1] < 4 * power[minimumFrame])
        --first;
    while (last < frameCount - minSegmentFrames / 2 && power[last + 1] < 4 * power[minimumFrame])
        ++last;
    const Index splitIndex = offset + (first + last + 3) * hop / 2;
    const auto begin = utterance.samples.begin();
    return std::array{Utterance{utterance.firstSample,
                                {begin, begin + splitIndex},
                                utterance.wordStart,
                                utterance.wordStart + first * hop},
                      Utterance{utterance.firstSample + splitIndex,
                                {begin + splitIndex, utterance.samples.end()},
                                utterance.wordStart + (last + 3) * hop,
                                utterance.wordEnd}};
}

} // namespace oscilab
