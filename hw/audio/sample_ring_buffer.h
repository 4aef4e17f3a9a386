#pragma once

#include <atomic>
#include <span>
#include <vector>

namespace oscilab::hw {

/// A lock-free single-producer, single-consumer ring buffer. The producer is the audio callback, so
/// writing does not allocate.
class SampleRingBuffer {
public:
    explicit SampleRingBuffer(std::size_t capacity) : samples_(capacity) {}

    /// Writes nothing and returns false if `samples` exceeds the free capacity.
    bool writeSamples(std::span<const float> samples)
    {
        std::size_t index = writeIndex_.load(std::memory_order_relaxed);
        if (index - readIndex_.load(std::memory_order_acquire) + samples.size() > samples_.size())
            return false;
        for (const float sample : samples)
            samples_[index++ % samples_.size()] = sample;
        writeIndex_.store(index, std::memory_order_release);
        return true;
    }

    /// Removes and returns all buffered samples.
    std::vector<float> readSamples()
    {
        std::size_t index = readIndex_.load(std::memory_order_relaxed);
        std::vector<float> result(writeIndex_.load(std::memory_order_acquire) - index);
        for (float& sample : result)
            sample = samples_[index++ % samples_.size()];
        readIndex_.store(index, std::memory_order_release);
        return result;
    }

private:
    std::vector<float> samples_;
    std::atomic<std::size_t> writeIndex_ = 0;
    std::atomic<std::size_t> readIndex_ = 0;
};

} // namespace oscilab::hw
