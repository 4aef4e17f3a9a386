#include "core/data_lab/forecaster.h"
#include "core/reservoir_lab/series.h"

#include <benchmark/benchmark.h>

namespace oscilab {
namespace {

/// One column as long as the Santa Fe laser series, at the default fixed drive.
void measureForecast(benchmark::State& state)
{
    const Matrix series = tasks::generateLorenzSystem(10093, 1).col(0).cast<float>() / 8;
    const data::ReservoirSettings settings;
    while (state.KeepRunning())
        benchmark::DoNotOptimize(data::fitAndTest({series, series, 1, series.rows() * 4 / 5},
                                                  settings.makeReservoir(1, settings.getDrive()),
                                                  1e-8, {}, {}, {}));
}

BENCHMARK(measureForecast)->Name("forecast");

} // namespace
} // namespace oscilab
