// Oscilab's benchmarks; compare.py runs them alongside the reference implementations.
// Setting OSCILAB_BENCH_AVX2 disables AVX-512.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <cstdlib>

int main(int argc, char** argv)
{
    if (std::getenv("OSCILAB_BENCH_AVX2"))
        hwy::DisableTargets(HWY_AVX2 - 1);
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
