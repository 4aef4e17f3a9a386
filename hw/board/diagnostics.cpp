#include "hw/board/diagnostics.h"

#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "hw/board/cores/core_descriptor.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <utility>

namespace oscilab {
namespace {

bool hasRegister(const BoardInfo& design, Address address)
{
    if (address == reg::panel || address == reg::leds)
        return design.hasCapability(reg::capabilitiesPanel);
    if (address == reg::spiErrors || address == reg::thesis)
        return design.hasCapability(reg::capabilitiesSpi);
    if (address == reg::stnoMirror && !design.hasStnoThreshold())
        return false;
    if (getRegisterBlock(address) == getRegisterBlock(reg::learnStart))
        return design.hasCapability(reg::capabilitiesLearning);
    const int block = static_cast<int>(getRegisterBlock(address));
    return block == 0 || design.hasCapability({block - 1, 1}); // capability bits are in block order
}

LinkHealth readLinkHealth(Board& board)
{
    Board::Turn session(board);
    std::optional<int> droppedCount;
    if (board.getInfo().hasCapability(reg::capabilitiesSpi))
        droppedCount = reg::spiErrorsFrames.extractValue(session.read(reg::spiErrors));
    const LinkStatistics& counts = session.getLink().getStatistics();
    return {counts.exchangeCount, counts.retryCount, board.getLinkLossCount(), droppedCount};
}

} // namespace

LinkReport measureLink(Board& board)
{
    LinkReport report;
    {
        Board::Turn session(board);
        report.description = session.getLink().description();
        std::array<double, 9> roundTripSeconds{};
        for (double& seconds : roundTripSeconds) {
            const Stopwatch roundTripTimer;
            session.read(reg::identity);
            seconds = roundTripTimer.getElapsedSeconds();
        }
        std::ranges::sort(roundTripSeconds);
        report.latencySeconds = roundTripSeconds[roundTripSeconds.size() / 2];

        // Each burst fills one SPI frame. The value of SCRATCH is preserved.
        constexpr int burstCount = 16;
        const std::vector<Word> burst(250, session.read(reg::scratch));
        RegisterTransaction transaction = session.createTransaction();
        for (int i = 0; i < burstCount; ++i) {
            transaction.addWrite(reg::scratch, burst);
            transaction.addRead(reg::scratch, burst.size());
        }
        const Stopwatch burstTimer;
        session.runTransaction(std::move(transaction));
        report.bytesPerSecond =
            2.0 * burstCount * std::span(burst).size_bytes() / burstTimer.getElapsedSeconds();
    }
    report.health = readLinkHealth(board);
    return report;
}

std::vector<RegisterValue> readRegisters(Board& board)
{
    Board::Turn session(board);
    RegisterTransaction transaction = session.createTransaction();
    std::vector<RegisterValue> registers;
    for (const reg::RegisterInfo& info : reg::all) {
        if (!hasRegister(board.getInfo(), info.address))
            continue;
        registers.push_back({&info});
        if (info.access == reg::Access::Read || info.access == reg::Access::ReadWrite)
            registers.back().value =
                transaction.addRead(info.address); // temporarily the result index
    }
    const std::vector<Word> words = session.runTransaction(std::move(transaction));
    for (RegisterValue& entry : registers)
        if (entry.value)
            entry.value = words[*entry.value];
    return registers;
}

Word parseWord(std::string_view text)
{
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    const char* end = text.data() + text.size();
    std::int64_t value = 0;
    const auto parsed =
        std::from_chars(text.data() + (hexadecimal ? 2 : 0), end, value, hexadecimal ? 16 : 10);
    if (parsed.ec != std::errc() || parsed.ptr != end || value < INT32_MIN ||
        std::cmp_greater(value, UINT32_MAX))
        throw Error(std::format("\"{}\" is not a 32-bit integer.", text),
                    "Use decimal, or hexadecimal with the prefix 0x.");
    return static_cast<Word>(value);
}

std::vector<TraceLayout> listTraceLayouts()
{
    std::vector<TraceLayout> layouts;
    for (const CoreDescriptor* core : getCoreDescriptors())
        if (std::optional<TraceLayout> layout = core->getTraceLayout())
            layouts.push_back(std::move(*layout));
    return layouts;
}

TraceComparisons traceBoardAndSoftware(const std::shared_ptr<Board>& board, int seed)
{
    TraceComparisons comparisons;
    for (const CoreDescriptor* core : getCoreDescriptors()) {
        const std::optional<TraceLayout> layout = core->getTraceLayout();
        if (!layout || !core->isPresent(board->getInfo()))
            continue;
        if (std::optional<TraceComparison> comparison = core->compareTraces(board, seed))
            comparisons.emplace(layout->key, std::move(*comparison));
    }
    return comparisons;
}

} // namespace oscilab
