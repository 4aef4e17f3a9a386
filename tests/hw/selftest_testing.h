#pragma once

#include "core/settings/resolver.h"
#include "hw/board/selftest.h"

#include <algorithm>
#include <stdexcept>

namespace oscilab::testing {

/// The keys of `settingValues` are the flags of `board selftest`.
inline SelftestReport runSelftest(const std::shared_ptr<Board>& board, const Json& settingValues)
{
    BoardSelftest selftest;
    resolveSettings(selftest.getSettings(), settingValues);
    return selftest.testBoard(board);
}

/// Throws if `report` has no section `key`.
inline SelftestSection getSection(const SelftestReport& report, const std::string& key)
{
    const auto section = std::ranges::find(report.sections, key, &SelftestSection::key);
    if (section == report.sections.end())
        throw std::out_of_range("The self-test report has no section " + key);
    return *section;
}

} // namespace oscilab::testing
