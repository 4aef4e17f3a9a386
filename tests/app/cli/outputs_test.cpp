#include "tests/app/cli/shell_script.h"

namespace oscilab::testing {

class OutputsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;

    /// Passes if `script` succeeds. In it, `fails` asserts the exit status 1.
    void verifyScript(const QString& script) const
    {
        const ProcessResult result = runShellScriptIn(
            directory_, "fails() { \"$@\" && return 9; test $? = 1; }; set -x\n" + script);
        QVERIFY2(result.exitCode == 0, qPrintable(result.standardError.right(2000)));
    }

private slots:
    void initTestCase()
    {
        verifyScript(R"(
            cp -r "$1"/tests/formats/stored/* "$1"/resources/examples/seven.flac .
            mkdir clips submissions recalled arrays
            cp "$1"/resources/examples/digits/[07]_* clips
            cli signal bandpass seven.flac -o sound.wav
            cli onn patterns digits-5x3 -o pictures
            seq 20 | sed 's/.*/&.5 1.0/' > inputs.csv
            echo '{"name": "package"}' > other.json
            echo 'Notes, by hand.' > notes.txt
            for name in model.csv model.npy model.wav model.pdf recalled/2-1.png arrays/states.npy; do
                cp speech-model-1.safetensors $name
            done
            cp sound.wav sound.bin
            cp workbook-1.json submissions)");
    }

