#pragma once

#include "hw/board/board.h"
#include "hw/board/cores/core_trace.h"

#include <map>

namespace oscilab {

/// Cumulative counters since the board was connected.
struct LinkHealth {
    std::uint64_t exchangeCount = 0;
    std::uint64_t retryCount = 0;
    int linkLossCount = 0;
    /// Corrupted frames dropped by the SPI slave since reset, modulo 65,536.
    std::optional<int> droppedFrameCount;
};

/// Measured in wall-clock time, so for a simulated board the values describe the simulator.
struct LinkReport {
    std::string description;
    double latencySeconds = 0; ///< median time of a single register read
    double bytesPerSecond = 0; ///< payload rate, alternating writes and reads
    LinkHealth health;
};

LinkReport measureLink(Board& board);

struct RegisterValue {
    const reg::RegisterInfo* info;
    std::optional<Word> value; ///< nullopt if write-only or if a read is destructive
};

/// Reads all of the design's registers in one exchange, without side effects.
std::vector<RegisterValue> readRegisters(Board& board);

/// Parses `text` as a 32-bit integer, decimal or 0x-prefixed hexadecimal. Throws Error if it is
/// invalid.
Word parseWord(std::string_view text);

/// The layouts of the cores that have a trace, in display order.
std::vector<TraceLayout> listTraceLayouts();

/// By TraceLayout::key. A trace that the board cannot compute has no entry.
using TraceComparisons = std::map<std::string, TraceComparison>;

TraceComparisons traceBoardAndSoftware(const std::shared_ptr<Board>& board, int seed);

} // namespace oscilab
