#include "core/reservoir/curve_file.h"
#include "core/reservoir_lab/experiment.h"
#include "core/settings/resolver.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

namespace oscilab::testing {
namespace {

DeviceMeasurement parseCurve(std::string_view text, const CurveOptions& options = {})
{
    return readMeasurement(TableReader(text, "x", {.isSeries = true}), options);
}

} // namespace

class CurveFileTest : public QObject {
    Q_OBJECT

private slots:
    void readsLayouts_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("clean")
            << "time constant,410,ns\ninput (mV),response (V)\n-105,0.5\n0,1\n210,0.25\n";
        QTest::newRow("tau column") << "Sample 7\r\n\r\nInput [V];Out [mV];tau "
                                       "(µs)\r\n0,21;250;0,41\r\n-0,105;500\r\n0;1000\r\n";
        QTest::newRow("repeated input")
            << "# tau = 4.1e-7 s\nbias_mV\tout\n-105\t0.5\n0\t0.5\n210\t0.25\n0\t1.5\n";
        QTest::newRow("no-break space")
            << "time\u00A0constant,410,ns\ninput (mV),response (V)\n-105,0.5\n0,1\n210,0.25\n";
        QTest::newRow("index")
            << "tau,410,ns\nNo.,Output (V),Input (mV)\n1,0.5,-105\n2,1,0\n3,0.25,210\n";
        QTest::newRow("footer")
            << "input,response\n(mV),(V)\n-105,0.5\n0,1\n210,0.25\nRelaxation time (ns),410\n";
        QTest::newRow("bias column")
            << "tau,410,ns\nBias (mA),Input (mV),Output (V)\n6.01,-105,0.5\n6.02,0,1\n6,210,0.25\n";
        QTest::newRow("lock-in") << "tau,410,ns\nFilter time constant,30,ms\nV (mV),Lock-in X "
                                    "(V)\n-105,0.5\n0,1\n210,0.25\n";
        QTest::newRow("spaces")
            << "time constant 410 ns\ninput (mV) response (V)\n-105 0.5\n0 1\n210 0.25\n";
        QTest::newRow("pandas") << "# tau = 410 ns\n,I_mA,V_mV\n0,-2,500\n1,0,1000\n2,4,250\n";
        QTest::newRow("constant field")
            << "tau,410,ns\nB (mT),I (mA),U (V)\n430,-2,0.5\n430,0,1\n430,4,0.25\n";
        QTest::newRow("sections") << "tau,410,ns\n[Header]\nFIELDGROUP,R,2,3,4,5\n[Data]\nComment,"
                                     "T (K),input (uA),response,R\n"
                                     ",300,-2000,0.5,\n,301,0,1,\n,302,4000,0.25,\n";
    }

    void readsLayouts()
    {
        QFETCH(QString, text);
        const DeviceMeasurement measurement = parseCurve(text.toStdString());
        QVERIFY(measurement.curve == MeasuredCurve({{-105, 0, 210}, {0.5F, 1, 0.25F}}));
        QCOMPARE(static_cast<float>(measurement.timeConstantNs.value_or(0)), 410.0F);
    }

    void convertsDecibelsToAmplitude()
    {
        const std::vector<float> volts = parseCurve("I (mA),P (dBm)\n1,-20\n2,0\n").curve.response;
        QCOMPARE(volts[0], 0.02236068F); // sqrt(10 uW * 50 ohm)
        QCOMPARE(volts[1], 0.2236068F);
    }

    void takesColumnsAndUnitsFromOptions()
    {
        constexpr auto text = "Reading,Unit,Value,Unit\n0.1,Volt DC,1e-3,Amp DC\n0.2,Volt "
                              "DC,2e-3,Amp DC\n0.7,Volt DC,3e-3,Amp DC\n";
        OSCILAB_VERIFY_THROWS("\"Reading\", which is first, or \"Value\"", parseCurve(text));
        QCOMPARE(parseCurve(text, {"value"}).curve.inputMv[0], 52.5F);
        const DeviceMeasurement measurement = parseCurve(text, {"3", "1", "V", "mV"});
        QCOMPARE(measurement.curve.inputMv[0], 1.0F);
        QCOMPARE(measurement.curve.response[0], 1e-4F);
        QCOMPARE(measurement.report.columns[0].unit, "V");
    }

    void rejectsAmbiguousAndInvalidCurves()
    {
        OSCILAB_VERIFY_THROWS("unit of its inputs", parseCurve("Input A,Output B\n1,2\n3,4\n"));
        OSCILAB_VERIFY_THROWS("\"Bias (mA)\" or \"Vac (mV)\"",
                              parseCurve("Bias (mA),Vac (mV),Output\n6,1,2\n6.1,2,3\n"));
        OSCILAB_VERIFY_THROWS("\"Out 1\" or \"Out 2\"",
                              parseCurve("mV,Out 1,Out 2\n1,2,3\n2,3,5\n"));
        OSCILAB_VERIFY_THROWS("two time constants: 250 ns and 300 ms",
                              parseCurve("tau,250,ns\nTime constant,300,ms\nmV,V\n1,2\n3,4\n"));
        OSCILAB_VERIFY_THROWS("line 3, column 2", parseCurve("mV,V\n1,2\n3,n/a\n"));
        OSCILAB_VERIFY_THROWS("line 2, column 1", parseCurve("mV,V\nO,2\n3,4\n5,6\n"));
        OSCILAB_VERIFY_THROWS("same response", parseCurve("tau,1,ns\nmV,V\n1,2\n3,2\n"));
    }

    void resolvesOptionsAndTimeConstantWithTheFile()
    {
        const TemporaryDirectory directory;
        writeFile(directory / "complete.csv", "tau,200,ns\nI (uA),U\n-1000,1\n0,2\n1000,5\n");
        replaceFile(directory / "partial.csv", "U,I (\xB5"
                                               "A),T\n1,-1000,3\n2,0,4\n5,1000,6\n");
        ReservoirConfig expected;
        resolveSettings(expected.getSettings(), {{"task", "parity"}},
                        {{"curve", {directory / "complete.csv"}}});

        Json values{{"task", "parity"},
                    {"encoding", "windows-1252"},
                    {"curve-input", "I"},
                    {"curve-response", "U"}};
        const InputPaths paths{{"curve", {directory / "partial.csv"}}};
        ReservoirConfig actual;
        OSCILAB_VERIFY_THROWS("--relaxation-time",
                              resolveSettings(ReservoirConfig().getSettings(), values, paths));
        values["relaxation-time"] = 200;
        QCOMPARE(resolveSettings(actual.getSettings(), values, paths).size(), values.size());
        QVERIFY(actual.task.device.curve == expected.task.device.curve);
        QCOMPARE(toJson(describeSettings(actual.task)).dump(),
                 toJson(describeSettings(expected.task)).dump());
        QVERIFY(getSetting(actual.getSettings(), "encoding").isActive());
    }
};

OSCILAB_TEST(CurveFileTest)

} // namespace oscilab::testing

#include "curve_file_test.moc"
