#include "tests/support/testing.h"

#include <ranges>

namespace oscilab::testing {

class InactiveOptionsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;

    static ProcessResult runCommand(const QString& command)
    {
        return runProcess("oscilab-cli", command.toStdString() | std::views::split(' ') |
                                             std::ranges::to<std::vector<std::string>>());
    }

private slots:
    void initTestCase()
    {
        current_path(directory_.getPath());
        copy_file(getSourcePath("resources/examples/measured-device.csv"), "curve.csv");
    }

    void rejectsOptionWithNoEffect_data()
    {
        QTest::addColumn<QString>("option");
        for (const auto& [command, option] :
             {std::pair{"reservoir task mackey-glass --data lorenz.csv", "--data"},
              {"reservoir task narma10 --device tanh --curve curve.csv", "--curve"},
              {"reservoir task narma10 --device tanh --bias-current 3", "--bias-current"},
              {"reservoir task narma10 --lag 3", "--lag"},
              {"reservoir task parity --device tanh --below-threshold zero", "--below-threshold"},
              {"speech evaluate clips --device auto-oscillator --relaxation-time 9",
               "--relaxation-time"},
              {"signal stno in.csv -o out.csv --ao-noise 0", "--ao-noise"},
              {"reservoir task narma10 --figure-width 80", "--figure-width"},
              {"reservoir export-drive narma10 --set lag=3 -o drive", "--set lag"},
              {"speech train clips -o m.safetensors --epochs 3", "--epochs"},
              {"speech crossval clips --features cochlea --bands 20", "--bands"},
              {"mlp train --task dft --table table.csv", "--table"},
              {"mlp train --from w.safetensors --hidden 8", "--hidden"},
              {"mlp pipeline --fold 2", "--fold"},
              {"mlp pipeline --examples 5000", "--examples"},
              {"onn recall net.safetensors cue.png --coupling 2", "--coupling"},
              {"onn learn a.png -o net.safetensors --weights w.npy --rule storkey", "--rule"},
              {"onn capacity --set letters --neurons 50", "--neurons"},
              {"reservoir export-drive narma10 --set amplitude=9 --volts 1 -o drive",
               "--set amplitude"},
              {"reservoir export-drive narma10 --set all-folds=on -o drive", "--set all-folds"},
              {"reservoir export-drive narma10 --set probe=drawn -o drive", "--set probe"},
              {"reservoir export-drive narma10 --content {} -o drive", "--content"},
              {"reservoir export-drive . --set task=narma10 -o drive", "The data set"},
              {"run reservoir --content {}", "--content"},
              {"run reservoir --save-model m.safetensors", "--save-model"},
              {"sweep reservoir --axis tanh-bias=0,1", "The axis \"tanh-bias\""},
              {"sweep reservoir --axis nodes=5,6 --content {}", "--content"},
              {"run onn --set spread=1", "--set spread"},
              {"run reservoir --file data=clips", "--file data"},
              {"sweep reservoir --axis nodes=5,6 --set nodes=7", "--set nodes"},
              {"sweep reservoir --axis nodes=5,6 --set tanh-bias=1", "--set tanh-bias"}})
            QTest::newRow(command) << option;
    }

    void rejectsOptionWithNoEffect()
    {
        QFETCH(QString, option);
        const ProcessResult process = runCommand(QTest::currentDataTag());
        OSCILAB_VERIFY_CONTAINS(process.standardError, option + " has no effect");
        QCOMPARE(process.exitCode, 2);
    }

    void acceptsOptionActiveAtOneSweepPoint()
    {
        QCOMPARE(runCommand(
                     "sweep reservoir --axis device=stno,tanh --set bias-current=7 --set steps=200")
                     .exitCode,
                 0);
    }

    void acceptsInactiveSettingInFile()
    {
        writeFile("listed.json",
                  R"({"format": "oscilab-experiment", "version": 2, "kind": "reservoir",
            "settings": {"device": "tanh", "bias-current": 3, "steps": 200}})");
        QCOMPARE(runCommand("run listed.json").exitCode, 0);
    }
};

OSCILAB_TEST(InactiveOptionsTest)

} // namespace oscilab::testing

#include "inactive_options_test.moc"
