#include "core/audio/sample_store.h"

#include "core/base/error.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <format>
#include <system_error>

namespace oscilab {
namespace {

constexpr std::size_t maxHeadSize = 1 << 20;

Error makeSampleStoreError()
{
    return {std::format("Cannot use a temporary file for a long recording: {}.",
                        std::generic_category().message(errno)),
            "Free some space in /tmp."};
}

} // namespace

void SampleStore::appendSamples(std::span<const float> samples)
{
    const std::size_t headCount = std::min(samples.size(), maxHeadSize - head_.size());
    head_.append_range(samples.first(headCount));
    const auto bytes = std::as_bytes(samples.subspan(headCount));
    if (std::FILE* file = !tail_ && !bytes.empty() ? std::tmpfile() : nullptr)
        tail_.reset(file, [](std::FILE* openFile) { std::fclose(openFile); });
    if (!bytes.empty() &&
        (!tail_ || write(fileno(tail_.get()), bytes.data(), bytes.size()) != std::ssize(bytes)))
        throw makeSampleStoreError();
    size_ += std::ssize(samples);
}

std::vector<float> SampleStore::readSamples(std::ptrdiff_t first, std::ptrdiff_t end) const
{
    end = std::clamp<std::ptrdiff_t>(end, 0, size_);
    first = std::clamp<std::ptrdiff_t>(first, 0, end);
    const auto headSize = std::ssize(head_);
    std::vector samples(head_.begin() + std::min(first, headSize),
                        head_.begin() + std::min(end, headSize));
    const std::size_t headCount = samples.size();
    samples.resize(end - first);
    const auto bytes = std::as_writable_bytes(std::span(samples).subspan(headCount));
    const auto offset = static_cast<off_t>((std::max(first, headSize) - headSize) * sizeof(float));
    if (!bytes.empty() &&
        pread(fileno(tail_.get()), bytes.data(), bytes.size(), offset) != std::ssize(bytes))
        throw makeSampleStoreError();
    return samples;
}

} // namespace oscilab
