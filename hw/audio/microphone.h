#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace oscilab::hw {

/// Returns the names of the input devices, the default first. May block while devices are
/// enumerated.
std::vector<std::string> listMicrophones();

/// An audio input device, opened at its default sample rate. Use it from a single non-GUI thread.
class Microphone {
public:
    /// `deviceName` is a device name or a substring of one; empty selects the default device.
    /// Throws an Error if no device matches or it cannot be opened.
    explicit Microphone(const std::string& deviceName = {});
    ~Microphone();

    const std::string& getName() const { return name_; }
    int getRateHz() const { return rateHz_; }

    /// Sleeps for about 20 ms, then returns the buffered samples (possibly none) as mono. Throws an
    /// Error if the device has stalled.
    std::vector<float> readSamples();

    /// Returns the number of buffer overruns, each of which dropped samples.
    int getOverrunCount() const;

    /// True if the first two seconds were all exact zeros, as from a muted or blocked device.
    bool isProbablyMuted() const { return leadingZeroCount_ > 2 * rateHz_; }

private:
    struct CaptureStream;

    std::unique_ptr<CaptureStream> capture_;
    std::string name_;
    int rateHz_ = 0;
    std::int64_t leadingZeroCount_ = 0; ///< -1 after the first non-zero sample
    std::chrono::steady_clock::time_point deadline_;
};

} // namespace oscilab::hw
