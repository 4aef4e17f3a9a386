#include "core/signal/wavelet.h"

#include "core/signal/signal_kernels.h"
#include "core/signal/wavelet_filters.h"

#include <algorithm>

namespace oscilab {
namespace {

/// The low-pass and high-pass filters, each split into its even and odd taps.
struct FilterBank {
    explicit FilterBank(WaveletId wavelet)
    {
        const std::vector<double>& taps = getWaveletFilters()[static_cast<int>(wavelet)].lowPass;
        for (std::size_t i = 0; i < taps.size(); ++i) {
            low[i % 2].push_back(static_cast<float>(taps[i]));
            high[i % 2].push_back(static_cast<float>((i % 2 == 0 ? 1 : -1) * taps.rbegin()[i]));
        }
    }

    std::ptrdiff_t getHalfLength() const { return std::ssize(low[0]); }

    std::vector<float> low[2];
    std::vector<float> high[2];
};

/// Symmetric extension: ... x1 x0 | x0 x1 ... xn | xn ..., repeated periodically for any `index`.
float getMirroredSample(std::span<const float> signal, std::ptrdiff_t index)
{
    const std::ptrdiff_t period = 2 * std::ssize(signal);
    index = (index % period + period) % period;
    return signal[std::min(index, period - 1 - index)];
}

/// One level: out[i] = sum over j of filter[j] * signal[2 i + j - (taps - 2)].
void analyseLevel(const FilterBank& bank, std::span<const float> signal,
                  std::vector<float>& approximation, std::vector<float>& detail)
{
    const std::ptrdiff_t margin = bank.getHalfLength() - 1;
    const std::ptrdiff_t count = (std::ssize(signal) + 1) / 2 + margin;
    const std::ptrdiff_t pairCount = std::ssize(signal) / 2;
    std::vector<float> even(count + margin);
    std::vector<float> odd(count + margin);
    deinterleaveSamples(signal.data(), pairCount, even.data() + margin, odd.data() + margin);
    for (const auto& [first, end] : {std::pair{-margin, std::ptrdiff_t{0}}, {pairCount, count}}) {
        for (std::ptrdiff_t i = first; i < end; ++i) {
            even[margin + i] = getMirroredSample(signal, 2 * i);
            odd[margin + i] = getMirroredSample(signal, 2 * i + 1);
        }
    }
    approximation.resize(count); // `signal` may alias this vector, and is not read again
    detail.resize(count);
    correlatePair(even.data(), bank.low[0], odd.data(), bank.low[1], approximation);
    correlatePair(even.data(), bank.high[0], odd.data(), bank.high[1], detail);
}

/// The inverse of analyseLevel(). `reversed` is the filter bank with its taps reversed.
std::vector<float> synthesiseLevel(const FilterBank& reversed,
                                   const std::vector<float>& approximation,
                                   const std::vector<float>& detail)
{
    const std::ptrdiff_t pairCount = std::ssize(detail) - reversed.getHalfLength() + 1;
    std::vector<float> phases[2];
    for (int phase = 0; phase < 2; ++phase) {
        phases[phase].resize(pairCount);
        correlatePair(approximation.data(), reversed.low[phase], detail.data(),
                      reversed.high[phase], phases[phase]);
    }
    std::vector<float> signal(2 * pairCount);
    interleaveSamples(phases[0].data(), phases[1].data(), pairCount, signal.data());
    return signal;
}

} // namespace

WaveletId findWavelet(std::string_view name)
{
    const auto& filters = getWaveletFilters();
    return static_cast<WaveletId>(std::ranges::find(filters, name, &WaveletFilter::name) -
                                  filters.begin());
}

WaveletTransform::WaveletTransform(std::span<const float> signal, WaveletId family, int levelCount)
    : wavelet(family), length(signal.size()), details(levelCount)
{
    if (signal.empty())
        return;
    const FilterBank bank(wavelet);
    for (std::vector<float>& detail : details) {
        analyseLevel(bank, signal, approximation, detail);
        signal = approximation;
    }
}

std::vector<float> WaveletTransform::reconstructSignal() const
{
    if (length == 0)
        return {};
    FilterBank bank(wavelet);
    for (std::vector<float>* taps : {bank.low, bank.low + 1, bank.high, bank.high + 1})
        std::ranges::reverse(*taps);
    std::vector<float> signal = approximation;
    for (auto detail = details.rbegin(); detail != details.rend(); ++detail)
        signal = synthesiseLevel(bank, signal, *detail);
    signal.resize(length);
    return signal;
}

std::vector<float> WaveletTransform::reconstructLevel(std::size_t level) const
{
    WaveletTransform isolated = *this;
    for (std::size_t otherLevel = 0; otherLevel <= details.size(); ++otherLevel)
        if (otherLevel != level)
            std::ranges::fill(otherLevel < details.size() ? isolated.details[otherLevel]
                                                          : isolated.approximation,
                              0);
    return isolated.reconstructSignal();
}

} // namespace oscilab
