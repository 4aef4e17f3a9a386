#include "hw/board/board_properties.h"

#include "hw/board/cores/core_descriptor.h"

#include <format>

namespace oscilab {

std::string formatCountWithNoun(std::uint64_t count, std::string_view singular,
                                std::string_view plural)
{
    return std::format("{} {}", count, count == 1 ? singular : plural);
}

std::vector<BoardProperty> describeBoard(const Board& board)
{
    const BoardInfo& info = board.getInfo();
    std::vector<std::vector<BoardProperty>> propertiesPerCore;
    for (const CoreDescriptor* core : getCoreDescriptors()) {
        if (core->isPresent(info))
            propertiesPerCore.push_back(core->describeProperties(info));
        else
            propertiesPerCore.push_back({{core->getLabel(), "none"}});
    }
    std::vector<BoardProperty> properties{
        {"Board", board.getName()},
        {"Design", std::format("version {}, at {:g} MHz", info.mapVersion, info.clockHz / 1e6)}};
    properties.append_range(mergeCoreRows(propertiesPerCore));
    return properties;
}

std::vector<BoardProperty> describeLink(const LinkReport& report)
{
    const LinkHealth& health = report.health;
    std::string errors = formatCountWithNoun(health.retryCount, "retry", "retries") + ", " +
                         formatCountWithNoun(health.linkLossCount, "lost link", "lost links");
    if (health.droppedFrameCount)
        errors +=
            ", " + formatCountWithNoun(*health.droppedFrameCount, "frame", "frames") + " dropped";
    return {{"Link", report.description},
            {"Latency", std::format("{:.3f} ms", report.latencySeconds * 1e3)},
            {"Rate", std::format("{:.3g} MB/s of payload", report.bytesPerSecond / 1e6)},
            {"Errors",
             errors + " in " + formatCountWithNoun(health.exchangeCount, "exchange", "exchanges")}};
}

} // namespace oscilab
