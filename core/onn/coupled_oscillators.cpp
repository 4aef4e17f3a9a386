#include "core/onn/coupled_oscillators.h"

#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace oscilab::onn {

Settings describeSettings(CoupledSettings& settings)
{
    return {{{"oscillators", "Oscillators", "", "The number of oscillators, each coupled to all."},
             settings.oscillatorCount,
             2,
             5},
            {{"coupling", "Coupling", "",
              "K, in radians per period. A positive one pulls the phases together, and a negative "
              "one pushes them apart."},
             settings.coupling,
             -2,
             2},
            {{"detuning", "Detuning", "",
              "The fastest natural frequency minus the slowest, in radians per period."},
             settings.detuning,
             0,
             2},
            {{"noise", "Noise", "rad",
              "The standard deviation of the phase diffusion over one period."},
             settings.noise,
             0,
             1},
            {{"duration", "Duration", "periods", "The simulated duration.", true},
             settings.duration,
             10,
             200},
            makeSeedSetting(settings.seed)};
}

CoupledRun simulateCoupledOscillators(const CoupledSettings& settings)
{
    constexpr double turn = 2 * std::numbers::pi;
    constexpr double dt = 1.0 / CoupledRun::samplesPerPeriod; // Euler-Maruyama
    const int count = settings.oscillatorCount;
    RandomGenerator random(settings.seed);
    const Eigen::ArrayXd offsets =
        Eigen::ArrayXd::LinSpaced(count, -settings.detuning / 2, settings.detuning / 2);
    Eigen::ArrayXd phases = Eigen::ArrayXd::LinSpaced(count, 0, -2.5);
    CoupledRun run{Matrix(settings.duration * CoupledRun::samplesPerPeriod + 1, count)};
    for (auto sample : run.phases.rowwise()) {
        sample = phases.cast<float>().matrix().transpose();
        const Eigen::ArrayXd previous = phases;
        for (int i = 0; i < count; ++i)
            phases[i] +=
                dt * (offsets[i] + settings.coupling * (previous - previous[i]).sin().mean()) +
                settings.noise * std::sqrt(dt) * random.sampleNormal();
    }

    const Matrix differences = run.phases.colwise() - run.phases.col(0);
    const auto computeMaxRange = [](const Matrix& values) -> double {
        return (values.colwise().maxCoeff() - values.colwise().minCoeff()).maxCoeff();
    };
    run.slipCount = static_cast<int>(computeMaxRange(differences) / turn);
    // A locked difference has a variance near D^2 / K.
    const double jitter = settings.noise / std::sqrt(std::max(std::abs(settings.coupling), 0.1));
    run.isLocked =
        settings.coupling != 0 && computeMaxRange(differences.bottomRows(differences.rows() / 2)) <
                                      std::min(0.05 + 6 * jitter, 0.75 * turn);
    return run;
}

} // namespace oscilab::onn
