#pragma once

#include "core/mlp/fixed_point.h"
#include "hw/board/board.h"

namespace oscilab {

/// The configuration that a perceptron core reports in its registers.
struct MlpCoreInfo {
    mlp::NetworkShape shape; ///< maximum layer widths; narrower networks of equal depth fit
    int fold = 1;            ///< clock cycles per example
    int maxDelay = 0;

    /// Number of inputs of layer `layerIndex` transferred per beat. The last index denotes the
    /// outputs.
    int getBeatWidth(std::size_t layerIndex) const;
};

/// Returns nullopt if `board` has no perceptron core.
std::optional<MlpCoreInfo> readMlpCoreInfo(Board& board);

/// The perceptron core of a board, bit-exact with mlp::FixedPointLearner. The core stores one
/// training run at a time: a newer BoardMlp takes ownership, after which the older one throws
/// Error.
class BoardMlp final : public mlp::Learner {
public:
    /// Throws Error if the core does not support `initialNetwork` or `rule`.
    BoardMlp(std::shared_ptr<Board> board, const mlp::Perceptron& initialNetwork,
             const mlp::LearningRule& rule);

    std::string name() const override { return board_->getName(); }
    void learn(std::span<const float> inputs, std::span<const float> targets,
               std::span<float> outputs) override;
    Matrix infer(const Matrix& inputs) override;
    mlp::Perceptron weights() override;

private:
    /// Returns pointers to the weights of core column `index`, in shift order. Entries that a
    /// narrower network does not use are null.
    std::vector<std::int32_t*> getColumnWeights(int index);
    /// Runs inference if `targets` is empty; otherwise trains.
    void processExamples(std::span<const float> inputs, std::span<const float> targets,
                         std::span<float> outputs);
    void requireOwnership(Board::Turn& session) const;

    std::shared_ptr<Board> board_;
    MlpCoreInfo core_;
    mlp::Perceptron network_;
    std::vector<mlp::FixedPointLayer> layers_;
    Word ownerToken_;
};

} // namespace oscilab
