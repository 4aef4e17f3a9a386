#pragma once

#include "core/onn/incremental_learner.h"
#include "hw/protocol/register_bus.h"

#include <functional>
#include <utility>

namespace oscilab {

/// One client's register map: the cores' registers, plus the LEARN registers, which implement
/// learning on the board's processor.
class DaemonBus final : public RegisterBus {
public:
    /// `heartbeat` is called frequently during any access, and may throw to abort it. `cores` must
    /// outlive this object.
    explicit DaemonBus(RegisterBus& cores, std::function<void()> heartbeat = [] {});

    bool write(Address address, std::span<const Word> words) override;
    bool read(Address address, std::span<Word> words) override;

    /// Returns true if a register outside the System block was written since the last call. Reads
    /// do not count as activity.
    bool consumeActivityFlag() { return std::exchange(hasActivity_, false); }

private:
    bool writeLearnRegister(Address address, Word word);
    std::optional<Word> readLearnRegister(Address address);
    bool startLearning(Word settings);
    bool addPixels(Word pixels);
    bool uploadWeights();

    RegisterBus& cores_;
    std::function<void()> heartbeat_;
    bool hasActivity_ = false;

    std::optional<onn::IncrementalLearner> learner_;
    int weightBits_ = 0;
    onn::Pattern partialPattern_;
    std::vector<Word> weightWords_;
    std::size_t weightReadIndex_ = 0;
    double learningSeconds_ = 0; ///< since the last uploadWeights()
    double computeSeconds_ = 0;
    double transferSeconds_ = 0;
};

} // namespace oscilab
