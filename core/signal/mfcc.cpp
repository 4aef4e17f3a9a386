#include "core/signal/mfcc.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/signal/signal_kernels.h"

#include <fftw3.h>

#include <format>
#include <map>
#include <mutex>
#include <numbers>
#include <utility>

namespace oscilab {
namespace {

constexpr Index groupWidth = 16;

auto allocateComplexBuffer(Index size)
{
    return std::unique_ptr<fftwf_complex, void (*)(void*)>(fftwf_alloc_complex(size), fftwf_free);
}

/// Plans are cached by size: creating one takes as long as transforming a second of speech.
std::shared_ptr<fftwf_plan_s> getFftPlan(int size)
{
    static std::mutex plannerMutex; // FFTW's planner is not thread-safe
    static std::map<int, std::shared_ptr<fftwf_plan_s>> plans;
    const std::scoped_lock lock(plannerMutex);
    auto& plan = plans[size];
    if (!plan)
        plan = {fftwf_plan_dft_1d(size, allocateComplexBuffer(size).get(),
                                  allocateComplexBuffer(size).get(), FFTW_FORWARD,
                                  FFTW_ESTIMATE | FFTW_DESTROY_INPUT),
                fftwf_destroy_plan};
    return plan;
}

Matrix makeMelFilterBank(Index binCount, int bandCount, int rateHz)
{
    const double nyquistHz = std::floor(rateHz / 2.0);
    const auto computeEdgeHz = [&](int edgeIndex) {
        return 700 *
               (std::pow(1 + nyquistHz / 700, static_cast<double>(edgeIndex) / (bandCount + 1)) -
                1);
    };
    Matrix filterWeights = Matrix::Zero(binCount, bandCount);
    double low = computeEdgeHz(0), centre = computeEdgeHz(1);
    for (int band = 0; band < bandCount; ++band) {
        const double high = computeEdgeHz(band + 2);
        for (auto bin = static_cast<Index>(low / nyquistHz * (binCount - 1)); bin < binCount;
             ++bin) {
            const double hz = nyquistHz * bin / (binCount - 1);
            if (hz >= high)
                break;
            filterWeights(bin, band) = static_cast<float>(std::max(
                0.0, std::min((hz - low) / (centre - low), (high - hz) / (high - centre))));
        }
        low = std::exchange(centre, high);
    }
    return filterWeights;
}

Matrix makeDctMatrix(int bandCount, int coefficientCount)
{
    // cos(pi (band + 1/2) k / bandCount) takes 4 * bandCount distinct angles.
    std::vector<double> cosines(4 * static_cast<std::size_t>(bandCount));
    for (std::size_t i = 0; i < cosines.size(); ++i)
        cosines[i] = std::cos(2 * std::numbers::pi * i / cosines.size());
    return Matrix::NullaryExpr(bandCount, coefficientCount, [&](Index band, Index k) {
        return static_cast<float>(std::sqrt((k == 0 ? 1.0 : 2.0) / bandCount) *
                                  cosines[(2 * band + 1) * k % cosines.size()]);
    });
}

/// Returns the frame that starts at index `first`. If it extends outside `signal`, returns a
/// reflection-padded copy in `paddingBuffer`.
const float* getFrameSamples(std::span<const float> signal, Index first,
                             std::vector<float>& paddingBuffer)
{
    const Index size = std::ssize(signal);
    if (first >= 0 && first + std::ssize(paddingBuffer) <= size)
        return &signal[first];
    for (Index i = 0; i < std::ssize(paddingBuffer); ++i) {
        const Index reflected = size - 1 - std::abs(size - 1 - std::abs(first + i));
        paddingBuffer[i] = reflected >= 0 ? signal[reflected] : 0;
    }
    return paddingBuffer.data();
}

} // namespace

Settings describeSettings(MfccSettings& settings)
{
    return {{{"window", "Window", "ms", "The length of an MFCC frame.", true},
             settings.windowMs,
             5,
             100},
            {{"hop", "Hop", "ms", "The time from one MFCC frame to the next.", true},
             settings.hopMs,
             2,
             50},
            {{"bands", "Mel bands", "", "The number of mel filters.", true},
             settings.bandCount,
             4,
             128},
            {{"coefficients", "Coefficients", "", "The number of MFCC values per frame.", true},
             settings.coefficientCount,
             1,
             128}};
}

MfccExtractor::MfccExtractor(const MfccSettings& settings, int rateHz)
    : hop_(static_cast<int>(settings.hopMs * rateHz / 1000)),
      window_(static_cast<std::size_t>(settings.windowMs * rateHz / 1000)),
      dctMatrix_(makeDctMatrix(settings.bandCount, settings.coefficientCount)),
      plan_(getFftPlan(static_cast<int>(window_.size())))
{
    if (settings.coefficientCount > settings.bandCount)
        throw Error(std::format("\"coefficients\" ({1}) exceeds \"bands\" ({0}).",
                                settings.bandCount, settings.coefficientCount),
                    "Use more bands or fewer coefficients.");
    const Matrix filterWeights =
        makeMelFilterBank(std::ssize(window_) / 2 + 1, settings.bandCount, rateHz);
    if (filterWeights.colwise().maxCoeff().minCoeff() == 0)
        throw Error(std::format("A {} ms window at {} Hz leaves some of {} mel bands empty.",
                                formatNumber(settings.windowMs), rateHz, settings.bandCount),
                    "Use fewer bands or a longer window.");
    for (Index band = 0; band < settings.bandCount; band += groupWidth) {
        const Index width = std::min(groupWidth, settings.bandCount - band);
        Index first = 0;
        Index end = filterWeights.rows();
        while (filterWeights(first, band) == 0)
            ++first;
        while (filterWeights(end - 1, band + width - 1) == 0)
            --end;
        groups_.push_back({band, first, Matrix::Zero(end - first, groupWidth)});
        groups_.back().filterWeights.leftCols(width) =
            filterWeights.block(first, band, end - first, width);
    }
    for (std::size_t i = 0; i < window_.size(); ++i)
        window_[i] =
            static_cast<float>(0.5 - 0.5 * std::cos(2 * std::numbers::pi * i / window_.size()));
}

Matrix MfccExtractor::fromMelPower(Matrix mel) const
{
    applyLogarithm(asSpan(mel), 1, 1e-6F);
    return computeCepstrum(mel);
}

Matrix MfccExtractor::computeMelPower(std::span<const float> signal) const
{
    const Index size = getWindowSamples();
    return computeMelPower(signal, -size / 2,
                           1 + std::max<Index>(0, std::ssize(signal) - size % 2) / hop_);
}

Matrix MfccExtractor::computeMelPower(std::span<const float> signal, Index firstSample,
                                      Index frameCount) const
{
    constexpr Index batchFrameCount = 24;
    const Index size = getWindowSamples();
    const auto packed = allocateComplexBuffer(size);
    const auto spectrum = allocateComplexBuffer(size);
    std::vector<float> paddingBuffers[2] = {window_, window_};
    Matrix power(batchFrameCount, size / 2 + 1);
    Matrix mel(frameCount, groupWidth * std::ssize(groups_));

    for (Index first = 0; first < frameCount; first += batchFrameCount) {
        // FFTW's complex transform is better vectorised than its real one, and processes two real
        // frames at once.
        const Index count = std::min(batchFrameCount, frameCount - first);
        for (Index f = 0; f < count; f += 2) {
            const Index start = firstSample + (first + f) * hop_;
            packFrames(getFrameSamples(signal, start, paddingBuffers[0]),
                       getFrameSamples(signal, start + hop_, paddingBuffers[1]), window_, *packed);
            fftwf_execute_dft(plan_.get(), packed.get(), spectrum.get());
            unpackPowers(*spectrum, size, &power(f, 0), &power(f + 1, 0));
        }
        for (const BandGroup& group : groups_)
            multiplyMatrices(
                asMatrixView(power.block(0, group.firstBin, count, group.filterWeights.rows())),
                asMatrixView(group.filterWeights), &mel(first, group.firstBand), mel.cols());
    }
    return mel.leftCols(dctMatrix_.rows());
}

} // namespace oscilab
