#pragma once

#include "core/reservoir_lab/default_drives.h"

namespace oscilab::tasks {

enum class MaskDistribution { Uniform, Binary };
enum class ScoreMetric { Nrmse, Capacity, Accuracy };

ScoreMetric getMetric(TaskKind task);

/// "nrmse", "capacity" or "accuracy".
std::string_view toString(ScoreMetric metric);

/// A benchmark task for the reservoir, and the parameters of the device's drive.
struct TaskSettings {
    TaskSettings() { applyDefaultDrive(); }

    /// Restores the default drive for `task` and the device kind. The device's physical parameters
    /// are unchanged.
    void applyDefaultDrive();

    /// Follows a change of the noise or the limit in the settings that still have their default.
    void updateDefaultDrive();

    /// A copy of `device` whose sub-step is `nodeLengthNs` / K, and whose noise has `seed`.
    Device makeTimedDevice() const;

    TaskKind task = TaskKind::SineSquare;
    Device device;
    double nodeLengthNs = 100;
    int nodeCount = 400;
    MaskDistribution mask = MaskDistribution::Uniform;
    double maskBias = 0;
    int stepCount = 6000;
    int lag = 0;
    int foldCount = 5;
    bool testsAllFolds = false;
    double penalty = 0;
    int seed = 1;

private:
    void setDrive(const DriveDefaults& drive);

    DriveDefaults defaultDrive_;
};

Setting makeTaskSetting(TaskKind& task);

/// The task and the kind of device are presets: a change of either resets the drive. The drive
/// limit, the readout noise and the ADC move its defaults.
Settings describeSettings(TaskSettings& settings);

} // namespace oscilab::tasks
