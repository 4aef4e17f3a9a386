#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <vector>

namespace oscilab {

/// A long sequence of values in bounded memory: all but the first 4 MiB are in an unnamed temporary
/// file. Reading is thread-safe.
class SampleStore {
public:
    std::ptrdiff_t getSize() const { return size_; }

    /// Throws an Error if the temporary file cannot be written.
    void appendSamples(std::span<const float> samples);
    /// `first` and `end` are clamped to the size.
    std::vector<float> readSamples(std::ptrdiff_t first, std::ptrdiff_t end) const;

private:
    std::ptrdiff_t size_ = 0;
    std::vector<float> head_;
    std::shared_ptr<std::FILE> tail_;
};

} // namespace oscilab
