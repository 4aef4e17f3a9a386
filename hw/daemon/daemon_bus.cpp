#include "hw/daemon/daemon_bus.h"

#include "core/base/stopwatch.h"
#include "hw/board/cores/onn_registers.h"

namespace oscilab {
namespace {

constexpr std::size_t wordsPerHeartbeat = 256;

bool isLearnRegister(Address address)
{
    return getRegisterBlock(address) == getRegisterBlock(reg::learnStart);
}

Word toNanoseconds(double seconds)
{
    return static_cast<Word>(std::min(seconds * 1e9, 4294967295.0));
}

template <class Words, class Access>
bool accessInChunks(Words words, const std::function<void()>& heartbeat, Access access)
{
    for (std::size_t offset = 0; offset < words.size(); offset += wordsPerHeartbeat) {
        heartbeat();
        if (!access(words.subspan(offset, std::min(wordsPerHeartbeat, words.size() - offset))))
            return false;
    }
    return true;
}

} // namespace

DaemonBus::DaemonBus(RegisterBus& cores, std::function<void()> heartbeat)
    : cores_(cores), heartbeat_(std::move(heartbeat))
{
}

bool DaemonBus::write(Address address, std::span<const Word> words)
{
    hasActivity_ |= getRegisterBlock(address) != reg::Block::System;
    if (isLearnRegister(address))
        return std::ranges::all_of(words,
                                   [&](Word word) { return writeLearnRegister(address, word); });
    return accessInChunks(words, heartbeat_,
                          [&](auto chunk) { return cores_.write(address, chunk); });
}

bool DaemonBus::read(Address address, std::span<Word> words)
{
    if (isLearnRegister(address))
        return std::ranges::all_of(words, [&](Word& word) {
            const auto value = readLearnRegister(address);
            word = value.value_or(0);
            return value.has_value();
        });
    if (!accessInChunks(words, heartbeat_, [&](auto chunk) { return cores_.read(address, chunk); }))
        return false;
    if (address == reg::capabilities)
        for (Word& word : words)
            word |= reg::capabilitiesLearning.encodeValue(reg::capabilitiesOnn.extractValue(word));
    return true;
}

bool DaemonBus::writeLearnRegister(Address address, Word word)
{
    heartbeat_();
    switch (address) {
    case reg::learnStart:
        return startLearning(word);
    case reg::learnPattern:
        return learner_ && addPixels(word);
    case reg::learnLoad:
        return learner_ && partialPattern_.empty() && uploadWeights();
    default:
        return false;
    }
}

std::optional<Word> DaemonBus::readLearnRegister(Address address)
{
    switch (address) {
    case reg::learnWeights:
        return weightReadIndex_ < weightWords_.size()
                   ? std::optional(weightWords_[weightReadIndex_++])
                   : std::nullopt;
    case reg::learnPatterns:
        return learner_ ? learner_->getPatternCount() : 0;
    case reg::learnComputeNs:
        return toNanoseconds(computeSeconds_);
    case reg::learnTransferNs:
        return toNanoseconds(transferSeconds_);
    default:
        return std::nullopt;
    }
}

bool DaemonBus::startLearning(Word settings)
{
    const Word neuronCount = reg::learnStartNeurons.extractValue(settings);
    const int weightBits = static_cast<int>(reg::learnStartWeightBits.extractValue(settings));
    Word onnSizeWord = 0;
    if (!cores_.read(reg::onnSize, {&onnSizeWord, 1}) || neuronCount < 1 ||
        neuronCount >
            std::min<Word>(reg::onnSizeNeurons.extractValue(onnSizeWord), onn::maximumNeurons) ||
        weightBits < 2 || weightBits > onn::maximumWeightBits)
        return false;
    learner_.emplace(neuronCount, reg::learnStartStorkey.extractValue(settings) != 0
                                      ? onn::Rule::Storkey
                                      : onn::Rule::Hebbian);
    weightBits_ = weightBits;
    partialPattern_.clear();
    learningSeconds_ = 0;
    return true;
}

bool DaemonBus::addPixels(Word pixels)
{
    if (learner_->getPatternCount() == onn::maximumPatterns)
        return false;
    for (int bit = 0; bit < 32 && std::ssize(partialPattern_) < learner_->getNeuronCount(); ++bit)
        partialPattern_.push_back((pixels >> bit & 1) != 0 ? -1 : 1);
    if (std::ssize(partialPattern_) == learner_->getNeuronCount()) {
        const Stopwatch learningTimer;
        learner_->learnPattern(std::exchange(partialPattern_, {}));
        learningSeconds_ += learningTimer.getElapsedSeconds();
    }
    return true;
}

bool DaemonBus::uploadWeights()
{
    const Stopwatch roundingTimer;
    weightWords_ = packTriangle(learner_->getWeights(weightBits_));
    weightReadIndex_ = 0;
    computeSeconds_ = std::exchange(learningSeconds_, 0) + roundingTimer.getElapsedSeconds();

    const Stopwatch transferTimer;
    const bool accepted =
        write(reg::onnNeurons, std::array{static_cast<Word>(learner_->getNeuronCount())}) &&
        write(reg::onnUpload, std::array{static_cast<Word>(reg::Upload::Triangle)}) &&
        write(reg::onnWeights, weightWords_);
    transferSeconds_ = transferTimer.getElapsedSeconds();
    return accepted;
}

} // namespace oscilab
