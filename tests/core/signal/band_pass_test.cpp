#include "core/signal/band_pass.h"
#include "tests/support/testing.h"

#include <complex>
#include <numbers>

namespace oscilab::testing {

class BandPassTest : public QObject {
    Q_OBJECT

private slots:
    void matchesButterworthResponse()
    {
        using std::numbers::pi;
        for (const int rate : {8000, 16000, 96000}) {
            std::vector<float> impulse(rate);
            impulse[0] = 1;
            BandPassFilter({}, rate).processSamples(impulse);
            const double low = std::tan(pi * 50 / rate);
            const double high = std::tan(pi * std::min(7000.0, 0.475 * rate) / rate);
            for (const double hz : {20.0, 50.0, 300.0, 3000.0, 3850.0, 0.45 * rate}) {
                std::complex<double> response;
                for (int i = 0; i < rate; ++i)
                    response +=
                        std::polar(1.0, -2 * pi * hz * i / rate) * static_cast<double>(impulse[i]);
                const double warped = std::tan(pi * hz / rate);
                const double detuning = (warped * warped - low * high) / (warped * (high - low));
                QCOMPARE_LT(std::abs(std::abs(response) - 1 / std::sqrt(1 + std::pow(detuning, 8))),
                            1e-5);
            }
        }
    }

    void suppressesDcTransientInSteadyState()
    {
        std::vector<float> offset(1000, 0.3F);
        BandPassFilter filter({}, 16000);
        filter.initialiseSteadyState(offset[0]);
        filter.processSamples(offset);
        QVERIFY(asRowVector(offset).isZero());
    }

    void rejectsInvertedCutoffs()
    {
        OSCILAB_VERIFY_THROWS("not below", BandPassFilter({900, 500}, 16000));
    }
};

OSCILAB_TEST(BandPassTest)

} // namespace oscilab::testing

#include "band_pass_test.moc"
