#pragma once

#include "core/onn/engine.h"
#include "hw/protocol/register_transaction.h"

namespace oscilab {

/// Words for ONN_WEIGHTS, with six weights per word.
struct EncodedWeights {
    reg::Upload layout;
    std::vector<Word> words;
};

/// Packs the upper triangle if `weights` is symmetric with a zero diagonal, as learned weights are;
/// otherwise the full matrix.
EncodedWeights encodeWeights(const onn::Weights& weights);

/// Packs only the weights above the diagonal.
std::vector<Word> packTriangle(const onn::Weights& weights);
std::size_t getTriangleWordCount(int neuronCount);
onn::Weights unpackTriangle(std::span<const Word> words, int neuronCount);

/// Waits for any running recall and resets ONN_PERIOD_LIMIT, which an earlier process may have
/// changed.
void prepareOnn(RegisterTransaction& transaction);
/// Writes `pattern` to LEARN_PATTERN, for learning on the board's processor.
void writePattern(RegisterTransaction& transaction, const onn::Pattern& pattern);
void writeWeights(RegisterTransaction& transaction, const onn::Weights& weights);
void writeCue(RegisterTransaction& transaction, onn::PhaseView cue);

void runPeriods(RegisterTransaction& transaction, int periodCount,
                const onn::RecallSettings& settings);
void runNoisyPeriods(RegisterTransaction& transaction, int periodCount, int noiseAmplitude);
void readRecallState(RegisterTransaction& transaction, std::size_t neuronCount);
/// Consumes the result of readRecallState() from the front of `words`. Returns nullopt if the
/// recall has not terminated.
std::optional<onn::Termination> consumeRecallState(std::span<const Word>& words,
                                                   std::span<onn::Phase> phases);

} // namespace oscilab
