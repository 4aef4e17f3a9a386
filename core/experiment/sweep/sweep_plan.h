#pragma once

#include "core/experiment/input_record.h"

#include <mutex>

namespace oscilab {

/// Enumerates the runs of a sweep: the seed varies fastest, then the second axis, then the first.
class SweepPlan {
public:
    static constexpr int maxPointCount = 1'000'000;

    /// Throws an Error that names any invalid axis key, axis value or metric key.
    /// Values of an integer setting are rounded.
    SweepPlan(RunnerFactory factory, const Experiment& source, std::string engineName);

    /// Includes every setting except those that a swept preset sets, and the normalised axes.
    const Experiment& getExperiment() const { return fullExperiment_; }
    const std::vector<SweepAxis>& getAxes() const { return fullExperiment_.sweep.axes; }
    const std::vector<MetricDescriptor>& getMetrics() const { return metrics_; }
    const std::string& getEngineName() const { return engineName_; }
    /// Such as "Bias current (mA)".
    const std::string& getAxisTitle(std::size_t axisIndex) const { return axisTitles_[axisIndex]; }

    int getSeedCount() const { return fullExperiment_.sweep.seedCount; }
    int getFirstSeed() const { return firstSeed_; }
    int getAxisLength(std::size_t axisIndex) const;
    int getPointCount() const { return getAxisLength(0) * getAxisLength(1) * getSeedCount(); }

    int getPointIndex(int firstAxisIndex, int secondAxisIndex, int seedIndex) const;
    /// The point's value on each axis, then its seed.
    std::vector<std::string> getCoordinates(int point) const;
    Experiment makePointExperiment(int point) const;
    /// `files` replace the experiment's files of the same role.
    std::unique_ptr<ExperimentRunner> makePointRunner(int point,
                                                      const InputPaths& files = {}) const;

    /// Orders the points so that the axis that invalidates the earliest cache stage varies slowest,
    /// and returns contiguous shard `shardIndex` of `shardCount` equal ones. Indices 0 and
    /// `shardCount` denote the same shard.
    std::vector<int> computeRunOrder(int shardIndex = 1, int shardCount = 1) const;

    /// The files that affect some point.
    InputPaths getActiveFiles() const;
    /// Hashes those files on the first call, and returns the same records thereafter. The
    /// fingerprints call it; call it first for progress and cancellation. Thread-safe.
    const std::vector<InputRecord>& getInputs(const Job& job = {}) const;

    /// Identifies the engine, and the active files and settings of a point's `runner` other than
    /// its seed. It is independent of the other points, so a sweep can be extended, and of settings
    /// that are inactive or added to Oscilab later.
    std::string computePointFingerprint(ExperimentRunner& runner) const;
    /// Identifies the whole sweep: also its axis values and seeds.
    std::string computeFingerprint() const;
    /// What version 1 of the table format wrote in every row, for this experiment with the axes and
    /// seeds of `sweep`. Empty if version 1 could not express the experiment.
    std::string computeVersion1Fingerprint(const SweepSpec& sweep) const;

    /// Whether the setting `key` affects some point.
    bool isActive(const std::string& key) const { return activeKeys_.contains(key); }
    /// Throws a UsageError if it does not. `option` is how the user named it.
    void requireActive(const std::string& key, std::string_view option) const;

private:
    void checkAxis(std::size_t axisIndex, ExperimentRunner& runner);
    std::vector<int> listRepresentativePoints() const;
    std::string formatActiveSettings(Settings settings) const;
    std::string formatSweepOutline() const;
    void removePresetDependentSettings(std::size_t axisIndex);

    RunnerFactory factory_;
    Experiment fullExperiment_;
    Experiment explicitExperiment_; ///< omits defaults, so that a swept preset can set them
    std::vector<MetricDescriptor> metrics_;
    std::vector<std::string> axisTitles_;
    std::string engineName_;
    int firstSeed_ = 0;
    Json version1Defaults_;
    std::string contentFingerprint_;
    std::set<std::string> activeKeys_; ///< those that are active at some point

    struct InputCache {
        std::mutex mutex;
        std::optional<std::vector<InputRecord>> records;
    };
    std::shared_ptr<InputCache> inputCache_ = std::make_shared<InputCache>();
};

} // namespace oscilab
