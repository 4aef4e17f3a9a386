#include "core/signal/mfcc.h"
#include "tests/support/testing.h"

#include <complex>
#include <numbers>

namespace oscilab::testing {
namespace {

/// Reference MFCC implementation, using a direct DFT.
Matrix computeReferenceMfcc(std::span<const float> signal, int rate)
{
    using std::numbers::pi;
    const int size = rate / 40, hop = rate / 100, bandCount = 40,
              length = static_cast<int>(signal.size());
    const auto toMel = [](double hz) { return 2595 * std::log10(1 + hz / 700); };
    const auto computeEdgeHz = [&](int i) {
        return 700 * (std::pow(10, toMel(rate / 2.0) * i / (bandCount + 1) / 2595) - 1);
    };

    Matrix result = Matrix::Zero(1 + (length + size / 2 * 2 - size) / hop, 13);
    for (Index frame = 0; frame < result.rows(); ++frame) {
        std::vector<double> mel(bandCount, 1e-6);
        for (int bin = 0; bin <= size / 2; ++bin) {
            std::complex<double> sum;
            for (int i = 0; i < size; ++i) {
                const Index index = std::abs(frame * hop + i - size / 2);
                sum +=
                    std::polar(std::pow(std::sin(pi * i / size), 2), -2 * pi * bin * i / size) *
                    static_cast<double>(signal[index < length ? index : 2 * (length - 1) - index]);
            }
            const double hz = rate / 2.0 * bin / std::floor(size / 2.0);
            for (int b = 0; b < bandCount; ++b)
                mel[b] +=
                    std::norm(sum) *
                    std::max(0.0, std::min((hz - computeEdgeHz(b)) /
                                               (computeEdgeHz(b + 1) - computeEdgeHz(b)),
                                           (computeEdgeHz(b + 2) - hz) /
                                               (computeEdgeHz(b + 2) - computeEdgeHz(b + 1))));
        }
        for (int k = 0; k < 13; ++k)
            for (int b = 0; b < bandCount; ++b)
                result(frame, k) +=
                    static_cast<float>(std::log(mel[b]) * std::cos(pi * (b + 0.5) * k / bandCount) *
                                       std::sqrt((k > 0 ? 2.0 : 1.0) / bandCount));
    }
    return result;
}

} // namespace

class MfccTest : public QObject {
    Q_OBJECT

private slots:
    void matchesScalarReference()
    {
        for (const auto& [rate, length] : {std::pair{8000, 2411}, {16000, 800}, {22050, 880}}) {
            const Matrix signal = 0.1 * makeRandomMatrix(1, length, 1);
            const Matrix expected = computeReferenceMfcc(asSpan(signal), rate);
            const MfccExtractor mfcc({}, rate);
            forEachInstructionSet(
                [&] { QCOMPARE_LT(computeRelativeError(mfcc(asSpan(signal)), expected), 2e-5); });
        }
    }

    void returnsFiniteValuesForShortSilence()
    {
        for (const int length : {0, 1, 3, 1000})
            QVERIFY(MfccExtractor({}, 16000)(std::vector<float>(length)).allFinite());
    }

    void rejectsInvalidBandCount()
    {
        OSCILAB_VERIFY_THROWS("mel bands empty", MfccExtractor({.bandCount = 128}, 16000));
        OSCILAB_VERIFY_THROWS("\"coefficients\" (13) exceeds \"bands\" (8)",
                              MfccExtractor({.bandCount = 8}, 16000));
    }
};

OSCILAB_TEST(MfccTest)

} // namespace oscilab::testing

#include "mfcc_test.moc"
