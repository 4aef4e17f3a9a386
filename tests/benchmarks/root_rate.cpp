// Peak square-root throughput of this processor.
#include <benchmark/benchmark.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/benchmarks/root_rate.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oscilab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The square roots have no data dependencies, so the time depends only on instruction throughput.
float sumSquareRoots(std::size_t count)
{
    constexpr hn::ScalableTag<float> tag;
    auto radicand = hn::Iota(tag, 2);
    auto evenSum = hn::Zero(tag);
    auto oddSum = evenSum;
    for (std::size_t i = 0; i < count; i += 2 * hn::Lanes(tag)) {
        evenSum += hn::Sqrt(radicand);
        oddSum += hn::Sqrt(radicand + hn::Set(tag, 0.25F));
        radicand += hn::Set(tag, 0.75F);
    }
    return hn::GetLane(hn::SumOfLanes(tag, evenSum + oddSum));
}

} // namespace oscilab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oscilab {

HWY_EXPORT(sumSquareRoots);

namespace {

void measureSqrtThroughput(benchmark::State& state)
{
    std::size_t count = 1'000'000;
    for ([[maybe_unused]] auto iteration : state) {
        benchmark::DoNotOptimize(count);
        benchmark::DoNotOptimize(HWY_DYNAMIC_DISPATCH(sumSquareRoots)(count));
    }
}

BENCHMARK(measureSqrtThroughput)->Name("millionRoots");

} // namespace
} // namespace oscilab
#endif
