// Benchmarks each stage on one second of 16 kHz audio; suite_speech.py times the reference
// libraries on the same input.
#include "core/assets/assets.h"
#include "core/reservoir/device_model.h"
#include "core/speech/recogniser.h"
#include "tests/support/reference_cochlea.h"

#include <benchmark/benchmark.h>

namespace oscilab {
namespace {

constexpr int benchRateHz = 16000;

const std::vector<float>& getOneSecondSignal()
{
    static const std::vector<float> samples = [] {
        std::vector<float> word =
            AudioReader(std::string(getResources().at("examples/zero-in-noise.flac")), "")
                .readAllSamples()
                .samples;
        const std::size_t length = word.size();
        word.resize(benchRateHz);
        for (std::size_t i = length; i < word.size(); ++i)
            word[i] = word[i - length];
        return word;
    }();
    return samples;
}

/// `prepare` is not timed; it returns the callable that is timed.
bool registerStageBenchmark(const char* name, auto prepare)
{
    benchmark::RegisterBenchmark(name, [prepare](benchmark::State& state) {
        auto work = prepare();
        for ([[maybe_unused]] auto iteration : state)
            benchmark::DoNotOptimize(work());
    });
    return true;
}

std::vector<float> generateNormalValues(std::size_t count)
{
    RandomGenerator random(1);
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return random.sampleNormal(); });
    return values;
}

auto makeDeviceJob(std::string_view deviceName)
{
    return [node = std::shared_ptr(makeSoftwareNode({.kind = parseDeviceKind(deviceName)})),
            drive = generateNormalValues(40400), response = std::vector<float>(40400)]() mutable {
        node->reset();
        node->process(drive, response);
        return response.back();
    };
}

[[maybe_unused]] const bool speechStages[] = {
    registerStageBenchmark("bandpass",
                           [] {
                               return [filter = BandPassFilter({}, benchRateHz)]() mutable {
                                   std::vector<float> samples = getOneSecondSignal();
                                   filter.processSamples(samples);
                                   return samples;
                               };
                           }),
    registerStageBenchmark("voice",
                           [] {
                               return [] {
                                   VoiceDetector detector({}, benchRateHz);
                                   return detector.pushSamples(getOneSecondSignal()).size() +
                                          detector.flushUtterances().size();
                               };
                           }),
    registerStageBenchmark("denoise",
                           [] { return [] { return denoiseSignal(getOneSecondSignal(), {}); }; }),
    registerStageBenchmark("mfcc",
                           [] {
                               return [mfcc = MfccExtractor({}, benchRateHz)] {
                                   return mfcc(getOneSecondSignal());
                               };
                           }),
    registerStageBenchmark(
        "cochlea",
        [] { return [cochlea = Cochlea(benchRateHz)] { return cochlea(getOneSecondSignal()); }; }),
    registerStageBenchmark("plain_cochlea",
                           [] {
                               return [] {
                                   return testing::computeReferenceCochlea(getOneSecondSignal(),
                                                                           benchRateHz, 320);
                               };
                           }),
    registerStageBenchmark("stno", [] { return makeDeviceJob("stno"); }),
    registerStageBenchmark("auto_oscillator", [] { return makeDeviceJob("auto-oscillator"); }),
    registerStageBenchmark(
        "recognise",
        [] {
            const auto model = std::make_shared<speech::Model>(speech::starterModel());
            return [model, recogniser = std::make_shared<speech::Recogniser>(*model, benchRateHz)] {
                return recogniser->pushSamples(getOneSecondSignal());
            };
        }),
};

/// Arguments: the sub-step count K and the sample count.
void benchmarkStno(benchmark::State& state)
{
    Device device;
    device.stno.subStepCount = static_cast<int>(state.range(0));
    const auto stno = makeSoftwareNode(device);
    const std::vector<float> drive = generateNormalValues(state.range(1));
    std::vector<float> response(drive.size());
    for ([[maybe_unused]] auto iteration : state)
        stno->process(drive, response);
}

BENCHMARK(benchmarkStno)->Name("stnoOf")->ArgsProduct({{5, 7, 20, 64, 255}, {333, 40400}});

} // namespace
} // namespace oscilab
