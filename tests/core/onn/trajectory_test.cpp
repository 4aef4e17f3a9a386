#include "core/onn/analogue.h"
#include "core/onn/corruption.h"
#include "core/onn/coupled_oscillators.h"
#include "core/onn/network.h"
#include "core/onn/software_engine.h"
#include "tests/core/onn/reference_model.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

constexpr double radiansPerTick = std::numbers::pi / 8;

onn::Network makeLetterNetwork()
{
    const onn::PatternSet set = onn::loadPatternSet("letters");
    return onn::learnNetwork(set.grid, toStoredPatterns(set), {});
}

} // namespace

class OnnTrajectoryTest : public QObject {
    Q_OBJECT

private slots:
    void matchesReferenceEnergyAndOverlap()
    {
        constexpr int n = 39;
        RandomGenerator random(1);
        const onn::Network network{{13, 3},
                                   {{"a", onn::generateRandomPattern(n, random)}},
                                   {},
                                   generateRandomWeights(n, 15, random)};
        const onn::Phases cue = generateRandomPhases(n, 16, random);
        double energy = 0;
        double totalWeight = 0;
        double overlap = 0;
        for (int i = 0; i < n; ++i) {
            overlap += network.storedPatterns[0].pattern[i] * std::cos(cue[i] * radiansPerTick) / n;
            for (int j = 0; j < n; ++j) {
                energy -= network.weights(i, j) * std::cos((cue[i] - cue[j]) * radiansPerTick);
                totalWeight += std::abs(network.weights(i, j));
            }
        }
        onn::SoftwareEngine engine;
        engine.setWeights(network.weights);
        forEachInstructionSet([&] {
            const onn::Trajectory trajectory = computeDigitalTrajectory(network, cue, {}, engine);
            QCOMPARE_LT(std::abs(trajectory.energies[0] - energy / totalWeight), 1e-6);
            QCOMPARE_LT(std::abs(trajectory.overlaps(0, 0) - overlap), 1e-6);
            QCOMPARE(trajectory.times.front(), -1);
            QCOMPARE(trajectory.times.back(), trajectory.recall.termination.periods);
            QVERIFY(onn::roundPhases(trajectory.getPhasesAt(-0.1)) == cue);
            QVERIFY(onn::roundPhases(trajectory.getPhasesAt(100)) ==
                    engine.recallCue(cue, {}).phases);
        });
    }

    void showsOnlyComputedPhases()
    {
        const onn::Trajectory trajectory{.times = {0, 1}, .phases = Matrix{{15, 2}, {3, 12}}};
        QVERIFY(trajectory.getPhasesAt(0.9) == std::vector<float>({15, 2}));
    }

    void followsAdlersEquationForTwoOscillators()
    {
        // The difference d satisfies d' = detuning - K sin d.
        const auto computeFinalDifference = [](const onn::CoupledRun& run) {
            return run.phases(run.phases.rows() - 1, 1) - run.phases(run.phases.rows() - 1, 0);
        };
        const onn::CoupledRun locked =
            onn::simulateCoupledOscillators({.coupling = 1, .detuning = 0.5});
        QVERIFY(locked.isLocked && locked.slipCount == 0);
        QCOMPARE_LT(std::abs(computeFinalDifference(locked) - std::asin(0.5)), 1e-4);

        const onn::CoupledRun slipping =
            onn::simulateCoupledOscillators({.coupling = 0.6, .detuning = 1, .duration = 200});
        QVERIFY(!slipping.isLocked);
        QCOMPARE(slipping.slipCount, static_cast<int>(200 * 0.8 / (2 * std::numbers::pi)));
    }

    void matchesAnalyticSolutionForTwoOscillators()
    {
        // The phase difference d satisfies d' = -2 K sin d, so tan(d / 2) decays as exp(-2 K t).
        const onn::Network coupledPair{.grid = {2, 1}, .weights = {2, {0, 5, 5, 0}}};
        const onn::Trajectory trajectory = computeAnalogueTrajectory(
            coupledPair, onn::Phases{2, 6}, {.coupling = 0.25, .locking = 0, .noise = 0});
        for (const double time : {1.0, 3.0, 8.0}) {
            const std::vector<float> phases = trajectory.getPhasesAt(time);
            QCOMPARE_LT(std::abs((phases[1] - phases[0]) * radiansPerTick -
                                 2 * std::atan(std::exp(-0.5 * time))),
                        0.01);
        }
    }

    void locksGreyPhasesToNearestBinaryPhase()
    {
        const onn::Network uncoupledNetwork{.grid = {2, 1}, .weights = {2, {0, 0, 0, 0}}};
        const onn::Phases cue{3, 5};
        QVERIFY(computeAnalogueTrajectory(uncoupledNetwork, cue, {.noise = 0}).recall.phases ==
                onn::Phases({0, 8}));
        QVERIFY(computeAnalogueTrajectory(uncoupledNetwork, cue, {.locking = 0, .noise = 0})
                    .recall.phases == cue);
    }

    void degradesAnalogueRecallWithNoiseOrFrequencySpread()
    {
        const onn::Network network = makeLetterNetwork();
        const auto countRecalledPatterns = [&](const onn::AnalogueSettings& settings) {
            RandomGenerator random(2);
            return std::ranges::count_if(
                network.storedPatterns, [&](const onn::StoredPattern& storedPattern) {
                    const onn::Phases cue = corruptPhases(onn::toPhases(storedPattern.pattern),
                                                          network.grid, {}, random);
                    const onn::RecallResult recall =
                        computeAnalogueTrajectory(network, cue, settings).recall;
                    return recall.termination.status == onn::Status::Steady &&
                           onn::toPattern(recall.phases) == storedPattern.pattern;
                });
        };
        QCOMPARE_GE(countRecalledPatterns({}), 25);
        QCOMPARE_LE(countRecalledPatterns({.noise = 1}), 2);
        QCOMPARE_LE(countRecalledPatterns({.frequencySpread = 3}), 2);
    }

    void reproducesAnalogueTrajectoryFromSeed()
    {
        const onn::Network network = makeLetterNetwork();
        const auto simulatePhases = [&](int seed) {
            return computeAnalogueTrajectory(network, onn::Phases(100, 4), {.seed = seed}).phases;
        };
        QVERIFY(simulatePhases(1) == simulatePhases(1) && simulatePhases(1) != simulatePhases(2));
    }
};

OSCILAB_TEST(OnnTrajectoryTest)

} // namespace oscilab::testing

#include "trajectory_test.moc"
