#include "hw/board/connect.h"
#include "tests/hw/board_testing.h"
#include "tests/hw/selftest_testing.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <bitset>
#include <set>

namespace oscilab::testing {
namespace {

SelftestReport runSelftestWithCorruptRead(Address address, int index, Word flipMask)
{
    return runSelftest(makeBoardWithCorruptRead(address, index, flipMask),
                       {{"samples", 3000}, {"recalls", 3}});
}

QJsonObject runBoardCommandAsJson(std::vector<std::string> arguments)
{
    arguments.insert(arguments.begin(), "board");
    arguments.emplace_back("--json");
    return QJsonDocument::fromJson(runProcess("oscilab-cli", arguments).standardOutput.toUtf8())
        .object();
}

} // namespace

class SelftestTest : public QObject {
    Q_OBJECT

private slots:
    void reportsFirstMismatch()
    {
        QVERIFY(runSelftestWithCorruptRead(reg::scratch, 0, 0).hasPassed());

        const SelftestReport link = runSelftestWithCorruptRead(reg::scratch, 7, 1);
        OSCILAB_VERIFY_CONTAINS(getSection(link, "link").difference.c_str(), "bit 7");
        const SelftestReport stno = runSelftestWithCorruptRead(reg::stnoResponse, 1234, 1 << 24);
        OSCILAB_VERIFY_CONTAINS(getSection(stno, "stno").difference.c_str(),
                                "waveform 0 (20 sub-steps), sample 1234:");
        const SelftestReport onn = runSelftestWithCorruptRead(reg::onnPhases, 0, 0x10);
        OSCILAB_VERIFY_CONTAINS(getSection(onn, "onn").difference.c_str(), "period 0, neuron 1:");
        QVERIFY(!link.hasPassed() && !stno.hasPassed() && !onn.hasPassed());
    }

    void omitsAbsentCoreFromSelftestAndReportsNone()
    {
        const auto board =
            makeBoardWithCorruptRead(reg::capabilities, 0, reg::capabilitiesMlp.encodeValue(1));
        const Json report = runSelftest(board, {{"samples", 10}, {"recalls", 0}}).toJson();
        QVERIFY(report.contains("stno") && !report.contains("onn") && !report.contains("mlp"));
        const BoardProperty property = describeBoard(*board).back();
        QCOMPARE(property.label + ' ' + property.text, "MLP none");
    }

    void usesUniqueKeysAcrossCores()
    {
        const auto board = connectBoard("sim");
        std::set<std::string> infoKeys;
        for (const CoreDescriptor* core : getCoreDescriptors()) {
            QVERIFY2(core->isPresent(board->getInfo()), core->getLabel().c_str());
            const Json info = core->readInfoJson(*board);
            for (const auto& member : info.items())
                QVERIFY2(infoKeys.insert(member.key()).second, member.key().c_str());
        }
        BoardSelftest selftest;
        std::set<std::string> settingKeys;
        for (const Setting& setting : selftest.getSettings())
            QVERIFY2(settingKeys.insert(setting.getMetadata().key).second,
                     setting.getMetadata().key.c_str());
        QCOMPARE(traceBoardAndSoftware(board, 1).size(), listTraceLayouts().size());
    }

    void runsInfoAndSelftestCommands()
    {
        QCOMPARE(runBoardCommandAsJson({"info", "--board", "sim"})["onn_neurons"], 1024);
        QCOMPARE(runBoardCommandAsJson({"info", "--board", "sim:spi"})["link"], "SPI at 15 MHz");
        const QJsonObject selftestJson = runBoardCommandAsJson({"selftest", "--board", "sim"});
        QCOMPARE(selftestJson["ok"], true);
        QCOMPARE(selftestJson["onn"]["recalls"], 200);

        const ProcessResult unknownBoardResult =
            runProcess("oscilab-cli", {"board", "info", "--board", "simm"});
        QCOMPARE(unknownBoardResult.exitCode, 1);
        OSCILAB_VERIFY_CONTAINS(unknownBoardResult.standardError, "\"simm\"");
    }

    void writesVcdWaveform_data() { addSimulatedBoardRows(); }
    void writesVcdWaveform()
    {
        QFETCH(QString, address);
        const TemporaryDirectory tempDirectory;
        const auto recordWaveform = [&](const Path& file) {
            return runProcess("oscilab-cli",
                              {"board", "selftest", "--board", address.toStdString(), "--samples",
                               "5", "--recalls", "0", "--examples", "0", "--waveform", file});
        };
        const ProcessResult result = recordWaveform(tempDirectory / "run.vcd");
        QCOMPARE(result.exitCode, 0);
        QVERIFY(!result.standardOutput.contains("Warning") &&
                !result.standardError.contains("Warning"));
        const std::string text = readFile(tempDirectory / "run.vcd");
        QVERIFY(text.find("$scope module interpolate") != std::string::npos);
        const std::string drivePort = std::bitset<8>(reg::stnoDrive).to_string();
        QVERIFY(text.find("\nb" + drivePort + " ") != std::string::npos);
        QCOMPARE(recordWaveform(tempDirectory / "missing" / "run.vcd").exitCode, 1);
    }
};

OSCILAB_TEST(SelftestTest)

} // namespace oscilab::testing

#include "selftest_test.moc"
