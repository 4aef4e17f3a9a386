#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/io/table/table.h"
#include "core/io/table/units.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <format>

namespace oscilab::testing {
namespace {

using NumberColumns = std::vector<std::vector<double>>;

Table readNumberColumns(const TableReader& reader,
                        MissingValues missingValues = MissingValues::Reject)
{
    TableRequest request{.missingValues = missingValues};
    for (const TableColumn& column : reader.getColumns())
        if (column.type == ColumnType::Number)
            request.columns.push_back({column.index});
    return reader.read(request);
}

NumberColumns getNumbers(const Table& table)
{
    NumberColumns numbers;
    for (const ColumnData& column : table.columns)
        numbers.push_back(column.numbers);
    return numbers;
}

NumberColumns parseNumberColumns(std::string_view text, const TableOptions& options = {})
{
    return getNumbers(readNumberColumns(TableReader(text, "t", options)));
}

/// Returns "name|unit|type" of each column, joined with spaces.
QString describeColumns(const TableReader& reader)
{
    std::vector<std::string> descriptions;
    for (const TableColumn& column : reader.getColumns())
        descriptions.push_back(
            std::format("{}|{}|{}", column.name, column.unit, toString(column.type)));
    return QString::fromStdString(joinText(descriptions, " "));
}

/// A table of random numbers in a random dialect, with random metadata and footer.
struct RandomTable {
    explicit RandomTable(int seed)
    {
        RandomGenerator random(seed);
        const auto choose = [&](std::initializer_list<std::string> items) {
            return items.begin()[random.sampleIndex(items.size())];
        };
        const std::string delimiter = choose({",", ", ", ";", "\t", " ", "   ", "|"});
        const std::string lineEnd = choose({"\n", "\r\n", "\r"});
        const std::string quote = delimiter[0] == ' ' ? "" : choose({"", "", "\""});
        const bool usesComma =
            (delimiter[0] != ',' || !quote.empty()) && random.sampleBernoulli(0.4);
        const std::string rowEnd = choose({"", "", delimiter}) + lineEnd;
        const auto appendRow = [&](TextRow cells) {
            for (std::string& cell : cells)
                cell = std::format("{0}{1}{0}", quote, cell);
            text += joinText(cells, delimiter) + rowEnd;
        };

        text = choose({"", "\xEF\xBB\xBF"});
        const std::string modelLine = "Model" + delimiter + "X200";
        const std::string gainLine = "Gain" + delimiter + "20";
        for (auto count = random.sampleIndex(6); count > 0; --count)
            text += choose({modelLine, gainLine, "# unit (kV)", "", "Run"}) + lineEnd;
        columns.resize(2 + random.sampleIndex(4));
        TextRow headers;
        for (std::size_t index = 0; index < columns.size(); ++index) {
            units.push_back(choose({"mV", "s", "µA"}));
            headers.push_back(std::format("c{}({})", index, units.back()));
        }
        appendRow(headers);
        // Some tables are longer than the sample from which the layout is detected.
        for (auto count = 8 + random.sampleIndex(seed % 16 == 0 ? 12'000 : 40); count > 0;
             --count) {
            TextRow cells;
            for (std::vector<double>& column : columns) {
                column.push_back(random.sampleNormal() *
                                 std::pow(10.0, static_cast<double>(random.sampleIndex(24)) - 12));
                std::string& cell = cells.emplace_back(formatNumber(column.back()));
                std::ranges::replace(cell, '.', usesComma ? ',' : '.');
            }
            appendRow(cells);
            text += random.sampleBernoulli(0.02) ? lineEnd : "";
        }
        text += choose({"", "End" + lineEnd, "Total" + delimiter + "12" + lineEnd});
    }

    std::string text;
    NumberColumns columns;
    std::vector<std::string> units;
};

} // namespace

class TableReaderTest : public QObject {
    Q_OBJECT

private slots:
    void recoversRandomTablesExactly()
    {
        for (int seed = 0; seed < 400; ++seed) {
            const RandomTable expected(seed);
            const std::string context =
                std::format("seed {}: {}", seed, expected.text.substr(0, 400));
            Table table;
            const QString error = captureErrorMessage([&table, &text = expected.text] {
                table = readNumberColumns(TableReader(text, "t", {}));
            });
            QVERIFY2(error.isEmpty(), (context + error.toStdString()).c_str());
            QVERIFY2(getNumbers(table) == expected.columns, context.c_str());
            for (std::size_t index = 0; index < expected.units.size(); ++index)
                QCOMPARE(table.report.columns[index].unit, expected.units[index]);
        }
    }

