#pragma once

#include "core/base/job.h"
#include "core/settings/settings_json.h"
#include "hw/board/board_properties.h"
#include "hw/board/cores/core_trace.h"

#include <nlohmann/json.hpp>

#include <span>

namespace oscilab {

/// One row of a self-test's report, and one object of its JSON.
struct SelftestSection {
    std::string key; ///< the JSON key
    std::string label;
    std::string difference; ///< the first mismatch; empty if there is none
    std::string summary;    ///< displayed if there is no mismatch
    Json metrics = Json::object();
};

/// The self-test of one core, with the values of its settings.
class CoreSelftest {
public:
    virtual ~CoreSelftest() = default;

    /// Each becomes a flag of `board selftest`, so the keys must be unique across the cores.
    virtual Settings getSettings() = 0;
    /// Compares the core, which `board` must have, with the software. Returns no section if the
    /// settings disable the test.
    virtual std::vector<SelftestSection> runComparison(const std::shared_ptr<Board>& board,
                                                       int seed, const Job& job) const = 0;
};

/// All that `board info`, `board selftest` and the Boards page know about one type of core.
/// Implementations are stateless.
class CoreDescriptor {
public:
    virtual ~CoreDescriptor() = default;

    /// Such as "STNO".
    virtual std::string getLabel() const = 0;
    virtual bool isPresent(const BoardInfo& info) const = 0;

    /// Describes a core that is present: one row for the core, then one per optional feature.
    virtual std::vector<BoardProperty> describeProperties(const BoardInfo& info) const = 0;
    /// Returns the core's members of `board info --json`, with the same keys if it is absent. May
    /// access the link.
    virtual Json readInfoJson(Board& board) const = 0;

    /// The settings of the result have their default values.
    virtual std::unique_ptr<CoreSelftest> makeSelftest() const = 0;

    /// Nullopt if the Boards page plots nothing for this core.
    virtual std::optional<TraceLayout> getTraceLayout() const { return std::nullopt; }
    /// Runs one input, generated from `seed`, on a core that is present and in software. Nullopt if
    /// the core does not support that input.
    virtual std::optional<TraceComparison> compareTraces(const std::shared_ptr<Board>& /*board*/,
                                                         int /*seed*/) const
    {
        return std::nullopt;
    }
};

/// Every type of core, in display order.
std::span<const CoreDescriptor* const> getCoreDescriptors();

/// Merges the cores' row lists into display order: the first row of each core, then the rows of
/// their optional features.
template <class Row>
std::vector<Row> mergeCoreRows(const std::vector<std::vector<Row>>& rowsPerCore)
{
    std::vector<Row> rows;
    std::vector<Row> featureRows;
    for (const std::vector<Row>& coreRows : rowsPerCore)
        for (std::size_t index = 0; index < coreRows.size(); ++index)
            (index == 0 ? rows : featureRows).push_back(coreRows[index]);
    rows.append_range(featureRows);
    return rows;
}

} // namespace oscilab
