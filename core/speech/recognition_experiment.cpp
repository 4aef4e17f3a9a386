#include "core/speech/recognition_experiment.h"

#include "core/assets/assets.h"
#include "core/base/text.h"
#include "core/experiment/stage_cache.h"
#include "core/speech/backend_support.h"
#include "core/speech/network_arrays.h"

#include <format>

namespace oscilab {
namespace {

/// A column with the time of each of `rowCount` rows, in seconds.
Matrix makeTimeColumn(Index rowCount, double start, double step)
{
    return Eigen::VectorXd::LinSpaced(rowCount, start, start + step * (rowCount - 1.0))
        .cast<float>();
}

void addSpeechDetails(const speech::Model& model, const speech::PipelineTrace& trace,
                      ExperimentResult& result)
{
    const int rate = trace.noisy.rateHz;
    const std::vector<float>& denoised = trace.denoised.samples;
    const std::vector<float>& inputSamples = trace.noisy.samples;
    result.figures.push_back(
        {"Sound",
         "Time (s)",
         "Amplitude",
         {Curve::fromUniformSamples("heard", inputSamples, trace.start, 1.0 / rate,
                                    Curve::Style::Reference),
          Curve::fromUniformSamples("denoised", denoised, trace.start, 1.0 / rate)}});
    speech::addNetworkArrays(model.network, "", result.arrays);
    result.labelLists["labels"] = model.labels;
    result.arrays["times"] = makeTimeColumn(std::ssize(denoised), trace.start, 1.0 / rate);
    result.arrays["heard"] = asRowVector(inputSamples).transpose();
    result.arrays["denoised"] = asRowVector(denoised).transpose();
    if (trace.words.empty() || trace.networks.empty())
        return;

    const speech::RecognisedWord& firstWord = trace.words.front().word;
    const speech::NetworkTrace word =
        isContinuous(model.settings)
            ? trace.networks.front().extractInterval(firstWord.start, firstWord.end)
            : trace.networks.front();
    const auto makeFrameTimes = [](const speech::FrameSeries& series) {
        return makeTimeColumn(series.values.rows(), series.start, series.hop);
    };
    result.arrays["features"] = word.features.values;
    result.arrays["feature-times"] = makeFrameTimes(word.features);
    result.arrays["probabilities"] = asRowVector(firstWord.probabilities).transpose();
    for (std::size_t i = 0; i < word.passes.size(); ++i) {
        result.arrays[std::format("times-{}", i + 1)] = makeFrameTimes(word.passes[i].state);
        result.arrays[std::format("drive-{}", i + 1)] = word.passes[i].drive.values;
        result.arrays[std::format("states-{}", i + 1)] = word.passes[i].state.values;
    }
    result.figures.push_back({.title = "Features of the first word",
                              .xTitle = "Frame",
                              .yTitle = "Feature",
                              .heatMap = word.features.values,
                              .heatMapTitle = "Value (arbitrary units)"});
    result.figures.push_back(
        {.title = "Answer for the first word",
         .xTitle = "Word",
         .yTitle = "Probability",
         .curves = {Curve::fromUniformSamples("probability", firstWord.probabilities, 0, 1,
                                              Curve::Style::Markers)},
         .xTickLabels = model.labels,
         .isFraction = true});
}

} // namespace

Setting SpeechConfig::makeExampleSetting(ExampleClip& example)
{
    return {
        {"example", "Example", "", "The built-in clip that is used if no sound file is specified."},
        example,
        {"seven", "three-one-four", "zero-in-noise"}};
}

AudioBuffer SpeechConfig::loadExampleSound(ExampleClip example)
{
    const std::string name = "examples/" + makeExampleSetting(example).formatValue() + ".flac";
    return AudioReader(std::string(getResources().at(name)), name).readAllSamples();
}

std::shared_ptr<const AudioBuffer> SpeechConfig::loadSound(const Job& job) const
{
    constexpr double maxSecondsInMemory = 60;
    if (soundFile.empty())
        return std::make_shared<const AudioBuffer>(loadExampleSound(example));
    AudioReader reader(soundFile);
    if (std::error_code ignored;
        is_other(status(soundFile, ignored))) // a pipe is readable only once
        return std::make_shared<const AudioBuffer>(reader.readAllSamples(job));
    auto loaded = std::make_shared<AudioBuffer>(AudioBuffer{{}, reader.getRateHz()});
    for (auto chunk = reader.readChunk(); !chunk.empty(); chunk = reader.readChunk()) {
        loaded->samples.append_range(chunk);
        if (loaded->getDurationSeconds() > maxSecondsInMemory)
            return nullptr;
    }
    return loaded;
}

Settings SpeechConfig::getSettings()
{
    return concatSettings(
        {{{{"sound", "Sound", "", "The audio file; without it, the example."}, soundFile},
          Setting({"model", "Model", "", "A trained model; without it, the starter model."},
                  modelFile)
              .withDefaults([this] { loadModelDefaults(); }),
          makeExampleSetting(example).withCondition("without a sound file",
                                                    [this] { return soundFile.empty(); }),
          makeSeedSetting(pipeline.noise.seed)},
         describeSettings(pipeline)});
}

void SpeechConfig::loadModelDefaults()
{
    if (!modelFile.empty())
        return setModel(std::make_shared<const speech::Model>(speech::loadModel(modelFile)));
    static const auto starter = std::make_shared<const speech::Model>(speech::starterModel());
    setModel(starter);
}

void SpeechConfig::setModel(std::shared_ptr<const speech::Model> trainedModel)
{
    model = std::move(trainedModel);
    pipeline.frontEnd = model->settings.frontEnd;
    pipeline.device = model->settings.device;
}

std::vector<MetricDescriptor> SpeechConfig::getMetrics() const
{
    return {{"confidence", "Mean confidence", true},
            {"words", "Words recognised"},
            {"noisy_error", "RMSE before denoising"},
            {"denoised_error", "RMSE after denoising"},
            {"clipped_fraction", "Fraction of the drive clipped"}};
}

SpeechResult run(const SpeechConfig& config, const Backend& backend, const Job& job,
                 const RunOptions& options)
{
    const speech::PipelineSettings& pipeline = config.pipeline;
    const bool isAsTrained = pipeline.frontEnd == config.model->settings.frontEnd &&
                             pipeline.device == config.model->settings.device &&
                             pipeline.noise.seed == pipeline.device.noiseSeed;
    SpeechResult result{
        isAsTrained ? config.model
                    : std::make_shared<const speech::Model>(pipeline.applyToModel(*config.model))};
    const speech::Model& model = *result.model;
    const ReservoirNodeFactory makeNode = getInferenceNodeFactory(backend, model.settings);
    if (!config.tracesStages && !config.sound && !config.soundFile.empty() &&
        pipeline.noise.percent == 0) {
        result.words =
            recogniseFile(model, AudioReader(config.soundFile), pipeline.recognition, makeNode);
        return result;
    }

    result.analysis = config.cachedAnalysis;
    if (!result.analysis) {
        SpeechConfig::ExampleClip example = config.example;
        const auto sound =
            config.sound
                ? config.sound
                : *options.cache->getOrCompute(
                      "sound",
                      makeCacheKey({SpeechConfig::makeExampleSetting(example)}, {config.soundFile}),
                      [&] { return config.loadSound(job); });
        result.analysis = std::make_shared<const speech::RecordingAnalysis>(
            analyseRecording(model, sound ? speech::SoundSource(sound.get()) : config.soundFile,
                             pipeline.noise, pipeline.recognition, makeNode, job));
    }
    result.words = result.analysis->words;
    if (config.tracesStages)
        result.trace = tracePipeline(model, *result.analysis,
                                     config.traceCentreSeconds.value_or(
                                         result.words.empty() ? 0 : result.words.front().start),
                                     pipeline.frontEnd.features, makeNode);
    return result;
}

ExperimentResult summariseResult(const SpeechConfig& config, const SpeechResult& speechResult,
                                 const RunOptions& options)
{
    const auto& [model, words, analysis, trace] = speechResult;
    std::vector<std::string> recognisedLabels;
    double confidence = 0;
    for (const speech::RecognisedWord& word : words) {
        confidence += word.confidence / static_cast<double>(words.size());
        if (word.sure)
            recognisedLabels.push_back(word.label);
    }
    ExperimentResult result{{{"confidence", confidence}, {"words", recognisedLabels.size()}},
                            recognisedLabels.empty()
                                ? "No word was recognised."
                                : std::format("Heard: {}.", joinText(recognisedLabels, " "))};
    if (!words.empty())
        result.values["clipped_fraction"] = sumDriveStatistics(words).getClippedFraction();
    if (usesMirroredOscillator(model->settings))
        result.summary += std::string(" ") + mirrorNotice;
    if (trace.ruleErrors.empty())
        return result;
    result.values["noisy_error"] = trace.noisyError;
    result.values["denoised_error"] =
        trace.ruleErrors[static_cast<int>(config.pipeline.frontEnd.denoise.rule)];
    if (options.includesDetails)
        addSpeechDetails(*model, trace, result);
    return result;
}

} // namespace oscilab