    /// Line numbers disable the fast path, so the general parser is its reference.
    void fastPathAgreesWithGeneralParserOnCorruptedTables()
    {
        int acceptedCount = 0;
        for (int seed = 1; seed < 3000; seed += 2) {
            std::string text = RandomTable(seed).text;
            RandomGenerator random(seed);
            constexpr std::string_view alphabet = "0123456789,;.+-e \t\r\n\"#xN";
            for (int count = 0; count < 2; ++count)
                text[random.sampleIndex(text.size())] =
                    alphabet[random.sampleIndex(alphabet.size())];
            NumberColumns results[2];
            QString errors[2];
            for (const int path : {0, 1})
                errors[path] = captureErrorMessage([&] {
                    const TableReader reader(text, "t", {});
                    results[path] =
                        getNumbers(reader.read({.columns = {{reader.getColumns().size() - 1}, {0}},
                                                .missingValues = MissingValues::SkipRow,
                                                .recordsLineNumbers = path == 1}));
                });
            QVERIFY2(results[0] == results[1] && errors[0] == errors[1],
                     qPrintable(QString("seed %1: %2 | %3").arg(seed).arg(errors[0], errors[1])));
            acceptedCount += errors[0].isEmpty() ? 1 : 0;
        }
        QCOMPARE_GT(acceptedCount, 300);
    }

    void findsNamesUnitsAndTypes_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("unit spellings")
            << "t [s],U/mV,I_uA,Input A,V(out)\n1.5,2,3,4,5\n"
            << "t|s|number U|mV|number I|uA|number Input A||number V(out)|V|number";
        QTest::newRow("unit row") << "Time,Channel A\n(ms),(V)\n\n0.5,1\n"
                                  << "Time|ms|number Channel A|V|number";
        QTest::newRow("numbered channel") << "x-axis,1\nsecond,Volt\n0.5,\n1.5,2\n2.5,3\n"
                                          << "x-axis|second|number 1|Volt|number";
        QTest::newRow("metadata has no say") << "Range (kV),Output\nGain,3\nx,y\n0.5,1\n"
                                             << "x||number y||number";
        QTest::newRow("pandas") << ",day,id,y\n7,2020-01-31,P1,0.5\n3,2020-02-01,P2,1\n"
                                << "||index day||date id||text y||number";
        QTest::newRow("pandas without names") << ",0,1\n0,0.5,1.5\n1,2.5,3.5\n"
                                              << "||index 0||number 1||number";
        QTest::newRow("R") << "\"a\" \"b\"\n\"1\" 0.5 1.5\n\"2\" 2.5 3.5\n"
                           << "||index a||number b||number";
        QTest::newRow("comment header") << "# t (s) u (V)\n0.5 1.5\n" << "t|s|number u|V|number";
        QTest::newRow("empty column") << "Comment,a,b\n,0.5,1\n,1.5,2\n"
                                      << "Comment||empty a||number b||number";
    }

    void findsNamesUnitsAndTypes()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QCOMPARE(describeColumns(TableReader(text.toStdString(), "t", {})), expected);
    }

    void keepsDoublePrecision()
    {
        QVERIFY(parseNumberColumns("t\n1700000000.1\n1700000000.2\n") ==
                NumberColumns({{1700000000.1, 1700000000.2}}));
        const TableReader reader("t,y\n2024-03-01T00:00:00.25Z,1\n2024-03-01 00:01:00,2\n", "t",
                                 {});
        QVERIFY(getNumbers(reader.read({{{0}}})) == NumberColumns({{1709251200.25, 1709251260}}));
    }

    void resolvesThousandsSeparatorsOnlyWithEvidence()
    {
        const NumberColumns expected{{1250, 2500.5}, {1, 2}};
        for (const char* text : {"x,y\n\"1,250\",1\n\"2,500.5\",2\n", "x;y\n1.250;1\n2.500,5;2\n",
                                 "x;y\n1\u00A0250;1\n2\u00A0500,5;2\n"})
            QVERIFY2(parseNumberColumns(text) == expected, text);
        for (const char* text : {"x,y\n\"1,250\",1\n750,2\n", "x;y\n1.250;1\n750;2\n"})
            OSCILAB_VERIFY_THROWS("a thousands separator gives 1250, and a decimal mark 1.25",
                                  parseNumberColumns(text));
    }

    void rejectsAmbiguousRows()
    {
        OSCILAB_VERIFY_THROWS("a header that numbers the columns, or a data row",
                              parseNumberColumns("0,1\n0.5,1.5\n"));
        OSCILAB_VERIFY_THROWS("4 integers, or 2 numbers", parseNumberColumns("x,y\n1,5,2,5\n"));
        OSCILAB_VERIFY_THROWS("line 3, column 1: \"Down\"",
                              parseNumberColumns("x,y\n1,2\nDown\n3,4\n"));
        OSCILAB_VERIFY_THROWS("line 3 has 3 values, expected 2",
                              parseNumberColumns("x,y\n1,2\n3,4,5\n6,7\n8,9\n"));
    }

