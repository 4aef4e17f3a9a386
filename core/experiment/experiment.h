#pragma once

#include "core/io/files.h"
#include "core/plot/figure_style.h"
#include "core/settings/resolver.h"

#include <nlohmann/json.hpp>

#include <map>
#include <optional>
#include <set>

// An Experiment is the serialisable state of a page. An ExperimentRunner interprets and runs it.
namespace oscilab {

/// The values that a sweep gives one setting.
struct SweepAxis {
    std::string key;
    std::vector<std::string> values; ///< in command-line syntax

    bool operator==(const SweepAxis&) const = default;
};

struct SweepSpec {
    std::vector<SweepAxis> axes; ///< one or two; none if there is no sweep
    int seedCount = 1;           ///< consecutive, from the experiment's seed
    std::string metricKey;       ///< the metric to plot; the first if empty

    bool operator==(const SweepSpec&) const = default;
};

// NOLINTNEXTLINE(bugprone-exception-escape): the checker misreads Json's destructor
struct Experiment {
    std::string kind; ///< see listExperimentKinds()
    std::string title;
    InputPaths files;               ///< by role, such as "data"
    Json settings = Json::object(); ///< by key; omitted settings keep their defaults
    /// Present where `settings` records defaults too: a setting is then an explicit override only
    /// if it is named here or differs from its default. If absent, every listed setting is an
    /// override.
    std::optional<std::set<std::string>> overriddenKeys;
    Json content = Json::object(); ///< data other than settings, such as drawings
    SweepSpec sweep;
    FigureStyles figureStyles;
    /// Why a rerun may differ from the release that stored the file; not itself stored.
    std::string migrationNotice;

    /// The paths in `files`, which no output may overwrite.
    std::vector<Path> getInputPaths() const;

    bool operator==(const Experiment&) const = default;
};

/// Relative paths are resolved against `directory`. Validates the structure; makeRunner() validates
/// the values.
Experiment parseExperimentJson(const Json& object, const Path& directory);

/// `file` relative to `directory` if that requires at most one "..", so that a project directory
/// can be moved as a unit; otherwise absolute, so that the experiment file can be moved alone.
Path toPortablePath(const Path& directory, const Path& file);

/// Paths are written with toPortablePath().
Json toJson(const Experiment& experiment, const Path& directory);

/// `count` numbers from `first` to `last`, spaced linearly or logarithmically.
std::vector<std::string> generateAxisValues(double first, double last, int count,
                                            bool isLogarithmic);

/// Parses `key=first:last:count`, `key=first:last:count:log` or `key=a,b,c`.
SweepAxis parseAxis(std::string_view text);

} // namespace oscilab
