#include "tests/app/cli/shell_script.h"

namespace oscilab::testing {

class SafetyTest : public QObject {
    Q_OBJECT

    TemporaryDirectory tempDirectory_;

    ProcessResult runShellScript(const QString& script) const
    {
        return runShellScriptIn(tempDirectory_, script);
    }

    /// Like runShellScript(); `capped` invokes oscilab-cli with a 512 MiB data segment limit.
    ProcessResult runWithMemoryLimit(const QString& script) const
    {
        return runShellScript(
            isSanitized ? "capped() { cli \"$@\"; }; " + script // sanitizers map terabytes
                        : "capped() { ulimit -d 524288; cli \"$@\"; }; " + script);
    }

    /// Uses each row's command as its data tag.
    static void addCommandRows(std::initializer_list<std::pair<const char*, const char*>> rows)
    {
        QTest::addColumn<QString>("expected");
        for (const auto& [command, expected] : rows)
            QTest::newRow(command) << expected;
    }

private slots:
    void initTestCase()
    {
        const ProcessResult setupResult = runShellScript(R"(
            cp -r "$1"/tests/formats/stored/* "$1"/resources/examples/{seven.flac,*.csv} .
            mkdir clips arrays
            cp "$1"/resources/examples/digits/[07]_* clips
            cli signal bandpass seven.flac -o sound.wav
            cli onn patterns digits-5x3 -o pictures
            cli reservoir export-drive narma10 --set nodes=8 --set steps=200 -o drive
            seq 20 | sed 's/.*/&.5 1.0 &.0/' > table.csv
            seq 20 | sed 's/.*/&.5 1.0/' > inputs.csv
            ln -s sound.wav link.wav
            cp measured-device.csv curve.txt
            cp saved-run-1.json run.html
            cp experiment-1.json arrays/states.csv
            cp pictures/1.png 1-1.png
            cp onn-network-1.safetensors 1-0.png)");
        QVERIFY2(setupResult.exitCode == 0, qPrintable(setupResult.standardError));
    }

    void rejectsOutputThatOverwritesInput_data()
    {
        addCommandRows({
            {"signal bandpass sound.wav -o sound.wav", "sound.wav"},
            {"signal denoise sound.wav -o link.wav", "sound.wav"},
            {"signal stno table.csv -o ./table.csv", "table.csv"},
            {"speech train clips --curve curve.txt -o curve.txt", "curve.txt"},
            {"speech enrol clips --model speech-model-1.safetensors -o speech-model-1.safetensors",
             "speech-model-1.safetensors"},
            {"onn learn pictures -o pictures/0.png", "pictures/0.png"},
            {"onn learn pictures --weights table.csv -o table.csv", "table.csv"},
            {"onn recall onn-network-1.safetensors pictures/1.png 1-1.png -o .", "1-1.png"},
            {"onn recall 1-0.png pictures -o .", "1-0.png"},
            {"mlp train --table table.csv -o table.csv", "table.csv"},
            {"mlp train --table table.csv --curve table.csv", "table.csv"},
            {"mlp train --table table.csv --from perceptron-1.safetensors -o "
             "perceptron-1.safetensors",
             "perceptron-1.safetensors"},
            {"mlp infer perceptron-1.safetensors inputs.csv -o inputs.csv", "inputs.csv"},
            {"reservoir task narma10 --curve curve.txt --save curve.txt", "curve.txt"},
            {"reservoir import-trace drive table.csv --save table.csv", "table.csv"},
            {"reservoir import-trace drive table.csv --save drive/problem.safetensors",
             "drive/problem.safetensors"},
            {"run experiment-1.json --save experiment-1.json", "experiment-1.json"},
            {"run run.html --report run.html", "run.html"},
            {"run arrays/states.csv --arrays arrays --array-format csv", "arrays/states.csv"},
            {"sweep experiment-1.json -o sweep-table-1.csv --save sweep-table-1.csv",
             "sweep-table-1.csv"},
            {"merge experiment-1.json --table sweep-table-1.csv -o sweep-table-1.csv",
             "sweep-table-1.csv"},
            {"report run.html -o run.html", "run.html"},
        });
    }

    void rejectsOutputThatOverwritesInput()
    {
        QFETCH(QString, expected);
        const std::string originalContents = readFile(tempDirectory_ / expected.toStdString());
        const ProcessResult result = runShellScript(QString("cli ") + QTest::currentDataTag());
        QVERIFY(readFile(tempDirectory_ / expected.toStdString()) == originalContents);
        OSCILAB_VERIFY_CONTAINS(result.standardError, "both an input and the output");
    }

    void preservesOutputWhenCommandFails()
    {
        const ProcessResult result = runShellScript(R"(
            cp onn-network-1.safetensors kept.safetensors
            cli onn patterns letters -o letters
            cli onn learn letters -o kept.safetensors --board sim:axi || true
            cli sweep onn --axis amount=0,0.1 -o refused.csv --report report.txt || true
            cli run onn --figures table.csv/figures --save refused.json || true)");
        QCOMPARE(result.exitCode, 0);
        QVERIFY(readFile(tempDirectory_ / "kept.safetensors") ==
                readFile(tempDirectory_ / "onn-network-1.safetensors"));
        QVERIFY(!exists(tempDirectory_ / "refused.csv") &&
                !exists(tempDirectory_ / "refused.json"));
    }

