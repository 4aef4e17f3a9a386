#include "core/io/numeric_table.h"
#include "core/io/safetensors.h"
#include "core/onn/network.h"
#include "core/onn/network_file.h"
#include "tests/core/onn/reference_model.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

onn::Network makeDigitNetwork()
{
    const onn::PatternSet set = onn::loadPatternSet("digits-5x3");
    return onn::learnNetwork(set.grid, toStoredPatterns(set), {onn::Rule::Storkey, 4});
}

} // namespace

class OnnNetworkTest : public QObject {
    Q_OBJECT

private slots:
    void rescalesByAreaAveraging()
    {
        QVERIFY(onn::rescalePhases(onn::Phases{0, 8, 8, 8}, {2, 2}, {1, 1}) == onn::Phases{6});
        QVERIFY(onn::rescalePhases(onn::Phases{0, 8}, {1, 2}, {2, 3}) ==
                onn::Phases({0, 4, 8, 0, 4, 8}));
        const onn::Phases greys{0, 1, 2, 3, 4, 5, 6, 7, 8};
        QVERIFY(onn::rescalePhases(onn::rescalePhases(greys, {3, 3}, {6, 9}), {6, 9}, {3, 3}) ==
                greys);
        QVERIFY(onn::makeSquarestGrid(60) == onn::Grid(10, 6) &&
                onn::makeSquarestGrid(7) == onn::Grid(7, 1));
    }

    void classifiesEachRecallKind()
    {
        const std::vector<onn::StoredPattern> storedPatterns{{"a", {1, 1, 1, 1, 1}},
                                                             {"b", {1, 1, -1, -1, -1}}};
        const auto formatClassification = [&](const onn::Phases& phases, onn::Status status) {
            const onn::RecallClassification classification =
                onn::classifyRecall(storedPatterns, {phases, {status, 2}});
            return QString("%1 %2 %3")
                .arg(toString(classification.kind).data(),
                     storedPatterns[*classification.nearestIndex].name.c_str())
                .arg(classification.wrongPixelCount);
        };
        QCOMPARE(formatClassification({3, 12, 4, 8, 11}, onn::Status::Steady), "recalled b 0");
        QCOMPARE(formatClassification({8, 8, 0, 0, 0}, onn::Status::Steady), "inverted b 0");
        QCOMPARE(formatClassification({8, 0, 8, 8, 8}, onn::Status::Steady), "spurious b 1");
        QCOMPARE(formatClassification({0, 0, 0, 0, 0}, onn::Status::Cycle), "cycle a 0");
        QCOMPARE(formatClassification({0, 0, 0, 0, 0}, onn::Status::Timeout), "timeout a 0");
    }

    void rejectsDuplicatePatternsAndSuffixesNames()
    {
        std::vector<onn::StoredPattern> storedPatterns{{"a", {1, 1}}};
        OSCILAB_VERIFY_THROWS("already stored, as \"a\"",
                              onn::addStoredPattern(storedPatterns, {"b", {1, 1}}));
        onn::addStoredPattern(storedPatterns, {"a", {1, -1}});
        QCOMPARE(storedPatterns[1].name, "a (2)");
    }

    void roundTripsNetworkFile()
    {
        const TemporaryDirectory temporaryDirectory;
        onn::Network network = makeDigitNetwork();
        network.storedPatterns[1].name = "\"één\", <b>";
        onn::saveNetwork(temporaryDirectory / "a", network);
        QVERIFY(onn::loadNetwork(temporaryDirectory / "a") == network);

        network.learning.reset();
        network.storedPatterns.clear();
        onn::saveNetwork(temporaryDirectory / "a", network);
        QVERIFY(onn::loadNetwork(temporaryDirectory / "a") == network);
    }

    void rejectsInconsistentNetworkFile()
    {
        const TemporaryDirectory temporaryDirectory;
        const FileFormat format = formats::oscillatorNetwork;
        onn::saveNetwork(temporaryDirectory / "a", makeDigitNetwork());
        const TensorFile validFile =
            parseSafetensors(readFile(temporaryDirectory / "a"), "a", format);
        const std::vector<std::function<void(TensorFile&)>> mutations{
            [](TensorFile& file) { file.metadata["grid"] = "[5,4]"; },
            [](TensorFile& file) { file.metadata["grid"] = "[-5,-3]"; },
            [](TensorFile& file) { file.metadata["names"] = "[\"0\"]"; },
            [](TensorFile& file) { file.metadata["names"] = std::string(1 << 20, '['); },
            [](TensorFile& file) { file.metadata.erase("names"); },
            [](TensorFile& file) { file.tensors.erase("weights"); },
            [](TensorFile& file) { file.tensors["row-scales"] = Matrix::Ones(1, 2); },
            [](TensorFile& file) { file.tensors["weights"](0, 1) = 16; },
            [](TensorFile& file) { file.tensors["patterns"](0, 1) = 0; }};
        for (const auto& applyMutation : mutations) {
            TensorFile file = validFile;
            applyMutation(file);
            writeFile(temporaryDirectory / "a", formatSafetensors(file, format));
            OSCILAB_VERIFY_THROWS("is corrupt", onn::loadNetwork(temporaryDirectory / "a"));
        }
    }

    void importsWeightMatrices()
    {
        const TemporaryDirectory temporaryDirectory;
        RandomGenerator random(1);
        const onn::Weights weights = generateRandomWeights(15, 7, random);
        for (const char* name : {"w.npy", "w.csv"}) {
            onn::exportWeights(temporaryDirectory / name, weights);
            const onn::Network network = onn::loadNetwork(temporaryDirectory / name);
            QVERIFY(network.weights == weights && network.grid == onn::Grid(5, 3));
            QVERIFY(!network.learning);
        }
        writeFile(temporaryDirectory / "w.csv", "2e-13,-3e-12\n2e-12,0\n");
        QVERIFY(onn::loadNetwork(temporaryDirectory / "w.csv").weights ==
                onn::Weights(2, {1, -15, 10, 0}));
        writeFile(temporaryDirectory / "w.csv", "1,2,3\n4,5,6\n");
        OSCILAB_VERIFY_THROWS("2 rows and 3 columns",
                              onn::loadNetwork(temporaryDirectory / "w.csv"));
    }
};

OSCILAB_TEST(OnnNetworkTest)

} // namespace oscilab::testing

#include "network_test.moc"
