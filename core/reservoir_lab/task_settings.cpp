#include "core/reservoir_lab/task_settings.h"

#include "core/reservoir/device_model.h"

#include <algorithm>

namespace oscilab::tasks {

ScoreMetric getMetric(TaskKind task)
{
    if (task == TaskKind::Memory)
        return ScoreMetric::Capacity;
    return task == TaskKind::Narma10 || task == TaskKind::MackeyGlass || task == TaskKind::Lorenz
               ? ScoreMetric::Nrmse
               : ScoreMetric::Accuracy;
}

std::string_view toString(ScoreMetric metric)
{
    return std::array{"nrmse", "capacity", "accuracy"}[static_cast<int>(metric)];
}

void TaskSettings::applyDefaultDrive()
{
    device.driveLimitMv = device.getModel().isSpinTorque ? thesisPeakDriveMv : 0;
    setDrive(chooseDefaultDrive(task, device));
}

void TaskSettings::updateDefaultDrive()
{
    const TaskSettings previous = *this;
    setDrive(chooseDefaultDrive(task, device));
    const auto restoreIfChosen = [](auto& field, auto previousValue, auto previousDefault) {
        if (previousValue != previousDefault)
            field = previousValue;
    };
    const DriveDefaults& defaults = previous.defaultDrive_;
    restoreIfChosen(device.stno.amplitudeMv, previous.device.stno.amplitudeMv,
                    defaults.amplitudeMv);
    restoreIfChosen(nodeLengthNs, previous.nodeLengthNs, defaults.nodeLengthNs);
    restoreIfChosen(device.feedback, previous.device.feedback, defaults.feedback);
    restoreIfChosen(maskBias, previous.maskBias, defaults.maskBias);
    restoreIfChosen(nodeCount, previous.nodeCount, defaults.nodeCount);
    restoreIfChosen(lag, previous.lag, std::max(defaults.lag, 1));
    restoreIfChosen(penalty, previous.penalty, defaults.penalty);
}

void TaskSettings::setDrive(const DriveDefaults& drive)
{
    const Settings settings = describeSettings(*this);
    setClamped(settings, "amplitude", drive.amplitudeMv);
    setClamped(settings, "node-length", drive.nodeLengthNs);
    device.feedback = drive.feedback;
    maskBias = drive.maskBias;
    nodeCount = drive.nodeCount;
    lag = std::max(drive.lag, 1);
    penalty = drive.penalty;

    defaultDrive_ = drive;
    defaultDrive_.amplitudeMv = device.stno.amplitudeMv;
    defaultDrive_.nodeLengthNs = nodeLengthNs;
}

Device TaskSettings::makeTimedDevice() const
{
    Device timed = device;
    timed.stno.subStepNs = nodeLengthNs / device.stno.subStepCount;
    timed.noiseSeed = seed;
    return timed;
}

Setting makeTaskSetting(TaskKind& task)
{
    return {{"task", "Task", "", "The benchmark task. It sets the defaults of the drive."},
            task,
            {"narma10", "memory", "parity", "sine-square", "mackey-glass", "words", "lorenz",
             "channel"}};
}

Settings describeSettings(TaskSettings& settings)
{
    const auto applyDefaults = [&settings] { settings.applyDefaultDrive(); };
    Settings device = omitSettings(describeSettings(settings.device), {"sub-step", "sub-steps"});
    device.front() = device.front().withDefaults(applyDefaults);
    for (Setting& setting : device)
        if (const std::string& key = setting.getMetadata().key;
            key == "drive-limit" || key == "readout-snr" || key == "adc-bits")
            setting = setting.withDefaults([&settings] { settings.updateDefaultDrive(); });
    Settings all = concatSettings(
        {{makeTaskSetting(settings.task).withDefaults(applyDefaults)},
         device,
         {{{"node-length", "Node length", "ns", "How long each virtual node drives the device.",
            false, 10, 50000},
           settings.nodeLengthNs,
           0.001,
           1e10},
          {{"sub-steps", "Sub-steps, K", "", "Interpolated points for each virtual node.", false, 1,
            64},
           settings.device.stno.subStepCount,
           1,
           maxSubStepCount},
          {{"nodes", "Virtual nodes", "",
            "The number of virtual nodes that are time-multiplexed on the device."},
           settings.nodeCount,
           1,
           16384},
          {{"lag", "Lag", "steps",
            "The maximum delay (memory), the number of bits (parity), or the prediction horizon "
            "(mackey-glass, lorenz)."},
           settings.lag,
           1,
           1000},
          makeSeedSetting(settings.seed),
          {{"mask", "Mask", "",
            "The distribution of each node's weight: uniform on [-1, 1], or either -1 or 1.", true},
           settings.mask,
           {"uniform", "binary"}},
          {{"mask-bias", "Mask bias", "",
            "The maximum constant that the mask adds to a node's drive, which gives each node its "
            "own operating point.",
            true},
           settings.maskBias,
           0,
           10},
          {{"steps", "Steps", "", "The length of the time series, for training and test.", true},
           settings.stepCount,
           200,
           1'000'000},
          {{"folds", "Folds", "",
            "The number of folds that the data is split into; the last is the test set.", true},
           settings.foldCount,
           3,
           100},
          {{"all-folds", "Test every fold", "", "Use each fold as the test set (cross-validation).",
            true},
           settings.testsAllFolds},
          {{"penalty", "Ridge penalty", "",
            "0 selects it on a validation fold of the training data.", true},
           settings.penalty,
           0,
           1000}}});
    addCondition(all, {"mask", "steps"}, "with a time-series task",
                 [&settings] { return settings.task != TaskKind::Words; });
    addCondition(all, {"lag"}, "with the task memory, parity, mackey-glass or lorenz", [&settings] {
        return chooseDefaultDrive(settings.task, settings.device).lag > 0;
    });
    return withGroup(std::move(all), "Task");
}

} // namespace oscilab::tasks
