#include "core/speech/evaluation.h"
#include "hw/board/board_backend.h"
#include "tests/hw/board_testing.h"

#include <mutex>

namespace oscilab::testing {

/// Returns the board's response, and records its maximum error relative to the software node for
/// the same drive.
class ComparingNode final : public ReservoirNode {
public:
    struct ErrorStatistics {
        std::mutex mutex;
        double maxError = 0;
        std::size_t sampleCount = 0;
    };

    ComparingNode(const Backend& board, const Device& device, ErrorStatistics& statistics)
        : board_(board.getNodeFactory()(device)),
          software_(makeSoftwareNode(device)),
          statistics_(statistics)
    {
    }

    void reset() override
    {
        board_->reset();
        software_->reset();
    }

    void process(std::span<const float> drive, std::span<float> response) override
    {
        board_->process(drive, response);
        const double error = computeRelativeError(
            asRowVector(response), asRowVector(computeNodeResponse(*software_, drive)));
        const std::scoped_lock lock(statistics_.mutex);
        statistics_.maxError = std::max(statistics_.maxError, error);
        statistics_.sampleCount += drive.size();
    }

private:
    std::unique_ptr<ReservoirNode> board_;
    std::unique_ptr<ReservoirNode> software_;
    ErrorStatistics& statistics_;
};

class SpeechOnBoardTest : public QObject {
    Q_OBJECT

    /// FSDD's official test split is recording indices 0 to 4.
    static std::vector<speech::Clip> listFsddClips(bool isTestSplit)
    {
        auto clips = speech::findClips(std::vector{getSharedPath("data/fsdd")});
        std::erase_if(clips, [&](const speech::Clip& clip) {
            const std::string stem = clip.file.stem();
            return (std::stoi(stem.substr(stem.rfind('_') + 1)) < 5) != isTestSplit;
        });
        return clips;
    }

    static void comparePredictionsWithSoftware(const speech::Model& model)
    {
        const Backend board = connectBackend("sim");
        ComparingNode::ErrorStatistics statistics;
        const speech::Corpus corpus = speech::loadTestCorpus(model, listFsddClips(true), {});
        const speech::EvaluationResult softwareEvaluation =
            speech::evaluateModel(model, corpus.getExampleRefs(), {});
        const speech::EvaluationResult boardEvaluation =
            speech::evaluateModel(model, corpus.getExampleRefs(), {}, [&](const Device& device) {
                return std::make_unique<ComparingNode>(board, device, statistics);
            });

        QCOMPARE(boardEvaluation.predictions.size(), 300U);
        int matchCount = 0;
        for (std::size_t i = 0; i < boardEvaluation.predictions.size(); ++i)
            matchCount += boardEvaluation.predictions[i].predictedLabel ==
                          softwareEvaluation.predictions[i].predictedLabel;
        qInfo("%d of 300 predictions match; %zu samples within %.1e of full scale", matchCount,
              statistics.sampleCount, statistics.maxError);
        QVERIFY(matchCount >= 0.995 * 300);
        QVERIFY(statistics.sampleCount > 0 && statistics.maxError < 1e-4);
    }

private slots:
    void streamsTheWordsOfSoftware()
    {
        const speech::Model model = speech::starterModel();
        const Path file = getSourcePath("resources/examples/three-one-four.flac");
        const auto expected = recogniseFile(model, AudioReader(file));
        const auto actual =
            recogniseFile(model, AudioReader(file), {}, connectBackend("sim").getNodeFactory());
        QCOMPARE(actual.size(), 3U);
        for (std::size_t i = 0; i < actual.size(); ++i) {
            QCOMPARE(actual[i].label, expected.at(i).label);
            QCOMPARE_LT(std::abs(actual[i].confidence - expected[i].confidence), 0.01);
        }
    }

    void matchesSoftwareWithStarterModel()
    {
        OSCILAB_SKIP_IF_MISSING(getSharedPath("data/fsdd"));
        comparePredictionsWithSoftware(speech::starterModel());
    }

    void matchesSoftwareWithThesisPreset()
    {
        OSCILAB_SKIP_IF_MISSING(getSharedPath("data/fsdd"));
        const speech::TrainingData data = speech::loadTrainingData(
            {listFsddClips(false)}, speech::getPresetSettings(speech::TrainingPreset::Thesis), {});
        comparePredictionsWithSoftware(
            speech::trainModel(data, data.corpus.getExampleRefs(), {}).model);
    }
};

OSCILAB_TEST(SpeechOnBoardTest)

} // namespace oscilab::testing

#include "speech_on_board_test.moc"
