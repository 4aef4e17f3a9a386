#include "core/base/random.h"
#include "core/reservoir/auto_oscillator.h"
#include "core/reservoir/auto_oscillator_integrator.h"
#include "core/reservoir/device_model.h"
#include "core/reservoir/waveform_simulation.h"
#include "tests/support/testing.h"

#include <complex>

namespace oscilab::testing {
namespace {

constexpr double dampingPerNs = 5.43e-3;
constexpr double nonlinearDamping = 2;
constexpr double thermalPower = 1e-4;
constexpr double shiftPerNs = 2 * std::numbers::pi * 0.01;

Device makeAutoOscillator(std::initializer_list<std::pair<const char*, double>> values = {})
{
    Device device{.kind = parseDeviceKind("auto-oscillator")};
    for (const auto& [key, value] : values)
        getSetting(describeSettings(device), key).setValue(value);
    return device;
}

/// Scalar reference: exponential Euler steps of the complex equation in double precision, at most
/// `maxStepNs` long, in the frame of the free-running frequency.
OscillationTrace integrateComplexEquation(const Device& device, std::span<const float> drive,
                                          double maxStepNs)
{
    const AutoOscillator p(device);
    const int subStepCount = device.stno.subStepCount;
    const int divisionCount = static_cast<int>(std::ceil(device.stno.subStepNs / maxStepNs));
    const double dt = device.stno.subStepNs / divisionCount;
    const double restPower = p.computePower(p.restSupercriticality);
    RandomGenerator random(7);
    std::complex<double> c = std::sqrt(std::max(
        p.thermalPower, p.computePower(p.computeSupercriticality(drive[0] / subStepCount))));
    OscillationTrace trace;
    double time = 0;
    double phase = 0;
    double previousDrive = 0;
    for (const double nextDrive : drive) {
        for (int j = 0; j < subStepCount * divisionCount; ++j) {
            const int k = j / divisionCount + 1;
            const double zeta = p.computeSupercriticality(
                std::lerp(previousDrive, nextDrive, static_cast<double>(k) / subStepCount));
            const double power = std::norm(c);
            const std::complex<double> previous = c;
            c *= std::exp(dt * std::complex(p.dampingRate * (zeta * (1 - power) - 1 -
                                                             p.nonlinearDamping * power),
                                            -p.nonlinearShift * (power - restPower)));
            time += dt;
            if (p.injectionRate > 0)
                c += std::polar(p.injectionRate * dt, -p.detuning * time);
            if (p.thermalPower > 0)
                c += std::sqrt(p.dampingRate * p.thermalPower * dt) *
                     std::complex{random.sampleNormal(), random.sampleNormal()};
            phase += std::arg(c / previous);
        }
        previousDrive = nextDrive;
        trace.powers.push_back(static_cast<float>(std::norm(c)));
        trace.phases.push_back(phase);
    }
    return trace;
}

struct PowerMoments {
    double mean;
    double variance;
};

PowerMoments computePowerMoments(std::span<const float> powers)
{
    const Eigen::ArrayXd values = asRowVector(powers).cast<double>().transpose();
    return {values.mean(), (values - values.mean()).square().mean()};
}

/// The full linewidth in rad/ns is the slope of the phase's variance against the lag, once the lag
/// is long beside the relaxation time.
double measureLinewidth(const std::vector<double>& phases, double nodeLengthNs)
{
    const auto computeVariance = [&](Index lag) {
        const Eigen::Map<const Eigen::ArrayXd> values(phases.data(), std::ssize(phases));
        const Eigen::ArrayXd changes =
            values.tail(values.size() - lag) - values.head(values.size() - lag);
        return (changes - changes.mean()).square().mean();
    };
    return (computeVariance(40) - computeVariance(20)) / (20 * nodeLengthNs);
}

double computeDeviation(double actual, double expected)
{
    return std::abs(actual / expected - 1);
}

} // namespace

class AutoOscillatorTest : public QObject {
    Q_OBJECT

