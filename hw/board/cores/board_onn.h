#pragma once

#include "core/onn/engine.h"
#include "hw/board/board.h"

namespace oscilab {

/// The ONN core of a board. Caches its weights, and uploads them again after a link failure or
/// after another engine has used the core. A recall or a learning step takes one exchange.
class BoardOnn final : public onn::Engine {
public:
    /// If `board` has no ONN core, the capacity is 0 and all weights are rejected.
    explicit BoardOnn(std::shared_ptr<Board> board) : board_(std::move(board)) {}

    std::string name() const override { return board_->getName(); }
    int capacity() const override { return board_->getInfo().onnNeuronCount; }

    onn::EngineFeatures getFeatures() const override
    {
        const bool hasModes = board_->getInfo().hasCapability(reg::capabilitiesOnnModes);
        return {.hasPhaseStep = hasModes, .hasOptimisation = hasModes};
    }

private:
    void loadWeights(const onn::Weights& weights) override;
    void runOptimisation(std::span<onn::Phase> phases, const onn::NoisyPeriods& periods) override;
    bool hasProcessor() const override
    {
        return board_->getInfo().hasCapability(reg::capabilitiesLearning);
    }
    onn::OnChipLearning learnOnDevice(std::span<const onn::Pattern> patterns, onn::Rule rule,
                                      int weightBits) override;
    void run(onn::PhaseView cues, const onn::RecallSettings& settings,
             std::span<onn::Phase> results, std::span<onn::Termination> terminations) override;
    onn::Trace runTraced(onn::PhaseView cue, const onn::RecallSettings& settings) override;

    /// Returns a transaction that begins by uploading weights_, unless the core already has them.
    RegisterTransaction createTransactionWithWeights(Board::Turn& session);
    std::int64_t getMaxClocksPerPeriod() const;

    std::shared_ptr<Board> board_;
    std::shared_ptr<const onn::Weights> weights_;
    /// Patterns learned by the board's processor; valid while the core contains weights_.
    std::vector<onn::Pattern> learnedPatterns_;
    Word learnStartWord_ = 0;
};

} // namespace oscilab
