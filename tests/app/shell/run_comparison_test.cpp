#include "app/gui/shell/run_comparison.h"
#include "core/catalog/catalog.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

/// A run with no results that stores every setting, as runExperiment() does.
SavedRun makeReservoirRun(const Json& settings, const SweepSpec& sweep = {})
{
    const Experiment experiment{.kind = "reservoir", .settings = settings, .sweep = sweep};
    return {.experiment = sweep.axes.empty()
                              ? expandExperiment(getRunnerFactory(experiment.kind), experiment)
                              : makeSweepPlan(experiment).getExperiment(),
            .engine = Backend::softwareName};
}

/// Returns the setting rows by name, with the cells of each joined by "|".
QMap<QString, QString> buildRowsByName(std::vector<SavedRun> runs, bool differencesOnly = false)
{
    QMap<QString, QString> rows;
    for (const QStringList& row :
         buildSettingRows(gui::compareRuns(std::move(runs)), differencesOnly))
        rows[row[0]] = row.sliced(1).join('|');
    return rows;
}

} // namespace

class RunComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void listsOnlyActiveSettingsWithUnits()
    {
        QCOMPARE(buildRowsByName({makeReservoirRun({{"bias-current", 7.5}})}).value("bias-current"),
                 "7.5 mA");
        const SavedRun tanhRun = makeReservoirRun({{"device", "tanh"}});
        QVERIFY(tanhRun.experiment.settings.contains("bias-current"));
        const auto rows = buildRowsByName({tanhRun});
        QCOMPARE(rows.value("device"), "tanh");
        QVERIFY(!rows.contains("bias-current"));
    }

    void ignoresDifferenceInInactiveSetting()
    {
        const auto rows = buildRowsByName(
            {makeReservoirRun({{"device", "tanh"}, {"bias-current", 6}, {"nodes", 8}}),
             makeReservoirRun({{"device", "tanh"}, {"bias-current", 7.5}, {"nodes", 9}})},
            true);
        QCOMPARE(rows.keys(), (QStringList{"Setting", "nodes"}));
    }

    void listsSettingThatIsActiveAtSomeSweepPoint()
    {
        const Json settings{{"device", "tanh"}, {"bias-current", 7.5}};
        QCOMPARE(buildRowsByName({makeReservoirRun(settings, {{{"device", {"tanh", "stno"}}}})})
                     .value("bias-current"),
                 "7.5 mA");
        const auto rows = buildRowsByName(
            {makeReservoirRun(settings, {{{"relaxation-time", {"100", "200", "300"}}}})});
        QVERIFY(!rows.contains("bias-current"));
        QCOMPARE(rows.value("relaxation-time"), "swept from 100 to 300 ns");
    }

    void listsStoredSettingsOfUnknownKind()
    {
        const SavedRun run{.experiment = {.kind = "unknown", .settings = {{"gain", 3}}}};
        QCOMPARE(buildRowsByName({run}).value("gain"), "3");
    }
};

OSCILAB_TEST(RunComparisonTest)

} // namespace oscilab::testing

#include "run_comparison_test.moc"
