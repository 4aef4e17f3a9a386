#include "core/io/json_file.h"
#include "core/io/numeric_table.h"
#include "tests/support/testing.h"

#include <ranges>

namespace oscilab::testing {

class DeviceOptionsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;

    static Json runCommand(const std::string& command)
    {
        const ProcessResult process =
            runProcess("oscilab-cli", (command + " --json") | std::views::split(' ') |
                                          std::ranges::to<std::vector<std::string>>());
        return parseJson(process.standardOutput.toStdString(), process.standardError.toStdString());
    }

private slots:
    void initTestCase()
    {
        copy(getSourcePath("resources/examples"), directory_.getPath(),
             std::filesystem::copy_options::recursive);
        current_path(directory_.getPath());
    }

    void reportsClippedFractionOfSignal()
    {
        writeNumericTable("drive.npy", Matrix{{0.1F, -2, 0.5F, 3}});
        const Json result = runCommand("signal stno drive.npy -o response.npy --drive-limit 250");
        QCOMPARE(result["clipped_fraction"].get<double>(), 0.5);
        QCOMPARE(result["below_threshold_fraction"].get<double>(), 0.5);
    }

    void overridesDeviceOfModel()
    {
        runCommand("speech train digits -o thesis.safetensors --preset thesis --nodes 50");
        const std::string evaluate = "speech evaluate digits --model thesis.safetensors";
        const Json asTrained = runCommand(evaluate);
        QVERIFY(asTrained.contains("notice"));
        QCOMPARE(asTrained["clipped_fraction"].get<double>(), 0.0);

        const Json overridden = runCommand(evaluate + " --below-threshold zero --drive-limit 100");
        QVERIFY(!overridden.contains("notice"));
        QCOMPARE_GT(overridden["clipped_fraction"].get<double>(), 0.2);
        QCOMPARE_LT(overridden["accuracy"].get<double>(), asTrained["accuracy"].get<double>());
    }

    void recognisesWithStarterModelThroughNoisyReadout()
    {
        const Json words = runCommand("speech recognise three-one-four.flac --readout-snr 30 "
                                      "--adc-bits 8")["results"][0]["words"];
        QCOMPARE(words.size(), 3);
        QCOMPARE(words[2]["label"].get<std::string>(), "four");
    }

    void exportsDriveWithinLimitAndNamesFeedback()
    {
        const Json result = runCommand("reservoir export-drive parity -o drive --format npy --set "
                                       "steps=200 --set nodes=10 --set amplitude=400");
        QCOMPARE(result["feedback"].get<double>(), 0.6);
        QCOMPARE(readNumericTable("drive/drive-001.npy").cwiseAbs().maxCoeff(), 0.25F);
    }
};

OSCILAB_TEST(DeviceOptionsTest)

} // namespace oscilab::testing

#include "device_options_test.moc"
