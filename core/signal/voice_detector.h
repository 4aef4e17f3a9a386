#pragma once

#include "core/settings/setting.h"

#include <cstdint>
#include <span>
#include <vector>

namespace oscilab {

struct VoiceDetectorSettings {
    double contrastDb = 8;
    double pauseMs = 200;
    double marginMs = 200;
    double maxWordDurationS = 1.2;

    bool operator==(const VoiceDetectorSettings&) const = default;
};

Settings describeSettings(VoiceDetectorSettings& settings);

/// A stream segment that contains a candidate word and its margins.
struct Utterance {
    std::int64_t firstSample = 0;
    std::vector<float> samples;
    /// The word boundaries without margins, as sample indices in the stream.
    std::int64_t wordStart = 0;
    std::int64_t wordEnd = 0;
};

/// Detects words from the signal power in 10 ms frames. Each word is evaluated after it ends,
/// relative to its own peak and the noise floor of the last three seconds, so detection is
/// independent of the signal level and of leading silence. It is also independent of the chunk
/// boundaries.
class VoiceDetector {
public:
    VoiceDetector(const VoiceDetectorSettings& settings, int rateHz);

    /// Appends `samples` and returns the utterances that they complete.
    std::vector<Utterance> pushSamples(std::span<const float> samples);
    /// Ends the stream and returns the remaining utterances.
    std::vector<Utterance> flushUtterances();

private:
    /// The frame indices [first, end), relative to the start of the stream.
    struct FrameRange {
        std::int64_t first, end;
        std::int64_t size() const { return end - first; }
    };

    std::int64_t getFrameCount() const { return firstBufferedFrame_ + std::ssize(powers_); }
    float getFramePower(std::int64_t frame) const { return powers_[frame - firstBufferedFrame_]; }
    float computeHighPassPower(std::span<const float> frame);
    std::int64_t findPeakFrame(FrameRange frames) const;
    float estimateNoiseFloor(FrameRange frames) const;
    FrameRange findWordExtent(std::int64_t peak, FrameRange limits, float threshold,
                              int pause) const;
    void detectWords(FrameRange frames, bool isFinal, std::vector<Utterance>& utterances);
    void emitUtterance(FrameRange word, int margin, std::int64_t limit,
                       std::vector<Utterance>& utterances);
    void discardOldFrames();

    int frameSamples_;
    int pauseFrames_;
    int marginFrames_;
    int maxWordFrames_;
    float contrast_;
    float lowPassPole_; ///< per-sample decay of the one-pole low-pass
    float lowPassState_ = 0;

    std::int64_t firstBufferedFrame_ = 0; ///< frame index at which samples_ and powers_ start
    std::vector<float> samples_;
    std::vector<float> powers_; ///< three-frame moving average
    float recentPowers_[2] = {};
    std::int64_t firstPendingFrame_ = 0; ///< first frame that may still belong to a word
    std::int64_t lastWordEnd_ = 0;
    float lastPeak_ = 0;
};

} // namespace oscilab