    void reportsWhatWasLeftOut()
    {
        const TableReader reader(
            "id,x (mV),y\nA,1,2\nB,,3\nid,x (mV),y\n# pause\nC,4,5\nD,6,7\nTotal,11,17\n", "t", {});
        const Table table = readNumberColumns(reader, MissingValues::SkipRow);
        QVERIFY(getNumbers(table) == NumberColumns({{1, 4, 6}, {2, 5, 7}}));
        QCOMPARE(
            formatImportReport(table.report),
            "Read 3 rows from \"t\": \"x (mV)\", \"y\". Not used: \"id\" (text). 1 row left "
            "out: missing value, on line 3. 1 row left out: repeated header, on line 4. 1 row left "
            "out: comment, on line 5. 1 row left out: text below the data, on line 8.");
        QCOMPARE(toJson(table.report)["rows_left_out"].size(), 4U);
        QCOMPARE(readNumberColumns(TableReader("x,y\n1,2\n3,4\n5", "t", {}))
                     .report.skippedRows.at(0)
                     .reason,
                 "incomplete last line");
    }

    void readsTextTablesWithMultiLineCells()
    {
        const TableOptions options{
            .isHeaderRow = [](const TextRow& row) { return row[0] == "file"; }};
        const TableReader reader("Clips\nfile,word\n#1.wav,01\nb.wav,\"x,\ny\"\nc.wav,\n", "t",
                                 options);
        const Table table = reader.read({.columns = {{1, true}}, .recordsLineNumbers = true});
        QVERIFY(table.columns[0].texts == TextRow({"01", "x,\ny", ""}));
        QVERIFY(table.lineNumbers == std::vector<std::size_t>({3, 4, 6}));
        QVERIFY(!TableReader("a.wav,yes\nb.wav,no\n", "t", options).hasHeader());
    }

    void selectsColumnsByNameOrNumber()
    {
        const TableReader reader("Time (s),U (V),U (mV),u\n0.5,1,2,3\n", "t", {});
        QCOMPARE(reader.getColumnIndex("time"), 0U);
        QCOMPARE(reader.getColumnIndex("U (mV)"), 2U);
        QCOMPARE(reader.getColumnIndex("2"), 1U);
        QCOMPARE(reader.getColumnIndex("u"), 3U);
        OSCILAB_VERIFY_THROWS("columns 2 and 3", reader.getColumnIndex("U"));
        OSCILAB_VERIFY_THROWS("1 \"Time (s)\", 2", reader.getColumnIndex("5"));
    }

    /// An invalid byte after the first megabyte shows how far the file has been read.
    void opensOnlyTheStartOfAFile()
    {
        std::string text = "t,v\n";
        while (text.size() < 1'000'000)
            text += "0.25,1.5\n";
        const TableReader reader(text + "\xFF\n", "t", {});
        OSCILAB_VERIFY_THROWS("has no column \"CH9\"", reader.getColumnIndex("CH9"));
        OSCILAB_VERIFY_THROWS("line 111113 has an invalid byte", reader.read({{{1}}}));
        OSCILAB_VERIFY_THROWS("limit of 100 rows",
                              reader.read({.columns = {{1}}, .maxRowCount = 100}));
    }

    void decodesEncodings()
    {
        const QString text = "I (µA)\tU\r\n" + QString("1.5\t2\r\n").repeated(20'000);
        const std::string utf16 =
            "\xFF\xFE" + std::string(reinterpret_cast<const char*>(text.utf16()), 2 * text.size());
        const std::string latin1 = text.toLatin1().toStdString();
        for (const auto& [bytes, encoding] : {std::pair{utf16, ""}, {latin1, "windows-1252"}}) {
            const Table table = readNumberColumns(TableReader(bytes, "t", {encoding}));
            QCOMPARE(table.report.columns[0].unit, "µA");
            QCOMPARE(table.report.rowCount, 20'000U);
        }
        OSCILAB_VERIFY_THROWS("not UTF-8 text: line 1", parseNumberColumns(latin1));
        OSCILAB_VERIFY_THROWS("Unknown encoding", parseNumberColumns(latin1, {"klingon"}));
    }

    void parsesNamedValuesInMetadata()
    {
        const auto values = parseNamedValues(std::vector<TextRow>{{"# tau = 0,41 us"},
                                                                  {"Sample Interval (ns)", "4e-1"},
                                                                  {"Date", "1/2/2020"},
                                                                  {"tau", "1,250", "ns"}});
        QCOMPARE(values.size(), 2U);
        QCOMPARE(std::format("{} {} {}", values[0].name, values[0].value, values[0].unit),
                 "tau 0.41 us");
        QCOMPARE(std::format("{} {} {}", values[1].name, values[1].value, values[1].unit),
                 "sample interval 0.4 ns");
    }
};

OSCILAB_TEST(TableReaderTest)

} // namespace oscilab::testing

#include "table_reader_test.moc"
