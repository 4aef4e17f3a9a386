// What a later release may do, without breaking what this one stored: add a setting.
#include "core/experiment/sweep/sweep.h"
#include "core/reservoir_lab/experiment.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

/// The reservoir lab with one more setting, which is active only with the device tanh.
struct ExtendedConfig : ReservoirConfig {
    Settings getSettings() // NOLINT(bugprone-derived-method-shadowing-base-method)
    {
        return concatSettings(
            {{{{"drift"}, drift, 0, 1},
              Setting({"tanh-drift"}, tanhDrift, 0, 1)
                  .withCondition("with the device tanh",
                                 [this] { return task.device.kind != DeviceKind::Stno; })},
             ReservoirConfig::getSettings()});
    }

    double drift = 0;
    double tanhDrift = 0;
};

/// Runs out of memory if `nodes` is 13.
struct ExhaustingConfig : ReservoirConfig {};

ReservoirResult run(const ExhaustingConfig& config, const Backend& backend, const Job& job,
                    const RunOptions& options)
{
    if (config.task.nodeCount == 13)
        throw std::bad_alloc();
    return oscilab::run(config, backend, job, options);
}

Experiment readReleasedSweep()
{
    Experiment experiment = readExperiment(getSourcePath("tests/formats/released/reservoir.json"));
    experiment.sweep.axes = {parseAxis("task=narma10,memory"), parseAxis("bias-current=6:7:2")};
    return experiment;
}

} // namespace

class AddedSettingTest : public QObject {
    Q_OBJECT

    const RunnerFactory currentLab_ = makeRunnerFactory<ReservoirConfig>();
    const RunnerFactory extendedLab_ = makeRunnerFactory<ExtendedConfig>();
    TemporaryDirectory directory_;

    /// Returns how many points it had to run.
    int resumeSweep(const Experiment& experiment, const Path& path) const
    {
        const SweepPlan plan(extendedLab_, experiment, Backend::softwareName);
        SweepTable table(plan, path);
        int runCount = 0;
        runSweep(plan, plan.computeRunOrder(), table, {}, {},
                 [&](int, const PointResult&) { ++runCount; });
        return runCount;
    }

private slots:
    void appliesPresetToOlderExperiment()
    {
        const Experiment version1 =
            readExperiment(getSourcePath("tests/formats/released/reservoir.json"));
        saveExperiment(directory_ / "version-2.json", expandExperiment(currentLab_, version1));
        for (const Experiment& stored : {version1, readExperiment(directory_ / "version-2.json")}) {
            Experiment changed = reduceToOverrides(extendedLab_, stored);
            changed.settings["task"] = "memory";
            const tasks::TaskSettings task = loadConfig<ExtendedConfig>(changed).task;
            QCOMPARE(task.device.feedback,
                     0.95);               // the new task's default, where the file lists 0.8
            QCOMPARE(task.nodeCount, 20); // the file's override
        }
    }

    void keepsOverrideThatEqualsItsDefault()
    {
        const Experiment typed{.kind = "reservoir",
                               .settings = {{"task", "narma10"}, {"nodes", 400}}};
        saveExperiment(directory_ / "saved.json", expandExperiment(currentLab_, typed));
        Experiment changed =
            reduceToOverrides(extendedLab_, readExperiment(directory_ / "saved.json"));
        changed.settings["task"] = "memory";
        QCOMPARE(loadConfig<ExtendedConfig>(changed).task.nodeCount, 400);
    }

    void resumesHalfFinishedVersion1Table()
    {
        const std::string text =
            readFile(getSourcePath("tests/formats/released/reservoir.sweep.csv"));
        writeFile(directory_ / "version-1.csv", text.substr(0, text.find("\n2,") + 1));
        QCOMPARE(resumeSweep(readReleasedSweep(), directory_ / "version-1.csv"), 2);
    }

    void resumesHalfFinishedVersion2Table()
    {
        const Path path = directory_ / "version-2.csv";
        {
            const SweepPlan plan(currentLab_, readReleasedSweep(), Backend::softwareName);
            SweepTable table(plan, path);
            runSweep(plan, plan.computeRunOrder(1, 2), table, {}, {});
        }
        Experiment experiment = readReleasedSweep();
        experiment.settings["drift"] = 0.5;
        OSCILAB_VERIFY_THROWS("line 2", resumeSweep(experiment, path));

        experiment.settings.erase("drift");
        experiment.settings.update({{"tanh-drift", 0.5}, {"tanh-bias", 1}}); // both inactive
        QCOMPARE(resumeSweep(experiment, path), 2);
    }

    void recordsOutOfMemoryForOnePointOnly()
    {
        const Experiment experiment{.kind = "reservoir",
                                    .settings = {{"steps", 200}},
                                    .sweep = {{parseAxis("nodes=12,13,14")}}};
        const SweepPlan plan(makeRunnerFactory<ExhaustingConfig>(), experiment,
                             Backend::softwareName);
        SweepTable table(plan, directory_ / "memory.csv");
        runSweep(plan, plan.computeRunOrder(), table, {}, {});
        QCOMPARE(countSuccessfulPoints(table.getResults(), plan.computeRunOrder()), 2);
        OSCILAB_VERIFY_CONTAINS(table.getResults().at(1).error.c_str(), "not enough memory");
    }
};

OSCILAB_TEST(AddedSettingTest)

} // namespace oscilab::testing

#include "added_setting_test.moc"
