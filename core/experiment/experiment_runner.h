#pragma once

#include "core/base/job.h"
#include "core/experiment/backend.h"
#include "core/experiment/experiment.h"
#include "core/experiment/experiment_result.h"
#include "core/io/file_format.h"

namespace oscilab {

/// One file of a data set.
struct DataSetFile {
    Path path;
    std::string annotation; ///< what the data set says about it, such as its label and speaker
};

/// A lab with its types erased, for sweeps, lessons and files. LabRunner (lab.h) implements it for
/// every lab. Equal settings and files always give equal values.
class ExperimentRunner {
public:
    virtual ~ExperimentRunner() = default;

    virtual std::string getKind() const = 0;
    /// Includes the input files, and a `seed`.
    virtual Settings getSettings() = 0;
    /// The primary metric is first.
    virtual std::vector<MetricDescriptor> getMetrics() const = 0;
    virtual ExperimentResult computeResult(const Backend& backend, const Job& job,
                                           const RunOptions& options = {}) const = 0;

    /// What is drawn rather than set.
    virtual Json getContent() const { return Json::object(); }
    virtual void setContent(const Json& content);

    /// The keys under which computeResult() caches its stages, earliest stage first. A sweep orders
    /// its points to minimise changes of these keys.
    virtual std::vector<std::string> getStageKeys() const { return {}; }
    /// The files that the input `path` stands for, in the order of use; nullopt unless it is a data
    /// set.
    virtual std::optional<std::vector<DataSetFile>> listDataSetFiles(const std::string& role,
                                                                     const Path& path) const = 0;
    /// What the fingerprints of version 1 and 2 sweep tables hash for the input `path`.
    virtual std::string computeInputIdentity(const std::string& role, const Path& path) const;

    /// The format that ExperimentResult::saveModel writes; nullopt if the lab trains nothing.
    virtual std::optional<FileFormat> getModelFormat() const = 0;

    /// Call once, on a runner that holds its defaults. Throws an Error that names any unknown key
    /// or invalid value. Returns the listed settings that differ from their defaults.
    Json applyExperiment(const Experiment& experiment);

    /// Includes every setting, so that the experiment is reproducible after the defaults change.
    Experiment toExperiment();
};

/// Returns a runner that holds the defaults of one kind.
using RunnerFactory = std::function<std::unique_ptr<ExperimentRunner>()>;

std::unique_ptr<ExperimentRunner> loadRunner(const RunnerFactory& factory,
                                             const Experiment& experiment);

/// The same experiment with only its explicit overrides, so that a changed preset or file can set
/// the defaults of the rest.
Experiment reduceToOverrides(const RunnerFactory& factory, Experiment experiment);

/// The same experiment with every setting listed, and the explicit overrides recorded.
Experiment expandExperiment(const RunnerFactory& factory, const Experiment& experiment);

/// Serialises `settings`, and the path and modification time of each of `files`, as a stage's cache
/// key.
std::string makeCacheKey(const Settings& settings, const std::vector<Path>& files = {});

/// The size of the file, and 256 bytes from its middle.
std::string sampleFileContent(const Path& path);

} // namespace oscilab
