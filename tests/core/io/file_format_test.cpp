#include "core/io/file_format.h"
#include "core/io/npy.h"
#include "core/io/safetensors.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class FileFormatTest : public QObject {
    Q_OBJECT

private slots:
    void detectsFormatByContent()
    {
        const TensorFile decoy{{{"credits", R"("format": "oscilab-perceptron")"}}};
        const std::vector<std::array<std::string, 3>> cases{
            {formatSafetensors(decoy, formats::speechModel), ".csv", "speech model"},
            {formatSafetensors({}, {"pt", "", 1}), "", "generic safetensors"},
            {formatNpy(Matrix::Zero(1, 1)), ".wav", "NumPy array"},
            {"\xef\xbb\xbf // {\n{\"a\": [{}], /* \" */ \"format\" : \"oscilab-workbook\"}", "",
             "workbook"},
            {"{\"format\": \"oscilab-experiment\", \"settings\": {\"nodes\": 1,", "", "experiment"},
            {R"({"a": {"format": "oscilab-experiment"}})", "", "generic JSON"},
            {"{\"title\": \"oscilab-experiment\\", "", "generic JSON"},
            {"[1, 2]", ".json", "generic JSON"},
            {"[V],[s]\n1,2\n", ".csv", "CSV table"},
            {"examples,nmse\n1,0.5\n", ".txt", "CSV table"},
            {"Dear Ada,\nthanks, Charles\n", ".txt", "text"},
            {"point,nodes,seed,score,error,seconds,experiment\n", ".csv", "sweep table"},
            {"<!DOCTYPE html>", ".csv", "HTML document"},
            {std::string("\0\0\0 ftypM4A", 11), ".csv", "binary data"}};
        for (const auto& [bytes, extension, expected] : cases)
            QCOMPARE(std::string(detectFileFormat(bytes, extension).description), expected);
    }

    void replacesOnlyEmptyFileOrSameFormat()
    {
        const TemporaryDirectory directory;
        const Path path = directory / "output";
        writeFile(path, "");
        writeFile(path, formatSafetensors({{{"a", "1"}}}, formats::perceptron));
        const std::string perceptron = formatSafetensors({}, formats::perceptron);
        writeFile(path, perceptron);
        OSCILAB_VERIFY_THROWS("its format is perceptron, but the output's format is speech model",
                              writeFile(path, formatSafetensors({}, formats::speechModel)));
        create_symlink(path, directory / "link.csv");
        OSCILAB_VERIFY_THROWS("CSV table", writeFile(directory / "link.csv", "1,2\n"));
        QVERIFY(readFile(path) == perceptron);
    }
};

OSCILAB_TEST(FileFormatTest)

} // namespace oscilab::testing

#include "file_format_test.moc"
