#pragma once

#include "hw/board/cores/core_descriptor.h"

namespace oscilab {

struct SelftestReport {
    /// The link's section, then those of the cores that were tested.
    std::vector<SelftestSection> sections;

    bool hasPassed() const;
    std::vector<BoardProperty> describeProperties() const;
    /// Returns one member per section: its metrics and its "difference".
    Json toJson() const;
};

/// The self-test of a board: its link, then each of its cores against the software.
class BoardSelftest {
public:
    BoardSelftest();

    /// The settings of every type of core, and the seed.
    Settings getSettings();
    SelftestReport testBoard(const std::shared_ptr<Board>& board, const Job& job = {}) const;

private:
    std::vector<std::unique_ptr<CoreSelftest>> coreSelftests_; ///< indexed as getCoreDescriptors()
    int seed_ = 1;
};

} // namespace oscilab
