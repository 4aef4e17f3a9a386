#include "core/signal/denoise.h"
#include "core/signal/noise.h"
#include "core/signal/wavelet_filters.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

/// One detail level, by direct convolution of the symmetrically extended `signal`.
std::vector<float> computeReferenceDetail(const std::vector<double>& lowPass,
                                          std::span<const float> signal)
{
    const Index tapCount = std::ssize(lowPass);
    const Index size = std::ssize(signal);
    std::vector<float> detail((size + tapCount - 1) / 2);
    for (Index i = 0; i < std::ssize(detail); ++i) {
        for (Index j = 0; j < tapCount; ++j) {
            Index index = 2 * i + 1 - j;
            while (index < 0 || index >= size)
                index = index < 0 ? -1 - index : 2 * size - 1 - index;
            detail[i] += static_cast<float>((j % 2 == 0 ? -1 : 1) * lowPass[j] * signal[index]);
        }
    }
    return detail;
}

/// The threshold rules in their published form, for coefficients normalised by the noise level.
double computeReferenceThreshold(ThresholdRule rule, const std::vector<float>& detail, double noise,
                                 double totalCount)
{
    Eigen::ArrayXd squares =
        (asRowVector(detail).transpose().cast<double>() / noise).array().square();
    std::ranges::sort(squares);
    const auto n = static_cast<double>(squares.size());
    Eigen::ArrayXd risks(squares.size());
    for (Index b = 1; b <= squares.size(); ++b)
        risks[b - 1] = n - 2.0 * b + squares.head(b).sum() + (n - b) * squares[b - 1];
    Index minRiskIndex = 0;
    risks.minCoeff(&minRiskIndex);
    const double sure = std::sqrt(squares[minRiskIndex]);
    const double universal = std::sqrt(2 * std::log(n));
    const bool sparse = (squares.sum() - n) / n < std::pow(std::log2(n), 1.5) / std::sqrt(n);
    return std::array{sure, std::sqrt(2 * std::log(totalCount)),
                      sparse ? universal : std::min(sure, universal),
                      0.3936 + 0.1829 * std::log2(totalCount)}[static_cast<int>(rule)];
}

double computeReferenceNoiseLevel(const std::vector<float>& detail)
{
    RowVector magnitudes = asRowVector(detail).cwiseAbs();
    std::ranges::sort(magnitudes);
    return (magnitudes[(magnitudes.size() - 1) / 2] + magnitudes[magnitudes.size() / 2]) / 2 /
           0.6745;
}

} // namespace

class DenoiseTest : public QObject {
    Q_OBJECT

    const std::vector<float> clean_ = concatWithSilence({synthesiseWord("ai", 1, 0)}, 0.2).samples;

    std::vector<float> makeNoisySignal() const
    {
        std::vector<float> signal = clean_;
        addWhiteNoise(signal, 0.5 * computeRms(clean_), 1);
        return signal;
    }

private slots:
    void roundTripsEveryWaveletAndLength()
    {
        forEachInstructionSet([] {
            for (const WaveletFilter& filter : getWaveletFilters()) {
                for (const int length : {1, 2, 7, 333}) {
                    const Matrix signal = makeRandomMatrix(1, length, length);
                    const WaveletTransform transform(asSpan(signal), findWavelet(filter.name), 3);
                    QCOMPARE_LT(
                        (asRowVector(transform.details[0]) -
                         asRowVector(computeReferenceDetail(filter.lowPass, asSpan(signal))))
                            .norm(),
                        1e-4);
                    QCOMPARE_LT(
                        computeRelativeError(asRowVector(transform.reconstructSignal()), signal),
                        1e-5);
                }
            }
        });
    }

    void reconstructsSignalAsSumOfLevels()
    {
        const WaveletTransform transform(clean_, findWavelet("sym5"), 4);
        RowVector sum = RowVector::Zero(std::ssize(clean_));
        for (std::size_t level = 0; level <= 4; ++level)
            sum += asRowVector(transform.reconstructLevel(level));
        QCOMPARE_LT(computeRelativeError(sum, asRowVector(clean_)), 1e-5);
    }

    void matchesReferenceForEveryThresholdRule()
    {
        const WaveletTransform before(makeNoisySignal(), findWavelet("db8"), 5);
        auto totalCount = static_cast<double>(before.approximation.size());
        for (const auto& detail : before.details)
            totalCount += static_cast<double>(detail.size());
        for (int variant = 0; variant < 4 * 2 * 3; ++variant) {
            const DenoiseSettings settings{.rule = static_cast<ThresholdRule>(variant % 4),
                                           .shrinkage = static_cast<Shrinkage>(variant / 4 % 2),
                                           .scale = static_cast<NoiseScale>(variant / 8)};
            WaveletTransform after = before;
            const std::vector<float> thresholds = shrinkDetails(after, settings);
            for (std::size_t level = 0; level < 5; ++level) {
                const std::vector<float>& detail = before.details[level];
                const double noise = std::array{1.0, computeReferenceNoiseLevel(before.details[0]),
                                                computeReferenceNoiseLevel(detail)}[variant / 8];
                const float threshold = thresholds[level];
                QCOMPARE_LT(
                    std::abs(threshold / (noise * computeReferenceThreshold(settings.rule, detail,
                                                                            noise, totalCount)) -
                             1),
                    1e-5);
                const RowVector expected = asRowVector(detail).unaryExpr([&](float value) {
                    const float soft = value - std::copysign(threshold, value);
                    return std::abs(value) <= threshold            ? 0
                           : settings.shrinkage == Shrinkage::Soft ? soft
                                                                   : value;
                });
                QVERIFY(asRowVector(after.details[level]) == expected);
            }
        }
    }

    void reducesRmseOfNoisyWord()
    {
        QCOMPARE_LT(computeRmse(denoiseSignal(makeNoisySignal(), {}), clean_),
                    0.75 * computeRmse(makeNoisySignal(), clean_));
    }

    void ignoresDigitalSilence()
    {
        const AudioBuffer noisy{makeNoisySignal(), 8000};
        const std::vector<float> padded = concatWithSilence({noisy, noisy}, 1.024).samples;
        for (const auto rule :
             {ThresholdRule::Rigrsure, ThresholdRule::Sqtwolog, ThresholdRule::Heursure}) {
            const std::vector<float> denoised = denoiseSignal(padded, {.rule = rule});
            const double expected =
                computeRmse(denoiseSignal(noisy.samples, {.rule = rule}), clean_);
            const double actual =
                computeRmse(std::span(denoised).subspan(8192, clean_.size()), clean_);
            QCOMPARE_LT(std::abs(actual / expected - 1), 0.06);
        }
    }

    void preservesSilence()
    {
        for (const std::vector<float>& silence : {std::vector<float>(), std::vector<float>(501)})
            for (int rule = 0; rule < 4; ++rule)
                QCOMPARE(denoiseSignal(silence, {.rule = static_cast<ThresholdRule>(rule)}),
                         silence);
    }
};

OSCILAB_TEST(DenoiseTest)

} // namespace oscilab::testing

#include "denoise_test.moc"
