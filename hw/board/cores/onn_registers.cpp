#include "hw/board/cores/onn_registers.h"

#include "core/base/numbers.h"

namespace oscilab {
namespace {

constexpr int weightsPerWord = 32 / onn::maximumWeightBits;
constexpr std::size_t phaseBits = 4;
constexpr std::size_t phasesPerWord = 32 / phaseBits;

/// Packs 32 / `bits` values per word, starting at the least significant bit.
template <class Value>
std::vector<Word> packBits(std::span<const Value> values, std::size_t bits)
{
    const std::size_t valuesPerWord = 32 / bits;
    std::vector<Word> words(computeCeilDiv(values.size(), valuesPerWord));
    for (std::size_t i = 0; i < values.size(); ++i)
        words[i / valuesPerWord] |= static_cast<Word>(values[i] & ((1 << bits) - 1))
                                    << i % valuesPerWord * bits;
    return words;
}

std::size_t getPhaseWordCount(std::size_t neuronCount)
{
    return computeCeilDiv(neuronCount, phasesPerWord);
}

void unpackPhases(std::span<const Word> words, std::span<onn::Phase> phases)
{
    for (std::size_t i = 0; i < phases.size(); ++i)
        phases[i] = words[i / phasesPerWord] >> i % phasesPerWord * phaseBits & 0xF;
}

} // namespace

EncodedWeights encodeWeights(const onn::Weights& weights)
{
    for (int to = 0; to < weights.getNeuronCount(); ++to)
        for (int from = to; from < weights.getNeuronCount(); ++from)
            if (weights(to, from) != (from == to ? 0 : weights(from, to)))
                return {reg::Upload::Matrix, packBits(weights.getValues(), onn::maximumWeightBits)};
    return {reg::Upload::Triangle, packTriangle(weights)};
}

std::vector<Word> packTriangle(const onn::Weights& weights)
{
    std::vector<std::int8_t> triangle;
    for (int to = 0; to < weights.getNeuronCount(); ++to)
        std::ranges::copy(weights.getRow(to).subspan(to + 1), std::back_inserter(triangle));
    return packBits<std::int8_t>(triangle, onn::maximumWeightBits);
}

std::size_t getTriangleWordCount(int neuronCount)
{
    return computeCeilDiv(neuronCount * (neuronCount - 1) / 2, weightsPerWord);
}

onn::Weights unpackTriangle(std::span<const Word> words, int neuronCount)
{
    constexpr int bits = onn::maximumWeightBits;
    std::vector<std::int8_t> values(neuronCount * neuronCount);
    for (int to = 0, index = 0; to < neuronCount; ++to) {
        for (int from = to + 1; from < neuronCount; ++from, ++index) {
            const Word msbAligned = words[index / weightsPerWord] >> index % weightsPerWord * bits
                                                                         << (32 - bits);
            values[to * neuronCount + from] = values[from * neuronCount + to] =
                static_cast<std::int8_t>(static_cast<std::int32_t>(msbAligned) >> (32 - bits));
        }
    }
    return {neuronCount, std::move(values)};
}

void prepareOnn(RegisterTransaction& transaction)
{
    transaction.addWaitUntilIdle(reg::onnStatus);
    transaction.addWrite(reg::onnPeriodLimit, onn::maximumPeriods);
}

void writePattern(RegisterTransaction& transaction, const onn::Pattern& pattern)
{
    std::vector<std::uint8_t> black(pattern.size());
    std::ranges::transform(pattern, black.begin(), [](int pixel) { return pixel < 0; });
    transaction.addWrite(reg::learnPattern, packBits<std::uint8_t>(black, 1));
}

void writeWeights(RegisterTransaction& transaction, const onn::Weights& weights)
{
    const EncodedWeights packed = encodeWeights(weights);
    transaction.addWrite(reg::onnNeurons, weights.getNeuronCount());
    transaction.addWrite(reg::onnUpload, static_cast<Word>(packed.layout));
    transaction.addWrite(reg::onnWeights, packed.words);
}

void writeCue(RegisterTransaction& transaction, onn::PhaseView cue)
{
    transaction.addWrite(reg::onnUpload, static_cast<Word>(reg::Upload::Cue));
    transaction.addWrite(reg::onnCue, packBits(cue, phaseBits));
}

void runPeriods(RegisterTransaction& transaction, int periodCount,
                const onn::RecallSettings& settings)
{
    transaction.addWrite(
        reg::onnRun, reg::onnRunPeriods.encodeValue(periodCount) |
                         reg::onnRunSoftStart.encodeValue(settings.softStart) |
                         reg::onnRunPhaseStep.encodeValue(settings.phaseStep % onn::maxPhaseStep));
    transaction.addWaitUntilIdle(reg::onnStatus);
}

void runNoisyPeriods(RegisterTransaction& transaction, int periodCount, int noiseAmplitude)
{
    transaction.addWrite(reg::onnRun, reg::onnRunPeriods.encodeValue(periodCount) |
                                          reg::onnRunOptimise.encodeValue(1) |
                                          reg::onnRunNoise.encodeValue(noiseAmplitude));
    transaction.addWaitUntilIdle(reg::onnStatus);
}

void readRecallState(RegisterTransaction& transaction, std::size_t neuronCount)
{
    transaction.addRead(reg::onnStatus);
    transaction.addRead(reg::onnPhases, getPhaseWordCount(neuronCount));
}

std::optional<onn::Termination> consumeRecallState(std::span<const Word>& words,
                                                   std::span<onn::Phase> phases)
{
    const Word status = words.front();
    unpackPhases(words.subspan(1), phases);
    words = words.subspan(1 + getPhaseWordCount(phases.size()));

    const int periodCount = static_cast<int>(reg::onnStatusPeriods.extractValue(status));
    switch (static_cast<reg::Outcome>(reg::onnStatusOutcome.extractValue(status))) {
    case reg::Outcome::Steady:
        return onn::Termination{onn::Status::Steady, periodCount};
    case reg::Outcome::Cycle:
        return onn::Termination{onn::Status::Cycle, periodCount};
    case reg::Outcome::Timeout:
        return onn::Termination{onn::Status::Timeout, periodCount};
    default:
        return std::nullopt;
    }
}

} // namespace oscilab
