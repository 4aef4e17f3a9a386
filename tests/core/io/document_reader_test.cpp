#include "core/io/json_file.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class DocumentReaderTest : public QObject {
    Q_OBJECT

private slots:
    void namesKeyInJsonAndAlsoLineInToml()
    {
        const Json json = parseJson(R"({"items": [{"count": 1}, {"count": 2.5}]})", "a.json");
        const DocumentReader jsonRoot(json, "sample", {"items"});
        const DocumentReader tomlRoot = DocumentReader::parseDocument(
            "version = 1\n[[items]]\ncount = 1\n[[items]]\ncount = 2.5", "a.toml", 1);
        for (const auto& [root, location] : {std::pair{jsonRoot, "Key \"count\" of the sample"},
                                             {tomlRoot, "a.toml, line 5, \"count\""}}) {
            const std::vector<DocumentReader> items = root["items"].getItems();
            QCOMPARE(items[0]["count"].getInteger(0, 9), 1);
            OSCILAB_VERIFY_THROWS(QString(location) + ": Invalid value 2.5. Expected an integer",
                                  items[1]["count"].getInteger(0, 9));
            OSCILAB_VERIFY_THROWS("The key is missing", items[1]["name"].getString());
        }
    }

    void limitsNestingDepthOfJsonAndToml()
    {
        const auto makeNestedArray = [](int depth) {
            return std::string(depth, '[') + std::string(depth, ']');
        };
        QVERIFY(parseJson(makeNestedArray(maxDocumentDepth), "a.json").is_array());
        const std::string tooDeep = makeNestedArray(maxDocumentDepth + 2);
        OSCILAB_VERIFY_THROWS("nesting depth", parseJson(tooDeep, "a.json"));
        OSCILAB_VERIFY_THROWS("nesting depth",
                              DocumentReader::parseDocument("a = " + tooDeep, "a.toml", 1));
    }
};

OSCILAB_TEST(DocumentReaderTest)

} // namespace oscilab::testing

#include "document_reader_test.moc"
