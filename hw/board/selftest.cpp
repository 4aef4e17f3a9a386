#include "hw/board/selftest.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace oscilab {
namespace {

std::string testScratchRegister(Board& board)
{
    Board::Turn session(board);
    RegisterTransaction transaction = session.createTransaction();
    for (int bit = 0; bit < 32; ++bit) {
        transaction.addWrite(reg::scratch, Word{1} << bit);
        transaction.addRead(reg::scratch);
    }
    const std::vector<Word> words = session.runTransaction(std::move(transaction));
    for (int bit = 0; bit < 32; ++bit)
        if (words[bit] != Word{1} << bit)
            return std::format("SCRATCH was written with bit {} set and read back as {:#010x}", bit,
                               words[bit]);
    return {};
}

} // namespace

bool SelftestReport::hasPassed() const
{
    return std::ranges::all_of(
        sections, [](const SelftestSection& section) { return section.difference.empty(); });
}

std::vector<BoardProperty> SelftestReport::describeProperties() const
{
    std::vector<BoardProperty> properties;
    properties.reserve(sections.size());
    for (const SelftestSection& section : sections)
        properties.push_back({section.label, section.difference.empty()
                                                 ? section.summary
                                                 : "DIFFERS: " + section.difference});
    return properties;
}

Json SelftestReport::toJson() const
{
    Json json = Json::object();
    for (const SelftestSection& section : sections) {
        Json& member = json[section.key] = section.metrics;
        member["difference"] = section.difference.empty() ? Json() : Json(section.difference);
    }
    return json;
}

BoardSelftest::BoardSelftest()
{
    for (const CoreDescriptor* core : getCoreDescriptors())
        coreSelftests_.push_back(core->makeSelftest());
}

Settings BoardSelftest::getSettings()
{
    Settings settings;
    for (const auto& coreSelftest : coreSelftests_)
        settings.append_range(coreSelftest->getSettings());
    settings.push_back(makeSeedSetting(seed_));
    return settings;
}

SelftestReport BoardSelftest::testBoard(const std::shared_ptr<Board>& board, const Job& job) const
{
    SelftestReport report;
    report.sections.push_back({.key = "link",
                               .label = "Link",
                               .difference = testScratchRegister(*board),
                               .summary = "every bit returns as it was sent"});
    std::vector<std::vector<SelftestSection>> sectionsPerCore;
    for (const auto& [core, coreSelftest] : std::views::zip(getCoreDescriptors(), coreSelftests_))
        if (core->isPresent(board->getInfo()))
            sectionsPerCore.push_back(coreSelftest->runComparison(board, seed_, job));
    report.sections.append_range(mergeCoreRows(sectionsPerCore));
    return report;
}

} // namespace oscilab