    void rejectsDuplicateOutputPaths()
    {
        QCOMPARE(runShellScript("cli run onn --save new.html --report ./new.html").exitCode, 1);
        QCOMPARE(runShellScript("cli mlp train -o new.csv --curve new.csv").exitCode, 1);
    }

    void preservesExistingFileOnKillOrWriteError_data()
    {
        addCommandRows({
            {"signal denoise seven.flac -o old.wav", "old.wav"},
            {"signal mfcc seven.flac -o old.npy", "old.npy"},
            {"speech train clips --nodes 16 -o old.safetensors", "old.safetensors"},
            {"onn learn pictures -o old.safetensors", "old.safetensors"},
            {"mlp train --examples 1000 -o old.safetensors", "old.safetensors"},
            {"run experiment-1.json --save old.json", "old.json"},
            {"report saved-run-1.json -o old.pdf", "old.pdf"},
        });
    }

    void preservesExistingFileOnKillOrWriteError()
    {
        QFETCH(QString, expected);
        const Path file = tempDirectory_ / expected.toStdString();
        remove(file);
        QCOMPARE(runShellScript(QString("cli ") + QTest::currentDataTag()).exitCode, 0);
        const std::string originalContents = readFile(file) + "old";
        writeFile(file, originalContents);
        // A write past 1 KiB raises SIGXFSZ, which kills the process; if the signal is ignored, the
        // write fails.
        const QString command = QString("ulimit -c 0 -f 1; cli ") + QTest::currentDataTag();
        QCOMPARE_NE(runShellScript(command).exitCode, 0);
        QVERIFY(readFile(file) == originalContents);
        OSCILAB_VERIFY_CONTAINS(runShellScript("trap '' XFSZ; " + command).standardError,
                                "Cannot write");
        QVERIFY(readFile(file) == originalContents);
    }

    void reportsEachLimitUnderMemoryLimit_data()
    {
        addCommandRows({
            {"ffmpeg -v error -f lavfi -i anullsrc=r=1000:cl=mono -t 10900 -c:a pcm_u8 long.wav; "
             "capped speech recognise long.wav",
             "3 hours"},
            {"(echo file,label; seq 1000001 | sed 's/$/.wav,a/') > many.csv; capped speech train "
             "many.csv -o new",
             "1000000"},
            {"(echo file,label; seq 1001 | sed 's/.*/&.wav,w&/') > words.csv; capped speech train "
             "words.csv -o new",
             "limit of 1000"},
            {"capped speech train clips --nodes 16385 -o new", "16384"},
            {"capped reservoir task narma10 --nodes 16385", "16384"},
            {"capped onn capacity --neurons 4097", "4096"},
            {"echo P5 10001 10000 255 x > huge.pgm; capped onn learn huge.pgm -o new",
             "100 megapixels"},
            {"printf '\\223NUMPY\\1\\0\\166\\0%-118s' \"{'descr': '<f4', 'fortran_order': False, "
             "'shape': (750000000,), }\" > huge.npy; truncate -s 3G huge.npy; capped signal stno "
             "huge.npy -o new.npy",
             "exceeds the limit"},
        });
    }

    void reportsEachLimitUnderMemoryLimit()
    {
        QFETCH(QString, expected);
        const ProcessResult result = runWithMemoryLimit(QTest::currentDataTag());
        OSCILAB_VERIFY_CONTAINS(result.standardError, expected);
        QVERIFY(result.exitCode == 1 || result.exitCode == 2);
    }

    void runsLargeJobsWithinMemoryLimit()
    {
        const ProcessResult result = runWithMemoryLimit(R"(
            ffmpeg -v error -f lavfi -i anullsrc=r=8000:cl=mono -t 10000 -c:a pcm_u8 hours.wav
            capped speech recognise hours.wav --threads 2
            capped sweep reservoir --axis nodes=100:400:60 --set steps=2000 --threads 2)");
        QVERIFY2(result.exitCode == 0, qPrintable(result.standardError));
        if (!isSanitized)
            OSCILAB_VERIFY_CONTAINS(
                runWithMemoryLimit("capped signal bandpass hours.wav -o new.wav").standardError,
                "requires 0.6 GB of memory, but the limit is 0.5 GB");
    }

    void distinguishesDoctorWarningsFromErrors()
    {
        const ProcessResult completeInstallResult = runShellScript("cli doctor");
        QCOMPARE(completeInstallResult.exitCode, 0);
        OSCILAB_VERIFY_CONTAINS(completeInstallResult.standardOutput,
                                "No microphone was found.\n                     Connect one");
        const ProcessResult cliOnlyResult = runShellScript(R"(cp "$0" .; ./oscilab-cli doctor)");
        QCOMPARE(cliOnlyResult.exitCode, 1);
        OSCILAB_VERIFY_CONTAINS(cliOnlyResult.standardOutput,
                                "could not be started from the directory of oscilab-cli");
    }
};

OSCILAB_TEST(SafetyTest)

} // namespace oscilab::testing

#include "safety_test.moc"
