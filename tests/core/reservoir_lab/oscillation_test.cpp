#include "core/reservoir/auto_oscillator.h"
#include "core/reservoir_lab/experiment.h"
#include "core/reservoir_lab/oscillation_figures.h"
#include "core/reservoir_lab/oscillation_measurements.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <cmath>

namespace oscilab::testing {

class OscillationTest : public QObject {
    Q_OBJECT

    using Overrides = std::map<std::string, double>;

    static Device makeDevice(const Overrides& overrides = {})
    {
        Device device;
        const Settings settings = describeSettings(device);
        getSetting(settings, "device").parseValue("auto-oscillator");
        for (const auto& [key, value] : overrides)
            getSetting(settings, key).setValue(value);
        return device;
    }

    static double computeDeviation(double actual, double expected)
    {
        return std::abs(actual / expected - 1);
    }

private slots:
    void measuresLinewidthOfClosedForm()
    {
        for (const Overrides& overrides : {Overrides{},
                                           {{"ao-shift", 0}},
                                           {{"ao-noise", 1e-6}},
                                           {{"bias-current", 9}, {"ao-shift", -30}},
                                           {{"bias-current", 3}}}) {
            const Device device = makeDevice(overrides);
            const AutoOscillator oscillator(device);
            QCOMPARE_LT(
                computeDeviation(tasks::measureSpectrum(device).value().linewidthMhz,
                                 oscillator.computeLinewidthMhz(oscillator.restSupercriticality)),
                0.05);
        }
    }

    void measuresLorentzianSpectrum()
    {
        // Half of a Lorentzian's power is within its full width at half maximum.
        const tasks::OscillationSpectrum spectrum = tasks::measureSpectrum(makeDevice()).value();
        double power = 0;
        for (std::size_t i = 0; i < spectrum.densities.size(); ++i) {
            const double binOffset = std::abs(static_cast<double>(i) -
                                              static_cast<double>(spectrum.densities.size()) / 2);
            power += spectrum.densities[i] * spectrum.binWidthMhz *
                     std::clamp(spectrum.linewidthMhz / spectrum.binWidthMhz / 2 - binOffset + 0.5,
                                0.0, 1.0);
        }
        QCOMPARE_LT(computeDeviation(power, 0.5), 0.05);
    }

    void measuresFrequencyShiftAndPowerOfClosedForm()
    {
        const Device device = makeDevice();
        for (const double currentMa : {5.5, 6.0, 9.8}) {
            const double power = (currentMa / 4.9 - 1) / (currentMa / 4.9 + 2);
            const tasks::OperatingPoint point = tasks::measureOperatingPoint(device, currentMa);
            QCOMPARE_LT(computeDeviation(point.meanPower, power), 0.05);
            QCOMPARE_LT(computeDeviation(point.frequencyMhz.value() - 300, 10 * power), 0.05);
        }
        const tasks::OperatingPoint thermalPoint = tasks::measureOperatingPoint(device, 2.45);
        QVERIFY(!thermalPoint.frequencyMhz);
        QCOMPARE_LT(computeDeviation(thermalPoint.meanPower, 2e-4), 0.1);
    }

    void measuresLockingRangeOfClosedForm()
    {
        for (const Overrides& overrides :
             {Overrides{}, {{"ao-shift", 0}}, {{"bias-current", 9}, {"ao-injection", 0.02}}}) {
            const tasks::LockingSweep sweep =
                tasks::measureLockingRange(makeDevice(overrides), {}).value();
            const double halfWidthMhz = sweep.predictedHalfWidthMhz;
            const auto [lowMhz, highMhz] = sweep.lockedRangeMhz.value();
            QCOMPARE_LT(computeDeviation(highMhz - lowMhz, 2 * halfWidthMhz), 0.05);
            // Adler's beat frequency, below the range.
            QCOMPARE_LT(computeDeviation(sweep.beatsMhz.front(),
                                         std::sqrt(std::pow(sweep.detuningsMhz.front(), 2) -
                                                   std::pow(halfWidthMhz, 2))),
                        0.05);
        }
    }

    void skipsLockingSweepBeyondStepLimit()
    {
        const tasks::LockingSweep sweep =
            tasks::measureLockingRange(makeDevice({{"ao-injection", 1e-7}}), {}).value();
        QVERIFY(sweep.detuningsMhz.empty() && !sweep.lockedRangeMhz);
    }

    void followsClosedFormEnvelopeWithoutNoise()
    {
        for (const double currentMa : {3.0, 4.9, 6.0}) {
            const Figure figure = tasks::makeOscillationFigures(
                                      makeDevice({{"ao-noise", 0}, {"bias-current", currentMa}}))
                                      .oscillation;
            const std::vector<float>& envelope = figure.curves.at(1).y;
            QCOMPARE_LT(
                computeRelativeError(asRowVector(envelope), asRowVector(figure.curves.at(2).y)),
                1e-3);
            QCOMPARE_LE(std::ranges::max(figure.curves.at(0).y),
                        std::ranges::max(envelope) * 1.001F);
        }
    }

    void makesValidFiguresAtExtremeSettings()
    {
        for (const Overrides& overrides : {Overrides{{"ao-noise", 0}},
                                           {{"ao-noise", 0}, {"bias-current", 0}},
                                           {{"bias-current", 4.9}},
                                           {{"bias-current", 4.9001}},
                                           {{"ao-noise", 0.1}, {"ao-injection", 50}},
                                           {{"ao-frequency", 1e5}, {"ao-shift", -1e5}},
                                           {{"ao-frequency", 0.001}, {"ao-damping", 1e5}}}) {
            for (const Figure& figure :
                 tasks::makeOscillationFigures(makeDevice(overrides)).listReportFigures()) {
                for (const Curve& curve : figure.curves) {
                    QVERIFY2(curve.x.size() == curve.y.size() && std::ranges::is_sorted(curve.x) &&
                                 asRowVector(curve.y).allFinite(),
                             figure.title.c_str());
                }
            }
        }
    }

    void addsFiguresToReportOfAutoOscillatorOnly()
    {
        ReservoirConfig config;
        const auto hasSpectrum = [&] {
            return std::ranges::any_of(summariseResult(config, {}).figures,
                                       [](const Figure& figure) {
                                           return figure.title.starts_with("Spectrum: Linewidth");
                                       });
        };
        QVERIFY(!hasSpectrum());
        config.task.device = makeDevice();
        QVERIFY(hasSpectrum());
    }
};

OSCILAB_TEST(OscillationTest)

} // namespace oscilab::testing

#include "oscillation_test.moc"
