#pragma once

#include "core/reservoir/node.h"
#include "core/reservoir/stno_parameters.h"
#include "hw/board/board.h"

namespace oscilab {

/// The STNO core of a board. Each call is one exchange: it scales `drive` to the core's 24-bit
/// range and uploads the state, with the parameters unless the core already has them. Any number of
/// instances can therefore share a board, and none affects another's results.
class BoardStno final : public ReservoirNode {
public:
    /// Throws an Error if the board has no STNO, or if its design lacks the threshold that
    /// `parameters` select.
    BoardStno(std::shared_ptr<Board> board, const StnoParameters& parameters);

    void reset() override;
    void process(std::span<const float> drive, std::span<float> response) override;

private:
    /// Returns the value of one LSB of the core's drive, which is relative to lastDrive_.
    double chooseDriveUnit(std::span<const float> drive) const;
    void processChunk(std::span<const float> drive, std::span<float> response);

    std::shared_ptr<Board> board_;
    StnoParameters parameters_;
    double lastDrive_ = 0;
    std::optional<double> lastResponse_;
};

} // namespace oscilab
