#include "app/gui/learning/learning_model.h"
#include "core/mlp/perceptron_file.h"
#include "hw/board/board_backend.h"
#include "tests/support/testing.h"

#include <QSignalSpy>

namespace oscilab::testing {
namespace {

/// Test double for a board whose weights start to diverge at the first progress report, and whose
/// link then fails.
class InterruptedCores : public BoardCores {
public:
    std::string getName() const override { return "Interrupted board"; }
    std::unique_ptr<ReservoirNode> makeNode(const Device&) const override { return {}; }
    std::unique_ptr<onn::Engine> makeOnnEngine() const override { return {}; }
    std::unique_ptr<mlp::Learner> makeLearner(const mlp::Perceptron& initialNetwork,
                                              const mlp::LearningRule&) const override
    {
        return std::make_unique<InterruptedLearner>(initialNetwork);
    }

private:
    class InterruptedLearner : public mlp::Learner {
    public:
        explicit InterruptedLearner(mlp::Perceptron network) : network_(std::move(network)) {}

        std::string name() const override { return "Interrupted board"; }
        Matrix infer(const Matrix& inputs) override { return network_.predictOutputs(inputs); }
        mlp::Perceptron weights() override { return network_; }
        void learn(std::span<const float> inputs, std::span<const float>, std::span<float>) override
        {
            constexpr std::size_t firstReportExampleCount = 64;
            exampleCount_ += inputs.size() / network_.getShape().front();
            if (exampleCount_ > firstReportExampleCount)
                throw Error("The test link is disconnected.", "Reconnect it.");
            if (exampleCount_ == firstReportExampleCount)
                network_.layers.back().bias.setConstant(30);
        }

    private:
        mlp::Perceptron network_;
        std::size_t exampleCount_ = 0;
    };
};

} // namespace

class LearningModelTest : public QObject {
    Q_OBJECT

    void waitUntilIdle()
    {
        QVERIFY(QTest::qWaitFor(
            [this] {
                return !model_->getTrainingWorker().isBusy() && !model_->getSaveWorker().isBusy();
            },
            60'000));
    }

    void trainToCompletion()
    {
        model_->startTraining();
        waitUntilIdle();
    }

    void verifySaveKeepsExistingFile(const char* expectedCause)
    {
        const TemporaryDirectory directory;
        mlp::savePerceptron(directory / "w.safetensors",
                            mlp::Perceptron::createInitial({2, 2, 2}, {}, mlp::Preset::General, 1),
                            {});
        const std::string previousBytes = readFile(directory / "w.safetensors");
        const QSignalSpy failureSpy(&model_->getSaveWorker(), &gui::Worker::jobFailed);
        model_->saveWeights(directory / "w.safetensors");
        waitUntilIdle();
        QVERIFY(readFile(directory / "w.safetensors") == previousBytes);
        QCOMPARE(failureSpy.size(), 1);
        OSCILAB_VERIFY_CONTAINS(failureSpy[0][0].toString(), expectedCause);

        model_->saveWeights(directory / "new.safetensors");
        waitUntilIdle();
        QVERIFY(exists(directory / "new.safetensors"));
    }

    std::unique_ptr<gui::LearningModel> model_;

private slots:
    void init()
    {
        model_ = std::make_unique<gui::LearningModel>();
        model_->getConfig().training.exampleCount = 5000;
    }

    void cleanup() { model_.reset(); }

    void reportsMetricsOfRunWithCurrentPipeline()
    {
        QVERIFY(model_->getMetricValues().empty());
        trainToCompletion();
        QCOMPARE(model_->getResult()->runs.size(), 7U);
        MlpConfig& config = model_->getConfig();
        config.pipeline.design = mlp::PipelineSettings::Design::Core;
        QVERIFY(model_->getMetricValues() == summariseResult(config, run(config, {}, {})).values);
        model_->discardTraining();
        QVERIFY(model_->getMetricValues().empty());
    }

    void writesEveryQueuedSaveDespiteRestartAndDestruction()
    {
        const TemporaryDirectory directory;
        trainToCompletion();
        const Matrix expected = model_->getResult()->getPrimaryResult().network.layers[0].weights;
        const auto getPath = [&](int index) {
            return directory / (std::to_string(index) + ".safetensors");
        };
        for (int index = 0; index < 8; ++index)
            model_->saveWeights(getPath(index));
        model_->startTraining();
        model_.reset();
        for (int index = 0; index < 8; ++index) {
            QVERIFY(exists(getPath(index)));
            QVERIFY(mlp::loadPerceptron(getPath(index)).layers[0].weights == expected);
        }
    }

    void doesNotReplaceFileAfterDivergence()
    {
        model_->getConfig().training.rule.learningRate = 20;
        trainToCompletion();
        verifySaveKeepsExistingFile("diverged");
    }

    void doesNotReplaceFileWithDivergingPartialWeights()
    {
        model_->setBackend(Backend(std::make_shared<InterruptedCores>()));
        trainToCompletion();
        QVERIFY(model_->isTrainingInterrupted());
        QVERIFY(!model_->getResult()->getPrimaryResult().divergence);
        verifySaveKeepsExistingFile("may be diverging");
    }

    void appliesBoardDefaultsToConfigAndExperiments()
    {
        mlp::TrainingSettings& training = model_->getConfig().training;
        training.rule = {.schedule = mlp::UpdateSchedule::Block, .delay = 7, .learningRate = 3};
        model_->setBackend(connectBackend("sim"));
        QVERIFY(training.rule.preset == mlp::Preset::Board);
        QCOMPARE(training.rule.schedule, mlp::UpdateSchedule::Delayed);
        QCOMPARE(training.rule.delay, 7);
        QCOMPARE(training.rule.learningRate, 0.0);
        QCOMPARE(training.exampleCount, 4000);

        model_->openExperiment({.kind = "mlp"});
        QVERIFY(training.rule.preset == mlp::Preset::Board);
        model_->setBackend({});
        model_->openExperiment({.kind = "mlp"});
        QVERIFY(training.rule.preset == mlp::Preset::General);
    }
};

OSCILAB_TEST(LearningModelTest)

} // namespace oscilab::testing

#include "learning_model_test.moc"
