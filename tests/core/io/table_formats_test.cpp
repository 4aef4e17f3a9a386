#include "core/io/table/table.h"
#include "tests/support/testing.h"

#include <sys/resource.h>

#include <QScopeGuard>

namespace oscilab::testing {

class TableFormatsTest : public QObject {
    Q_OBJECT

    std::vector<std::vector<double>> readNumbers(const char* fileName, const char* sheet = "") const
    {
        const TableReader reader(directory_ / fileName, {.sheet = sheet});
        std::vector<std::vector<double>> numbers;
        for (const TableColumn& column : reader.getColumns())
            if (column.type == ColumnType::Number)
                numbers.push_back(reader.read({{{column.index}}}).columns[0].numbers);
        return numbers;
    }

    TemporaryDirectory directory_;
    const std::vector<std::vector<double>> expected_{{1700000000.125, 1700000000.25, 1700000000.5},
                                                     {-1.5, 0.25, 3}};

private slots:
    void initTestCase()
    {
        const ProcessResult result =
            runProcess("/usr/bin/python3",
                       {getSourcePath("tests/core/io/write_tables.py"), directory_.getPath()});
        if (result.standardError.contains("ModuleNotFoundError"))
            QSKIP("needs python3-h5py, python3-openpyxl and python3-scipy");
        QVERIFY2(result.exitCode == 0, qPrintable(result.standardError));
    }

    void loadsNoFormatLibraryForText()
    {
        writeFile(directory_ / "text.csv", "x\n1\n");
        QCOMPARE(readNumbers("text.csv").size(), 1U);
        std::ifstream maps("/proc/self/maps");
        QVERIFY(maps.is_open());
        for (std::string line; std::getline(maps, line);)
            for (const char* library : {"libhdf5", "libmatio", "libzip"})
                QVERIFY2(!line.contains(library), line.c_str());
    }

    void readsTheSameTableFromEveryFormat()
    {
        for (const char* fileName : {"fortran.npy", "vectors.npz", "matrix.mat", "struct.mat",
                                     "version4.mat", "vectors.h5", "compound.h5", "table.xlsx"})
            QVERIFY2(readNumbers(fileName) == expected_, fileName);
        QVERIFY(readNumbers("half.npy").at(0) == expected_[1]);
    }

    void readsNamesUnitsAndMetadata()
    {
        const TableReader hdf5(directory_ / "vectors.h5");
        QCOMPARE(hdf5.getColumns()[hdf5.getColumnIndex("t")].unit, "s");
        QVERIFY(TableReader(directory_ / "vectors.npz").getMetadataRows().at(0) ==
                TextRow({"dt", "0.125", ""}));
        const TableReader workbook(directory_ / "table.xlsx");
        QVERIFY(workbook.getColumns()[2].type == ColumnType::Date);
        QVERIFY(workbook.getPreviewRows(1).at(0) ==
                TextRow({"", "1700000000.125", "2024-02-29", "-1.5"}));
        QCOMPARE(workbook.read({.columns = {{1}}, .recordsLineNumbers = true}).lineNumbers[0], 4U);
    }

    void requiresAChoiceBetweenTables()
    {
        OSCILAB_VERIFY_THROWS("\"first\" (3 x 2), \"second\" (3 x 2)", readNumbers("two.npz"));
        OSCILAB_VERIFY_THROWS("\"Data\", \"Data Copy\"", readNumbers("two.xlsx"));
        OSCILAB_VERIFY_THROWS("no array \"third\"", readNumbers("two.npz", "third"));
        QVERIFY(readNumbers("two.npz", "second") == expected_);
        QVERIFY(readNumbers("two.xlsx", "data copy") == expected_);
        QVERIFY(readNumbers("vectors.npz", "u,t").at(0) == expected_[1]);
    }

    void readsNoOtherFileThroughHdf5()
    {
        OSCILAB_VERIFY_THROWS("is stored in other files", readNumbers("external.h5"));
    }

    void rejectsTruncatedFiles()
    {
        for (const char* fileName :
             {"fortran.npy", "vectors.npz", "matrix.mat", "vectors.h5", "table.xlsx"}) {
            const std::string bytes = readFile(directory_ / fileName);
            replaceFile(directory_ / "cut",
                        bytes.substr(0, bytes.size() > 400 ? bytes.size() / 2 : 170));
            OSCILAB_VERIFY_THROWS("cut\"", readNumbers("cut"));
        }
    }

    void rejectsOversizedFilesUnderAMemoryCap()
    {
        rlimit original{};
        getrlimit(RLIMIT_DATA, &original);
        const rlimit cap{isSanitized ? original.rlim_cur : 256 << 20, original.rlim_max};
        QCOMPARE(setrlimit(RLIMIT_DATA, &cap), 0);
        const auto restoreLimit = qScopeGuard([&] { setrlimit(RLIMIT_DATA, &original); });
        for (const char* fileName : {"huge.npz", "huge.h5", "huge.mat"})
            OSCILAB_VERIFY_THROWS("limit of 512 MiB", readNumbers(fileName));
        OSCILAB_VERIFY_THROWS("limit of 128 MiB", readNumbers("huge.xlsx"));
    }
};

OSCILAB_TEST(TableFormatsTest)

} // namespace oscilab::testing

#include "table_formats_test.moc"