    void rejectsOutputOfOtherFormatBeforeWork_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("existingFormat");
        QTest::addColumn<QString>("outputFormat");
        const char* const model = "speech-model-1.safetensors";
        const char* const network = "onn-network-1.safetensors";
        for (const auto& [command, file, existingFormat, outputFormat] :
             std::initializer_list<std::array<const char*, 4>>{
                 {"onn learn pictures -o", model, "speech model", "oscillator network"},
                 {"speech train clips -o", network, "oscillator network", "speech model"},
                 {"speech train clips -o", "sound.bin", "WAV audio", "speech model"},
                 {"speech train clips -o", "clips/0_awb_0.flac", "FLAC audio", "speech model"},
                 {"speech enrol clips -o", "perceptron-1.safetensors", "perceptron",
                  "speech model"},
                 {"mlp train -o", "sound.wav", "WAV audio", "perceptron"},
                 {"mlp train --curve", model, "speech model", "CSV table"},
                 {"mlp train --curve", "notes.txt", "text", "CSV table"},
                 {"mlp train --curve", "sweep-table-1.csv", "sweep table", "CSV table"},
                 {"mlp infer perceptron-1.safetensors inputs.csv -o", "model.npy", "speech model",
                  "NumPy array"},
                 {"signal mfcc seven.flac -o", "model.csv", "speech model", "CSV table"},
                 {"signal denoise seven.flac -o", "model.wav", "speech model", "WAV audio"},
                 {"run mlp --save", "workbook-1.json", "workbook", "experiment"},
                 {"run mlp --save", "other.json", "generic JSON", "experiment"},
                 {"run mlp --save-model", network, "oscillator network", "perceptron"},
                 {"run mlp --report", "model.pdf", "speech model", "PDF document"},
                 {"reservoir task words --data clips --save", "clips/0_awb_0.flac", "FLAC audio",
                  "experiment"},
                 {"sweep mlp --axis delay=1,2 -o", model, "speech model", "sweep table"},
                 {"report saved-run-1.json -o", "model.pdf", "speech model", "PDF document"},
                 {"lesson mark submissions -o", "model.csv", "speech model", "CSV table"}})
            QTest::addRow("%s %s", command, file) << file << existingFormat << outputFormat;
    }

    void rejectsOutputOfOtherFormatBeforeWork()
    {
        QFETCH(QString, file);
        QFETCH(QString, existingFormat);
        QFETCH(QString, outputFormat);
        const std::string originalContents = readFile(directory_ / file.toStdString());
        const ProcessResult result =
            runShellScriptIn(directory_, QString("cli ") + QTest::currentDataTag());
        QVERIFY(readFile(directory_ / file.toStdString()) == originalContents);
        QCOMPARE(result.exitCode, 1);
        // Any work would have printed a progress line first.
        QCOMPARE(result.standardError.section(". ", 0, 0),
                 QString("oscilab-cli: Cannot replace \"%1\": its format is %2, but the output's "
                         "format is %3")
                     .arg(file, existingFormat, outputFormat));
    }

    void writesNoFileOfSetIfOneIsRejected()
    {
        verifyScript(R"(
            fails cli onn recall onn-network-1.safetensors pictures -o recalled
            test $(ls recalled | wc -l) = 1
            fails cli reservoir task narma10 --steps 200 --arrays arrays
            test $(ls arrays | wc -l) = 1
            cmp model.npy arrays/states.npy)");
    }

    void replacesFileOfSameFormat()
    {
        verifyScript(R"(
            cp experiment-1.json same.json
            cli run onn --save same.json
            grep -q results same.json
            cp perceptron-1.safetensors same.safetensors
            cli mlp train --examples 1000 -o same.safetensors --curve curve.txt
            cli mlp train --examples 2000 -o same.safetensors --curve curve.txt
            fails cmp same.safetensors perceptron-1.safetensors)");
    }

    void preservesFilesAfterDivergenceOrFailure()
    {
        verifyScript(R"(
            mkdir kept
            cli run mlp --set examples=1000 --save kept/run.json --arrays kept/arrays
            cli mlp train --examples 1000 -o kept/weights --curve kept/curve.csv
            echo file,student > kept/marks.csv
            cp -r kept expected
            fails cli mlp train --preset paper --step 0.1 -o kept/weights --curve kept/curve.csv
            diverging="run mlp --set preset=paper --set step=0.1"
            fails cli $diverging --save-model kept/weights --save new-run.json
            test -s new-run.json
            fails cli run training --save-model model.csv 2> errors.txt
            test $(grep -vc ^+ errors.txt) = 1
            fails cli $diverging --save kept/run.json --arrays kept/arrays
            fails cli sweep training --file data=clips --axis passes=2,3 -o failed.csv --save kept/run.json
            test $(wc -l < failed.csv) = 3
            mkdir invalid
            cp other.json invalid
            fails cli lesson mark invalid -o kept/marks.csv
            diff -r kept expected
            fails cli mlp train --preset paper --step 0.1 -o best-weights
            test -s best-weights
            cli $diverging --save diverged.json
            test -s diverged.json)");
    }

    void leavesNoDirectoryAfterFailure()
    {
        verifyScript(R"(
            mkdir parent
            fails cli run mlp --file table=missing.csv --arrays parent/a/b --figures parent/c
            fails cli reservoir export-drive narma10 --rate 1e-6 -o parent/d/e
            (trap '' XFSZ; ulimit -f 1; fails cli reservoir export-drive narma10 -o parent/f)
            rmdir parent)");
    }

    void retriesExportAfterKill()
    {
        // The segment files fit in the size limit, and SIGXFSZ kills the process at the dataset.
        verifyScript(R"(
            export="reservoir export-drive narma10 --set nodes=1 --set steps=40000 --memory 60000 --format npy"
            mkdir -p drives/existing
            for drive in drives/new drives/existing; do
                (ulimit -c 0 -f 256; cli $export -o $drive) && exit 9
                test $(find drives -name drive-001.npy | grep -c .part/) = 1
                test $(ls $drive | wc -l) = 0
                cli $export -o $drive
                test -s $drive/manifest.json -a -s $drive/drive-002.npy
                test $(find drives -name '.*' | wc -l) = 0
            done)");
    }

    void completesJobWithUnwritableStandardError_data()
    {
        QTest::addColumn<QString>("redirection");
        QTest::newRow("full") << "2>/dev/full";
        QTest::newRow("closed") << "2>&-";
        QTest::newRow("broken pipe") << "2>&4";
    }

    void completesJobWithUnwritableStandardError()
    {
        QFETCH(QString, redirection);
        // Descriptor 4 is a pipe with no reader. A sweep's table is open while it prints progress.
        verifyScript(QString(R"(
            rm -f pipe trained.safetensors log-test.csv
            mkfifo pipe
            exec 3<>pipe 4>pipe 3<&-
            quiet() { env --default-signal=PIPE "$0" "$@" %1; }
            quiet speech train clips --nodes 16 -o trained.safetensors
            cli speech recognise seven.flac --model trained.safetensors
            quiet sweep onn --axis amount=0,0.1 -o log-test.csv
            test $(wc -l < log-test.csv) = 3
            fails quiet run missing.json)")
                         .arg(redirection));
    }

    void failsWithUnwritableStandardOutput()
    {
        verifyScript("fails cli lesson list >/dev/full; fails cli lesson list >&-");
    }
};

OSCILAB_TEST(OutputsTest)

} // namespace oscilab::testing

#include "outputs_test.moc"
