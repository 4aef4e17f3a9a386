#pragma once

#include "core/audio/audio_reader.h"
#include "core/speech/stream_filter.h"
#include "core/speech/word_decoder.h"

namespace oscilab::speech {

DriveStatistics sumDriveStatistics(std::span<const RecognisedWord> words);

/// The streaming recogniser of files and of microphone input, for any model. Its words are
/// independent of the chunk boundaries.
class Recogniser {
public:
    /// `model` must outlive this object, and so must `trace` unless it is null.
    Recogniser(const Model& model, int inputRateHz, const RecognitionSettings& settings = {},
               const ReservoirNodeFactory& makeNode = makeSoftwareNode,
               RecogniserTrace* trace = nullptr);

    /// Returns the words that `samples` complete, including those below the confidence threshold.
    std::vector<RecognisedWord> pushSamples(std::span<const float> samples);
    /// Flushes the stream and returns the remaining words.
    std::vector<RecognisedWord> finishStream();

private:
    std::vector<RecognisedWord> decodeSamples(const std::vector<float>& filtered, bool isFinal);

    StreamFilter filter_;
    std::unique_ptr<WordDecoder> decoder_;
    RecogniserTrace* trace_;
};

/// Recognises every word in `file`, including those below the confidence threshold. Buffer
/// memory is independent of the file's length.
std::vector<RecognisedWord> recogniseFile(const Model& model, AudioReader file,
                                          const RecognitionSettings& settings = {},
                                          const ReservoirNodeFactory& makeNode = makeSoftwareNode,
                                          const Job& job = {});

} // namespace oscilab::speech
