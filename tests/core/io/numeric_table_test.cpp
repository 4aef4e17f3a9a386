#include "core/io/csv.h"
#include "core/io/numeric_table.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

std::string makeNpyBytes(const std::string& dictionary, std::string_view data)
{
    std::string bytes("\x93NUMPY\x01\x00\x00\x00", 10);
    bytes[8] = static_cast<char>(dictionary.size());
    return (bytes += dictionary) += data;
}

Matrix parseNumericTable(std::string_view text, const std::string& sourceName)
{
    return readNumericColumns(TableReader(text, sourceName, {})).values;
}

Matrix parseNpy(std::string_view bytes, const std::string& stem)
{
    const TemporaryDirectory directory;
    replaceFile(directory / (stem + ".npy"), bytes);
    return readNumericTable(directory / (stem + ".npy"));
}

} // namespace

class NumericTableTest : public QObject {
    Q_OBJECT

private slots:
    void roundTripsValuesExactly()
    {
        const TemporaryDirectory temporaryDirectory;
        for (const Matrix& values : {makeRandomMatrix(5, 3, 1), makeRandomMatrix(4, 1, 2)}) {
            for (const char* name : {"a.npy", "a.CSV"}) {
                writeNumericTable(temporaryDirectory / name, values);
                QCOMPARE(computeRelativeError(readNumericTable(temporaryDirectory / name), values),
                         0.0);
            }
        }
    }

    void parsesCsvDialects_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("clean") << "1.5,-2\n3,400\n";
        QTest::newRow("windows") << "\uFEFF1.5,-2\r\n3,4e2";
        QTest::newRow("old mac") << "1.5,-2\r3,400\r";
        QTest::newRow("german") << "Messung 3, Probe B\nx;y\n1,5;-2\n;\n3;400;\n";
        QTest::newRow("quoted") << "\"x\",\"y\"\n\"1,5\", \"\u22122\"\n\n3, +400\n";
        QTest::newRow("dated title") << "2024 run 3\n\nx,y\n1.5,-2\n3,400\n";
        QTest::newRow("tabs") << "1.5\t-2\n3\t400\n";
        QTest::newRow("savetxt") << "# 2 columns\n1.5e+00 -2.0e+00\n3 400\n";
    }

    void parsesCsvDialects()
    {
        QFETCH(QString, text);
        const Matrix expected{{1.5F, -2}, {3, 400}};
        QCOMPARE(computeRelativeError(parseNumericTable(text.toStdString(), "t"), expected), 0.0);
    }

    void reportsInvalidCellLocation()
    {
        OSCILAB_VERIFY_THROWS("line 3, column 2: \"x\"", parseNumericTable("1,2\n\n3,x\n", "t"));
        OSCILAB_VERIFY_THROWS("line 1, column 1", parseNumericTable("1.0.0\n2\n", "t"));
        OSCILAB_VERIFY_THROWS("line 1, column 1", parseNumericTable("NaN\n2\n", "t"));
        OSCILAB_VERIFY_THROWS("line 2, column 1", parseNumericTable("x\nn/a\n2\n", "t"));
        OSCILAB_VERIFY_THROWS("line 1, column 1", parseNumericTable("#DIV/0!,1\n2,3\n", "t"));
        OSCILAB_VERIFY_THROWS("line 2 has 1 values", parseNumericTable("1,2\n3\n", "t"));
        OSCILAB_VERIFY_THROWS("no data rows", parseNumericTable("a,b\n", "t"));
        OSCILAB_VERIFY_THROWS("unterminated quoted cell", parseNumericTable("\"1,2\n", "t"));
        OSCILAB_VERIFY_THROWS("UTF-8", parseNumericTable(std::string("1\0,\0", 4), "t"));
    }

    void rejectsAmbiguousHeaderRow()
    {
        OSCILAB_VERIFY_THROWS("line 1, column 1: \"oops\"",
                              parseNumericTable("oops 2 3\n4 5 6\n", "t"));
        OSCILAB_VERIFY_THROWS("line 2, column 1",
                              parseNumericTable("a,b,c\noops,x,3\n4,5,6\n", "t"));
        OSCILAB_VERIFY_THROWS("line 2, column 3", parseNumericTable("x;y;t\n1;2;\n3;4;\n", "t"));
        OSCILAB_VERIFY_THROWS("line 2, column 3", parseNumericTable("1;2;3\n4;5;\n", "t"));
    }

    void distinguishesDecimalCommasFromSeparators()
    {
        const Matrix column = Matrix{{1.5F, -0.25F, 3}}.transpose();
        for (const char* text :
             {"1,5\n-0,25\n3\n", "U (V)\n1,5\n-2,5e-1\n3,0\n", "1,5\n-0,25\n3,00\n"})
            QCOMPARE(computeRelativeError(parseNumericTable(text, "t"), column), 0.0);
        const Matrix pairs{{1, 5}, {2, 25}};
        for (const std::string& text : {std::string("x,y\n1,5\n2,25\n"), std::string("1;5\n2;25\n"),
                                        formatNumericTable(pairs)})
            QCOMPARE(computeRelativeError(parseNumericTable(text, "t"), pairs), 0.0);
        OSCILAB_VERIFY_THROWS("\"1,5\" is ambiguous: two integers",
                              parseNumericTable("1,5\n2,25\n", "t"));
    }

    void rejectsAmbiguousThousandsSeparators()
    {
        for (const char* text :
             {"x,y\n\"1,234\",0.5\n999,0.25\n", "x,y\n\"1,234\",5\n", "x;y\n1.234;0,5\n"})
            OSCILAB_VERIFY_THROWS("is ambiguous: a thousands separator",
                                  parseNumericTable(text, "t"));
        for (const char* text : {"1,234;5\n", "1.234,5\n", "\"1,234\",\"0,5\"\n"})
            QCOMPARE(parseNumericTable(text, "t")(0, 0), 1.234F);
    }

    void readsBigEndianColumnMajorIntegers()
    {
        const std::string bytes =
            makeNpyBytes("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }",
                         std::string_view("\0\1\0\3\1\0\xff\xff", 8));
        QCOMPARE(computeRelativeError(parseNpy(bytes, "a"), Matrix{{1, 256}, {3, -1}}), 0.0);
    }

    void rejectsInvalidNpy()
    {
        const auto makeNpyWithShape = [](const std::string& type, const std::string& shape) {
            return makeNpyBytes("{'descr': '" + type + "', 'shape': (" + shape + ")}", "12345678");
        };
        OSCILAB_VERIFY_THROWS("not a NumPy", parseNpy("1,2,3\n4,5,6\n", "a"));
        OSCILAB_VERIFY_THROWS(
            "exceeds the limit",
            parseNpy(makeNpyWithShape("<f4", "4000000000000, 4000000000000"), "a"));
        OSCILAB_VERIFY_THROWS("is truncated", parseNpy(makeNpyWithShape("<f4", "3,"), "a"));
        OSCILAB_VERIFY_THROWS("3 dimensions", parseNpy(makeNpyWithShape("<f4", "1, 1, 1"), "a"));
        OSCILAB_VERIFY_THROWS("<c8", parseNpy(makeNpyWithShape("<c8", "1,"), "a"));
    }

    void escapesSpreadsheetFormulas()
    {
        const std::vector<std::string> cells{"=1+1", "a,\"b\"", "plain"};
        QCOMPARE(formatCsvLine(cells), "'=1+1,\"a,\"\"b\"\"\",plain\n");
    }
};

OSCILAB_TEST(NumericTableTest)

} // namespace oscilab::testing

#include "numeric_table_test.moc"