    const std::vector<float> restDrive_ = std::vector<float>(300'000);

private slots:
    void matchesClosedFormsAboveThreshold_data()
    {
        QTest::addColumn<double>("biasMa");
        QTest::addColumn<double>("subStepNs");
        QTest::newRow("default") << 6.0 << 5.0;
        QTest::newRow("long nodes") << 6.0 << 20.0;
        QTest::newRow("7.5 mA") << 7.5 << 5.0;
        QTest::newRow("15 mA") << 15.0 << 5.0;
    }

    void matchesClosedFormsAboveThreshold()
    {
        QFETCH(double, biasMa);
        QFETCH(double, subStepNs);
        const double zeta = biasMa / 4.9;
        const double power = (zeta - 1) / (zeta + nonlinearDamping);
        const double nu = shiftPerNs / (dampingPerNs * (zeta + nonlinearDamping));
        const OscillationTrace trace = simulateOscillation(
            makeAutoOscillator({{"bias-current", biasMa}, {"sub-step", subStepNs}}), restDrive_);
        const PowerMoments moments = computePowerMoments(trace.powers);
        QCOMPARE_LT(computeDeviation(moments.mean, power), 0.01);
        QCOMPARE_LT(computeDeviation(moments.variance, thermalPower / (zeta + nonlinearDamping)),
                    0.05);
        QCOMPARE_LT(computeDeviation(measureLinewidth(trace.phases, 20 * subStepNs),
                                     (1 + nu * nu) * dampingPerNs * thermalPower / power),
                    0.05);
    }

    void matchesMeanPowerBelowThreshold()
    {
        for (const double biasMa : {0.0, 2.0, 3.5}) {
            const OscillationTrace trace =
                simulateOscillation(makeAutoOscillator({{"bias-current", biasMa}}), restDrive_);
            QCOMPARE_LT(computeDeviation(computePowerMoments(trace.powers).mean,
                                         thermalPower / (1 - biasMa / 4.9)),
                        0.03);
        }
    }

    void relaxesFasterAtHigherCurrent()
    {
        for (const double biasMa : {5.5, 6.0, 8.0}) {
            const Device device =
                makeAutoOscillator({{"bias-current", biasMa}, {"ao-noise", 0}, {"sub-step", 1}});
            std::vector<float> drive(400);
            std::fill_n(drive.begin(), 5, -0.02F);
            const std::vector<float> powers = simulateOscillation(device, drive).powers;
            const double zeta = biasMa / 4.9;
            const double restPower = (zeta - 1) / (zeta + nonlinearDamping);
            const double measuredNs =
                10 * 20 / std::log((powers[10] - restPower) / (powers[20] - restPower));
            QCOMPARE_LT(computeDeviation(measuredNs, 1 / (2 * dampingPerNs * (zeta - 1))), 0.02);
            QCOMPARE_LT(computeDeviation(device.getRelaxationTimeNs(), measuredNs), 0.02);
        }
    }

    void matchesScalarReferenceWithoutNoise()
    {
        const Matrix drive = 0.4F * makeRandomMatrix(1, 301, 1);
        const Device device = makeAutoOscillator({{"ao-noise", 0}});
        const Matrix expected =
            asRowVector(integrateComplexEquation(device, asSpan(drive), 0.02).powers).cwiseSqrt() *
            AutoOscillator(device).responseScale;
        forEachInstructionSet([&] {
            const auto node = makeSoftwareNode(device);
            for (const std::size_t chunkSize : {301, 1, 37}) {
                Matrix response(1, drive.size());
                node->reset();
                for (std::size_t first = 0; first < 301; first += chunkSize) {
                    const std::size_t count = std::min(chunkSize, 301 - first);
                    node->process(asSpan(drive).subspan(first, count),
                                  asSpan(response).subspan(first, count));
                }
                QCOMPARE_LT(computeRelativeError(response, expected), 2e-4);
            }
        });
    }

    void matchesScalarReferenceWithInjection()
    {
        const std::span<const float> drive = std::span(restDrive_).first(400);
        for (const double detuningMhz : {0.1, -0.6}) { // locked, and slipping
            const Device device = makeAutoOscillator(
                {{"ao-noise", 0}, {"ao-injection", 0.02}, {"ao-detuning", detuningMhz}});
            const OscillationTrace actual = simulateOscillation(device, drive);
            const OscillationTrace expected = integrateComplexEquation(device, drive, 0.2);
            QCOMPARE_LT(computeDeviation(actual.phases.back(), expected.phases.back()), 0.01);
            const double injectedPhase = -2e-3 * std::numbers::pi * detuningMhz * 400 * 100;
            QCOMPARE(std::abs(actual.phases.back() - injectedPhase) < std::numbers::pi,
                     detuningMhz == 0.1);
        }
    }

    void matchesScalarReferenceStatisticsUnderDrive()
    {
        // Each period stops the oscillator, so that its restart depends on the thermal noise.
        constexpr Index periodLength = 30;
        constexpr Index periodCount = 1000;
        Matrix drive(periodCount, periodLength);
        for (Index i = 0; i < drive.size(); ++i)
            drive(i) = i % periodLength < 18 ? 1.0F : -0.7F;
        const Device device = makeAutoOscillator();
        const auto averagePeriods = [&](const OscillationTrace& trace) -> Matrix {
            return Eigen::Map<const Matrix>(trace.powers.data(), periodCount, periodLength)
                .cwiseSqrt()
                .colwise()
                .mean();
        };
        QCOMPARE_LT(computeRelativeError(
                        averagePeriods(simulateOscillation(device, asSpan(drive))),
                        averagePeriods(integrateComplexEquation(device, asSpan(drive), 2.5))),
                    0.03);
    }

    void repeatsNoiseForSameSeedOnly()
    {
        const auto simulateWithSeed = [&](int seed) {
            Device device = makeAutoOscillator();
            device.noiseSeed = seed;
            std::vector<float> response(200);
            simulateWaveform(*makeSoftwareNode(device), device, 10,
                             std::span(restDrive_).first(200), response);
            return response;
        };
        QCOMPARE(simulateWithSeed(2), simulateWithSeed(2));
        QVERIFY(simulateWithSeed(2) != simulateWithSeed(3));
    }

    void endsTransientSubStepsAtNodeStates()
    {
        const Device device = makeAutoOscillator({{"ao-noise", 0}});
        const Matrix drive = 0.3F * makeRandomMatrix(1, 60, 2).array() - 0.2F;
        Matrix response(1, 60);
        simulateWaveform(*makeSoftwareNode(device), device, 60, asSpan(drive), asSpan(response));
        const TransientResponse transient = simulateTransient(device, 60, asSpan(drive), 20, 60);
        QCOMPARE_LT(computeRelativeError(asRowVector(transient.response)(Eigen::seq(19, 799, 20)),
                                         response.rightCols(40)),
                    1e-3);
    }

    void rejectsUndefinedOrOversizedIntegration()
    {
        OSCILAB_VERIFY_THROWS("critical-current",
                              makeSoftwareNode(makeAutoOscillator({{"critical-current", 0}})));
        OSCILAB_VERIFY_THROWS("limit of 16384",
                              makeSoftwareNode(makeAutoOscillator({{"sub-step", 1e6}})));
    }
};

OSCILAB_TEST(AutoOscillatorTest)

} // namespace oscilab::testing

#include "auto_oscillator_test.moc"
