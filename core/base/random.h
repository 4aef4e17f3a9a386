#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <utility>

namespace oscilab {

/// SplitMix64 generator. It implements its own distributions, because the standard library's are
/// implementation-defined.
class RandomGenerator {
public:
    /// Parallel loops use one `stream` per item, so that results are independent of the thread
    /// count.
    explicit RandomGenerator(std::uint64_t seed, std::uint64_t stream = 0)
        : state_(mixBits(mixBits(seed) + stream))
    {
    }

    std::uint64_t nextUint64() { return mixBits(state_ += 0x9e3779b97f4a7c15); }

    /// Uniform on [0, 1).
    double sampleUniform() { return static_cast<double>(nextUint64() >> 11) * 0x1p-53; }
    double sampleUniform(double low, double high) { return low + (high - low) * sampleUniform(); }
    bool sampleBernoulli(double probability) { return sampleUniform() < probability; }

    /// Uniform integer in [0, `count`).
    int sampleIndex(std::int64_t count)
    {
        return static_cast<int>(sampleUniform() * static_cast<double>(count));
    }

    /// Standard normal variate (Box-Muller transform).
    double sampleNormal()
    {
        const double radius = std::sqrt(-2 * std::log(1 - sampleUniform()));
        return radius * std::cos(2 * std::numbers::pi * sampleUniform());
    }

    template <class Range>
    void shuffleRange(Range& items)
    {
        for (auto remaining = std::ssize(items); remaining > 1; --remaining)
            std::swap(items[remaining - 1], items[sampleIndex(remaining)]);
    }

private:
    static std::uint64_t mixBits(std::uint64_t z)
    {
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    std::uint64_t state_;
};

} // namespace oscilab
