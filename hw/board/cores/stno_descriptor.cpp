#include "hw/board/cores/stno_descriptor.h"

#include "hw/board/board_backend.h"
#include "hw/board/cores/selftest_support.h"
#include "hw/board/cores/stno_selftest.h"

#include <format>
#include <ranges>

namespace oscilab {
namespace {

/// A suffix for the core's description and results; empty for the current design.
std::string formatThresholdNote(const BoardInfo& info)
{
    return info.hasStnoThreshold() ? "" : " (mirror only: load the current design)";
}

class StnoSelftest final : public CoreSelftest {
public:
    Settings getSettings() override
    {
        return {
            {{"samples", "Samples", "", "Number of drive samples for the STNO test; 0 skips it."},
             sampleCount_,
             0,
             1'000'000'000}};
    }

    std::vector<SelftestSection> runComparison(const std::shared_ptr<Board>& board, int seed,
                                               const Job& job) const override
    {
        if (sampleCount_ == 0)
            return {};
        ClockCycleCounter cycleCounter(*board, reg::stnoClocks);
        const bool hasThreshold = board->getInfo().hasStnoThreshold();
        const StnoComparison comparison =
            compareStno(makeBackend(board).getNodeFactory(), sampleCount_, seed, hasThreshold,
                        cycleCounter.wrapJob(job));
        const std::uint64_t clockCount = cycleCounter.updateTotal();
        return {{.key = "stno",
                 .label = "STNO",
                 .difference = comparison.difference,
                 .summary = std::format("{} samples within {:.1e} of full scale, in {} clocks{}",
                                        comparison.sampleCount, comparison.maxError, clockCount,
                                        formatThresholdNote(board->getInfo())),
                 .metrics = {{"samples", comparison.sampleCount},
                             {"largest_error", comparison.maxError},
                             {"clocks", clockCount}}}};
    }

private:
    int sampleCount_ = 100'000;
};

/// Returns the response to a noisy sine wave, which is below the threshold for about half of each
/// period.
std::vector<float> computeSineResponse(const Backend& backend, const Device& device, int seed)
{
    RandomGenerator random(seed);
    const double step = random.sampleUniform(0.03, 0.12);
    std::vector<float> drive(400);
    for (std::size_t i = 0; i < drive.size(); ++i)
        drive[i] = static_cast<float>(2 * std::sin(step * static_cast<double>(i)) +
                                      0.5 * random.sampleNormal());
    std::vector<float> response(drive.size());
    backend.getNodeFactory()(device)->process(drive, response);
    return response;
}

class StnoDescriptor final : public CoreDescriptor {
public:
    std::string getLabel() const override { return "STNO"; }
    bool isPresent(const BoardInfo& info) const override { return info.stnoLaneCount > 0; }

    std::vector<BoardProperty> describeProperties(const BoardInfo& info) const override
    {
        return {{getLabel(), formatCountWithNoun(info.stnoLaneCount, "lane", "lanes") +
                                 formatThresholdNote(info)}};
    }

    Json readInfoJson(Board& board) const override
    {
        return {{"stno_lanes", board.getInfo().stnoLaneCount}};
    }

    std::unique_ptr<CoreSelftest> makeSelftest() const override
    {
        return std::make_unique<StnoSelftest>();
    }

    std::optional<TraceLayout> getTraceLayout() const override
    {
        return TraceLayout{.key = "stno",
                           .title = "STNO response",
                           .xTitle = "Sample",
                           .yTitle = "Response (V)",
                           .differenceTitle = "Difference (V)",
                           .unsupportedNote = "This design has no STNO"};
    }

    std::optional<TraceComparison> compareTraces(const std::shared_ptr<Board>& board,
                                                 int seed) const override
    {
        Device device;
        if (!board->getInfo().hasStnoThreshold())
            device.stno.belowThreshold = BelowThreshold::Mirror;
        TraceComparison comparison{.boardValues =
                                       computeSineResponse(makeBackend(board), device, seed),
                                   .softwareValues = computeSineResponse({}, device, seed)};
        float maxDifference = 0;
        for (const auto [actual, expected] :
             std::views::zip(comparison.boardValues, comparison.softwareValues))
            maxDifference = std::max(maxDifference, std::abs(actual - expected));
        comparison.caption = std::format("differs by at most {:.2g} V", maxDifference);
        return comparison;
    }
};

} // namespace

const CoreDescriptor& getStnoDescriptor()
{
    static const StnoDescriptor descriptor;
    return descriptor;
}

} // namespace oscilab
