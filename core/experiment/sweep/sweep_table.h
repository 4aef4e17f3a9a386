#pragma once

#include "core/experiment/sweep/sweep_plan.h"
#include "core/io/append_file.h"

namespace oscilab {

struct PointResult {
    std::vector<double> values; ///< one per metric of the plan; NaN if missing
    std::string error;          ///< empty if the run succeeded
    double seconds = 0;
    std::string fingerprint; ///< SweepPlan::computePointFingerprint(); computed on writing if empty
};

using SweepResults = std::map<int, PointResult>; ///< by point

/// A CSV table with one row per run: point index, settings, seed, metrics, error, duration and
/// fingerprint.
std::string formatSweepCsv(const SweepPlan& plan, const SweepResults& results);

/// What to do with a row that is not a run of the plan.
enum class ForeignRowPolicy { Reject, Skip };

/// Matches rows to points by their axis values and seed, so `plan` may have more of either than the
/// sweep that wrote the table. Ignores a truncated last row.
SweepResults readSweepTable(const Path& path, const SweepPlan& plan,
                            ForeignRowPolicy policy = ForeignRowPolicy::Reject);

/// The CSV file that a running sweep appends to. Only one process may have it open.
class SweepTable {
public:
    /// Loads the existing rows of `path`. `plan` must outlive this object.
    SweepTable(const SweepPlan& plan, const Path& path);

    const SweepResults& getResults() const { return results_; }

    /// The row is in the file when this returns.
    void appendResult(int point, const PointResult& result);
    /// A failed result never replaces a successful one. The file is updated by writeSortedRows().
    void mergeResults(const SweepResults& otherResults);
    /// Rewrites the file with its rows sorted by point index.
    void writeSortedRows();

private:
    const SweepPlan& plan_;
    AppendFile file_;
    SweepResults results_;
};

} // namespace oscilab
