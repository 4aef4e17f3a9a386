#pragma once

#include "core/base/job.h"
#include "core/base/random.h"
#include "hw/board/board.h"

#include <cmath>
#include <utility>

namespace oscilab {

inline double sampleLogUniform(RandomGenerator& random, double low, double high)
{
    return low * std::pow(high / low, random.sampleUniform());
}

/// Extends a 32-bit clock cycle counter to 64 bits. updateTotal() must be called at least once per
/// 2^32 cycles.
class ClockCycleCounter {
public:
    ClockCycleCounter(Board& board, Address counter)
        : board_(board), counter_(counter), last_(readCounter())
    {
    }

    std::uint64_t updateTotal()
    {
        const Word current = readCounter();
        return total_ += Word{current - std::exchange(last_, current)};
    }

    /// Returns a Job that calls updateTotal() on each progress report and forwards it to `job`.
    Job wrapJob(const Job& job)
    {
        return {[this, &job](std::string_view stage, double fraction) {
                    updateTotal();
                    job.reportProgress(stage, fraction);
                },
                job.stopToken};
    }

private:
    Word readCounter() { return Board::Turn(board_).read(counter_); }

    Board& board_;
    Address counter_;
    Word last_;
    std::uint64_t total_ = 0;
};

} // namespace oscilab
