#include "core/base/random.h"
#include "core/reservoir_lab/instrument/trace_file.h"
#include "tests/support/testing.h"

#include <cmath>
#include <format>

namespace oscilab::testing {

class TraceFileTest : public QObject {
    Q_OBJECT

    static constexpr int sampleCount = 2000;
    static constexpr double stepSeconds = 0.437e-6;

    /// `position` is in samples.
    static double getSignal(double position) { return std::sin(position / 7); }

    /// Concatenates formatRow(index, time, value) over the samples.
    template <class Formatter>
    static std::string formatRows(const Formatter& formatRow)
    {
        std::string text;
        for (int index = 0; index < sampleCount; ++index)
            text += formatRow(index, index * stepSeconds, getSignal(index));
        return text;
    }

    SampledTrace readTrace(const std::string& text, const ScopeSettings& scope = {}) const
    {
        replaceFile(directory_ / "trace.csv", text);
        return readTraceFile(directory_ / "trace.csv", scope, 2e-6, {});
    }

    /// The maximum deviation from the signal, which starts at the sample `offset`.
    static double computeMaxError(const SampledTrace& trace, int offset = 0)
    {
        const double step = 1 / trace.report.sampleRateHz / stepSeconds;
        double error =
            step * static_cast<double>(trace.samples.size()) > 0.99 * sampleCount ? 0 : INFINITY;
        for (std::size_t index = 0; index < trace.samples.size(); ++index)
            error =
                std::max(error, std::abs(trace.samples[index] -
                                         getSignal(offset + step * static_cast<double>(index))));
        return error;
    }

    static QString getReportText(const SampledTrace& trace)
    {
        return QString::fromStdString(formatImportReport(trace.report));
    }

    TemporaryDirectory directory_;

private slots:
    void readsInstrumentLayouts()
    {
        const std::string settingsBesideData = formatRows([](int index, double time, double value) {
            return std::format("{},,{},{},\r\n",
                               index == 0   ? "Record Length,2e3"
                               : index == 6 ? "Source,CH1"
                                            : ",",
                               time, value);
        });
        const std::string sequence =
            std::format("X,CH1,Start,Increment,\nSequence,Volt,-1e-4,{}\n", stepSeconds) +
            formatRows([](int index, double, double value) {
                return std::format("{},{},\n", index, value);
            });
        const std::string intervalOnly =
            "Model,X\nSample Interval,437,ns\n" +
            formatRows([](int, double, double value) { return std::format("{}\n", value); });
        const std::string timeLast =
            "U (V);t (ms)\n" + formatRows([](int, double time, double value) {
                return std::format("{};{}\n", value, 1e3 * time);
            });
        const std::string inferredUnit = formatRows([](int, double time, double value) {
            return std::format("{} {}\n", 1e9 * time, value);
        });
        for (const std::string& text :
             {settingsBesideData, sequence, intervalOnly, timeLast, inferredUnit})
            QVERIFY2(computeMaxError(readTrace(text)) < 1e-9, text.substr(0, 200).c_str());
    }

    void leavesOutBlankEndsAndACutLine()
    {
        const SampledTrace trace = readTrace(
            "x-axis,1\nsecond,Volt\n" + formatRows([](int index, double time, double value) {
                return index < 3 ? std::format("{:+E},\n", time)
                                 : std::format("{:+E},{:+E}\n", time, value);
            }) +
            "+8.7");
        QCOMPARE_LT(computeMaxError(trace, 3), 1e-5);
        OSCILAB_VERIFY_CONTAINS(getReportText(trace), "incomplete last line");
        OSCILAB_VERIFY_CONTAINS(getReportText(trace), "3 rows left out: missing value");
    }

    void resamplesUnevenStepsAndGaps()
    {
        RandomGenerator random(1);
        const SampledTrace uneven =
            readTrace("time,u\n" + formatRows([&](int index, double, double) {
                          const double position =
                              index == 0 ? 0 : index + 0.45 * std::tanh(random.sampleNormal());
                          const std::string row =
                              std::format("{},{}\n", position * stepSeconds, getSignal(position));
                          return index < 500 ? row + row : row;
                      }));
        QCOMPARE_LT(computeMaxError(uneven), 0.1); // repeated rows are spread by up to 0.7 steps
        OSCILAB_VERIFY_CONTAINS(getReportText(uneven), "resampled");
        for (const int period : {10, 700, 1001})
            QCOMPARE_LT(computeMaxError(readTrace(
                            "time,u\n" + formatRows([&](int index, double time, double value) {
                                return index % period == period - 2
                                           ? ""
                                           : std::format("{},{}\n", time, value);
                            }))),
                        0.011);
    }

    void keepsTheGridOfATraceWithExtraPoints()
    {
        const SampledTrace trace = readTrace(
            "time,u\n" + formatRows([](int index, double time, double value) {
                const double offset = index % 7 == 0 ? 0.9995 : 0.1 + index % 7 / 10.0;
                return std::format("{},{}\n", time, value) +
                       (index % 4 == 1 ? std::format("{},{}\n", time + offset * stepSeconds,
                                                     getSignal(index + offset))
                                       : "");
            }));
        QCOMPARE_LT(computeMaxError(trace), 1e-6);
    }

    void recoversTheRateFromRoundedTimes()
    {
        for (const char* format : {"{:.7f},{}\n", "{:.6f},{}\n", "{:.5f},{}\n", "{:.2e},{}\n"}) {
            const SampledTrace trace =
                readTrace("time,u\n" + formatRows([&](int, double time, double value) {
                              return std::vformat(format, std::make_format_args(time, value));
                          }));
            QVERIFY2(computeMaxError(trace) < 0.05, format);
            QCOMPARE(trace.samples[1000], getSignal(1000));
        }
    }

    void reportsOverRangeSamples()
    {
        const SampledTrace overRange =
            readTrace("t,u\n" + formatRows([](int index, double time, double value) {
                          return std::format("{},{}\n", time,
                                             index == 11   ? "∞"
                                             : index == 33 ? "-9.9e37"
                                                           : std::format("{}", value));
                      }));
        QCOMPARE_LT(computeMaxError(overRange), 1e-3);
        OSCILAB_VERIFY_CONTAINS(getReportText(overRange), "Over-range samples: 2 ");
    }

    void takesColumnsAndUnitsFromOptions()
    {
        const std::string text = "CH1,CH2,x\n" + formatRows([](int, double time, double value) {
                                     return std::format("{},{},{}\n", -value, value, 1e12 * time);
                                 });
        OSCILAB_VERIFY_THROWS("the response could be \"CH1\" or \"CH2\"",
                              readTrace(text, {.timeColumn = "x"}));
        OSCILAB_VERIFY_THROWS("\"CH1\", decreases", readTrace(text, {.column = "CH2"}));
        OSCILAB_VERIFY_THROWS("no column \"4\"", readTrace(text, {.column = "4"}));
        QCOMPARE_LT(computeMaxError(
                        readTrace(text, {.column = "ch2", .timeColumn = "3", .timeUnit = "ps"})),
                    1e-9);
        QCOMPARE_LT(
            computeMaxError(readTrace(text, {.rateMsps = 1e-6 / stepSeconds, .column = "2"})),
            1e-9);
    }
};

OSCILAB_TEST(TraceFileTest)

} // namespace oscilab::testing

#include "trace_file_test.moc"
