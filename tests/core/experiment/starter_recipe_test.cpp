#include "core/catalog/catalog.h"
#include "core/speech/manifest.h"
#include "core/speech/training_experiment.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class StarterRecipeTest : public QObject {
    Q_OBJECT

    const Path recipePath_ = getSourcePath("resources/models/starter.json");

private slots:
    void matchesSettingsOfStarterModel()
    {
        const auto config = loadConfig<SpeechTrainingConfig>(loadExperiment(recipePath_));
        const speech::Model starter = speech::starterModel();
        QVERIFY(config.training == starter.settings);
        QCOMPARE(config.credits, starter.credits);
        // The command line applies device options to these defaults before it loads the starter.
        QVERIFY(starter.settings.device == speech::TrainingSettings().device);
    }

    void trainsModelWithOtherWords()
    {
        const TemporaryDirectory directory;
        const std::vector<Path> examples{getSourcePath("resources/examples/digits")};
        std::map<bool, std::vector<speech::Clip>> clipsByIsKnown;
        for (const speech::Clip& clip : speech::findClips(examples))
            clipsByIsKnown[clip.label == "one" || clip.label == "two"].push_back(clip);
        speech::writeManifest(directory / "known.csv", clipsByIsKnown[true]);
        speech::writeManifest(directory / "other.csv", clipsByIsKnown[false]);

        Experiment recipe = loadExperiment(recipePath_);
        recipe.files = {{"data", {directory / "known.csv"}}, {"other", {directory / "other.csv"}}};
        recipe.settings.update({{"epochs", 1}, {"nodes", 16}});
        runExperiment(recipe, {}, {}, {.includesModel = true})
            .result.saveModel(directory / "model.safetensors");

        const speech::Model model = speech::loadModel(directory / "model.safetensors");
        QCOMPARE(model.labels.size(), 2);
        QCOMPARE(model.credits, speech::starterModel().credits);
        QCOMPARE_GT(std::get<nn::DenseLayer>(model.network.back()).weights.cols(), 2);
    }
};

OSCILAB_TEST(StarterRecipeTest)

} // namespace oscilab::testing

#include "starter_recipe_test.moc"
