#include "core/speech/thesis_table.h"

#include "core/base/stopwatch.h"
#include "core/speech/utterance_segmenter.h"

#include <set>

namespace oscilab::speech {
namespace {

constexpr std::size_t timedClipCount = 40;

struct ModelConfiguration {
    std::string name;
    TrainingSettings settings;
    TableBackend backend;
};

std::vector<ModelConfiguration> listConfigurations(const ThesisTableSettings& table,
                                                   const std::optional<TableBackend>& board)
{
    TrainingSettings cochlea = getPresetSettings(TrainingPreset::Thesis);
    cochlea.frontEnd.features = FeatureKind::Cochlea;
    std::vector<ModelConfiguration> configurations{{"M5", {.classifier = ClassifierKind::M5}}};
    for (const ModelConfiguration& reservoir :
         {ModelConfiguration{"STNO, MFCC", getPresetSettings(TrainingPreset::Thesis)},
          ModelConfiguration{"STNO, cochlea", cochlea}}) {
        configurations.push_back(reservoir);
        if (board)
            configurations.push_back({reservoir.name, reservoir.settings, *board});
    }
    configurations.push_back({"STNO, quick", getPresetSettings(TrainingPreset::Quick)});
    configurations.push_back({"STNO, best", getPresetSettings(TrainingPreset::Best)});
    for (ModelConfiguration& configuration : configurations) {
        configuration.settings.epochCount = table.epochCount;
        configuration.settings.seed = table.seed;
    }
    return configurations;
}

double measureRealTimeFactor(const Model& model, const ExampleRefs& examples,
                             const ReservoirNodeFactory& makeNode)
{
    const FrontEnd frontEnd(model.settings.frontEnd);
    const auto node = makeNode(model.settings.device);
    double elapsedSeconds = 0;
    double audioSeconds = 0;
    for (const TrainingExample* example :
         std::span(examples).first(std::min(timedClipCount, examples.size()))) {
        const AudioBuffer sound = readAudioFile(example->clip.file);
        const Stopwatch stopwatch;
        const Matrix spectrum =
            frontEnd.computeSpectrum(extractWord(sound, model.settings.frontEnd));
        nn::runLayers(model.network, frontEnd.computeFeatures(spectrum).frames,
                      {model.settings.device, node.get()});
        elapsedSeconds += stopwatch.getElapsedSeconds();
        audioSeconds += sound.getDurationSeconds();
    }
    return elapsedSeconds / audioSeconds;
}

ThesisTableRow measureConfiguration(const ModelConfiguration& configuration,
                                    std::span<const Clip> clips, SplitStrategy splitStrategy,
                                    const Job& job)
{
    const Stopwatch stopwatch;
    const TrainingData data = loadTrainingData(
        {{clips.begin(), clips.end()}}, configuration.settings, {.stopToken = job.stopToken});
    const DataSplit split = makeFolds(data.corpus.getExampleRefs(), {5, splitStrategy}).front();
    const Model model = trainModel(data, split.training, job, configuration.backend.makeNode).model;
    const double seconds = stopwatch.getElapsedSeconds();
    return {configuration.name,
            configuration.backend.name,
            static_cast<int>(data.corpus.examples.size()),
            evaluateModel(model, split.heldOut, {.stopToken = job.stopToken},
                          configuration.backend.makeNode),
            seconds,
            measureRealTimeFactor(model, split.heldOut, configuration.backend.makeNode),
            configuration.settings,
            describeSplit(data.corpus.getExampleRefs(), {5, splitStrategy}),
            data.corpus.skipMessages};
}

} // namespace

Settings describeSettings(ThesisTableSettings& settings)
{
    return {makeSplitSetting(settings.splitStrategy), makeEpochsSetting(settings.epochCount),
            makeSeedSetting(settings.seed)};
}

std::vector<ThesisTableRow> computeThesisTable(std::vector<Clip> clips,
                                               const ThesisTableSettings& settings, const Job& job,
                                               const std::optional<TableBackend>& board)
{
    RandomGenerator(settings.seed).shuffleRange(clips);
    const std::set sizes{std::min<std::size_t>(500, clips.size()),
                         std::min<std::size_t>(1000, clips.size())};
    const std::vector<ModelConfiguration> configurations = listConfigurations(settings, board);
    std::vector<ThesisTableRow> rows;
    for (const std::size_t size : sizes)
        for (const ModelConfiguration& configuration : configurations)
            rows.push_back(measureConfiguration(
                configuration, std::span(clips).first(size), settings.splitStrategy,
                job.makeSubJob("Row", rows.size(), sizes.size() * configurations.size())));
    return rows;
}

} // namespace oscilab::speech
