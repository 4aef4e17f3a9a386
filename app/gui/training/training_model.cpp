#include "app/gui/training/training_model.h"

#include "core/base/stopwatch.h"
#include "core/settings/resolver.h"
#include "core/speech/backend_support.h"
#include "core/speech/enrolment.h"
#include "core/speech/manifest.h"
#include "core/speech/recording_store.h"
#include "core/speech/thesis_table.h"

#include <algorithm>

namespace oscilab::gui {
namespace {

TrainingRun trainOnClips(const SpeechTrainingConfig& config, speech::DataSet dataSet,
                         const Backend& backend, const Job& job)
{
    // `dataSet` replaces both `dataPaths` and `negativePaths`, so it must include the negatives.
    SpeechTrainingConfig runConfig = config;
    if (getSetting(runConfig.getSettings(), "other").isActive()) {
        speech::ClipListing negatives =
            speech::listDataSets(config.negativePaths, config.getImportSettings("other"));
        dataSet.negatives = std::move(negatives.clips);
        dataSet.background.append_range(negatives.background);
    }
    runConfig.dataSet = std::move(dataSet);

    SpeechTrainingResult result = run(runConfig, backend, job, {.includesModel = true});
    std::string name = formatSettingsSummary(result.training->model.settings);
    if (backend.isOnBoard())
        name += ", " + backend.getName();
    const int clipCount = result.training->model.clipCount;
    return {QString::fromStdString(name), config, std::move(result), clipCount};
}

std::vector<TrainingRun> computeThesisRuns(SpeechTrainingConfig config,
                                           std::vector<speech::Clip> clips, const Backend& backend,
                                           const Job& job)
{
    config.test = {speech::TestMethod::HoldOut, {.strategy = config.test.foldSettings.strategy}};
    std::optional<speech::TableBackend> board;
    if (backend.isOnBoard())
        board = {
            backend.getName(),
            getTrainingNodeFactory(backend, getPresetSettings(speech::TrainingPreset::Thesis))};
    const speech::ThesisTableSettings settings{config.test.foldSettings.strategy,
                                               config.training.epochCount, config.training.seed};

    std::vector<TrainingRun> runs;
    for (const speech::ThesisTableRow& row :
         computeThesisTable(std::move(clips), settings, job, board)) {
        const bool isOnBoard = board && row.backendName == board->name;
        config.training = row.settings;
        runs.push_back(
            {QString::fromStdString(row.modelName + (isOnBoard ? ", " + row.backendName : "")),
             config,
             {.folds = {{.evaluation = row.evaluation, .trainingSeconds = row.trainingSeconds}},
              .evaluation = row.evaluation,
              .trainingSeconds = row.trainingSeconds,
              .skipMessages = row.skipMessages,
              .splitDescription = row.splitDescription},
             row.clipCount,
             row.inferenceSeconds});
    }
    return runs;
}

TrainingRun adaptToClips(const speech::Model& model, std::vector<speech::Clip> clips,
                         const Backend& backend, const Job& job)
{
    const ReservoirNodeFactory makeNode = getInferenceNodeFactory(backend, model.settings);
    const Stopwatch stopwatch;
    const speech::Corpus corpus = loadTestCorpus(model, std::move(clips), job);
    speech::TrainingResult adapted{enrolSpeaker(model, corpus.getExampleRefs(), job, makeNode)};
    return {.config = {.training = model.settings, .test = {speech::TestMethod::None}},
            .result = {.training = std::move(adapted),
                       .trainingSeconds = stopwatch.getElapsedSeconds(),
                       .skipMessages = corpus.skipMessages},
            .clipCount = static_cast<int>(corpus.examples.size())};
}

/// The example's files are deleted at exit, so those among `clips` are redirected to copies in
/// `directory`.
void copyExampleClips(const speech::ClipSource& example, std::vector<speech::Clip>& clips,
                      const Path& directory)
{
    const std::vector<speech::Clip> exampleClips = example.listClips();
    for (speech::Clip& clip : clips) {
        if (!std::ranges::contains(exampleClips, clip.file, &speech::Clip::file))
            continue;
        createOutputDirectory(directory);
        const Path copyPath = directory / clip.file.filename();
        writeFile(copyPath, readFile(std::exchange(clip.file, copyPath)));
    }
}

} // namespace

void TrainingModel::openExample()
{
    loadDataSet({}, {}, [this] { startTraining(); });
}

void TrainingModel::openDataSet(const Path& path, const speech::DataSetSettings& settings)
{
    loadDataSet({path}, settings, [] {});
}

void TrainingModel::loadDataSet(std::vector<Path> dataPaths,
                                const speech::DataSetSettings& settings,
                                std::function<void()> onOpened)
{
    loadWorker_.cancelJobs();
    loadWorker_.runJob(
        [dataPaths, settings, source = exampleSource_](const Job&) mutable {
            if (dataPaths.empty() && !source)
                source = std::make_shared<const speech::ClipSource>(Path());
            return std::pair(source, dataPaths.empty() ? source->listDataSet()
                                                       : speech::listDataSets(dataPaths, settings));
        },
        [this, dataPaths, settings, onOpened = std::move(onOpened)](auto opened) {
            exampleSource_ = std::move(opened.first);
            replaceDataImport(settings);
            setDataSet(dataPaths, std::move(opened.second));
            onOpened();
        });
}

void TrainingModel::openRecordingDirectory(const Path& directory)
{
    loadWorker_.cancelJobs();
    loadWorker_.runJob([directory](const Job&) { return speech::listRecordings(directory); },
                       [this, directory](speech::ClipListing listing) {
                           replaceDataImport({});
                           listing.report = {}; // each new recording would outdate it
                           setDataSet({directory}, std::move(listing), directory);
                       });
}

void TrainingModel::openCurve(const Path& path, const Json& values)
{
    loadWorker_.runJob(
        [path, values, config = config_](const Job&) mutable {
            resolveSettings(config.getSettings(), values, {{"curve", {path}}});
            return config;
        },
        [this](const SpeechTrainingConfig& config) {
            config_.curveFile = config.curveFile;
            config_.curveImport = config.curveImport;
            config_.dataImport.table.encoding = config.dataImport.table.encoding;
            config_.training.device = config.training.device;
            emit configChanged();
        });
}

void TrainingModel::openExperiment(const Experiment& experiment)
{
    loadWorker_.cancelJobs();
    loadWorker_.runJob(
        [experiment](const Job&) { return loadConfig<SpeechTrainingConfig>(experiment); },
        [this](const SpeechTrainingConfig& config) {
            loadDataSet(config.dataPaths, config.dataImport, [this, config] {
                config_ = config;
                emit configChanged();
                trainingWorker_.cancelJobs();
                startTraining();
            });
        });
}

void TrainingModel::setDataSet(std::vector<Path> dataPaths, speech::ClipListing listing,
                               const Path& recordingDirectory)
{
    if (dataPaths != config_.dataPaths) {
        config_.negativePaths.clear();
        config_.credits.clear();
    }
    config_.dataPaths = std::move(dataPaths);
    recordingDirectory_ = recordingDirectory;
    dataSetReport_ = std::move(listing.report);
    backgroundClips_ = std::move(listing.background);
    clips_.setClips(std::move(listing.clips));
    updateSplitStrategy();
    emit dataSetOpened();
}

void TrainingModel::replaceDataImport(const speech::DataSetSettings& settings)
{
    const std::string previousEncoding = std::exchange(config_.dataImport, settings).table.encoding;
    if (settings.table.encoding.empty() &&
        !config_.curveFile.empty()) // the curve shares `encoding`
        config_.dataImport.table.encoding = previousEncoding;
}

void TrainingModel::updateSplitStrategy()
{
    speech::FoldSettings& foldSettings = config_.test.foldSettings;
    foldSettings.strategy =
        speech::chooseSplitStrategy(clips_.getIncludedClips(), foldSettings.foldCount);
    emit configChanged();
}

void TrainingModel::startTraining()
{
    emit jobStarted();
    trainingWorker_.runJob(
        [config = config_,
         dataSet = speech::DataSet{clips_.getIncludedClips(), {}, backgroundClips_},
         backend = backend_](const Job& job) {
            return trainOnClips(config, dataSet, backend, job);
        },
        [this](TrainingRun trainingRun) {
            const RunPointer addedRun = addRun(std::move(trainingRun));
            if (!addedRun->config.dataPaths.empty())
                unsavedRun_ = addedRun;
        });
}

void TrainingModel::startThesisTable()
{
    emit jobStarted();
    trainingWorker_.runJob(
        [config = config_, clips = clips_.getIncludedClips(), backend = backend_](const Job& job) {
            return computeThesisRuns(config, clips, backend, job);
        },
        [this](std::vector<TrainingRun> runs) {
            for (TrainingRun& trainingRun : runs)
                addRun(std::move(trainingRun));
        });
}

void TrainingModel::startAdaptation()
{
    emit jobStarted();
    trainingWorker_.runJob(
        [model = session_.getModel(), clips = clips_.getIncludedClips(),
         backend = backend_](const Job& job) { return adaptToClips(*model, clips, backend, job); },
        [this, name = tr("%1, adapted").arg(session_.getModelName())](TrainingRun trainingRun) {
            trainingRun.name = name;
            unsavedRun_ = addRun(std::move(trainingRun));
            activateModel(unsavedRun_);
            emit modelAdapted();
        });
}

TrainingModel::RunPointer TrainingModel::addRun(TrainingRun trainingRun)
{
    const auto addedRun = std::make_shared<const TrainingRun>(std::move(trainingRun));
    runs_.push_back(addedRun);
    selectRun(runs_.size() - 1);
    emit runAdded(addedRun);
    return addedRun;
}

void TrainingModel::selectRun(std::size_t index)
{
    if (std::exchange(selectedRun_, runs_.at(index)) == runs_[index])
        return;
    clips_.setPredictions(selectedRun_->result.evaluation);
    emit selectedRunChanged();
}

std::map<std::string, double> TrainingModel::getMetricValues() const
{
    if (!selectedRun_)
        return {};
    return summariseResult(selectedRun_->config, selectedRun_->result, {.includesDetails = false})
        .values;
}

void TrainingModel::activateModel(const RunPointer& trainingRun)
{
    session_.setModel({trainingRun, &trainingRun->result.training.value().model},
                      trainingRun->name);
}

void TrainingModel::saveClipList(const Path& path)
{
    saveWorker_.runJob(
        [path, clips = clips_.getIncludedClips(), background = backgroundClips_,
         example = exampleSource_](const Job&) mutable {
            clips.append_range(background);
            if (example)
                copyExampleClips(*example, clips, Path(path).replace_extension() += "-clips");
            speech::writeManifest(path, clips);
        },
        [this, path, revision = clips_.getRevision()] {
            if (revision != clips_.getRevision()) // the manifest is of an earlier clip list
                return;
            clips_.markSavedAsManifest();
            config_.dataPaths = {path};
            replaceDataImport({});
        });
}

void TrainingModel::saveModel(const Path& path, const RunPointer& trainingRun)
{
    saveWorker_.runJob(
        [path, trainingRun](const Job&) {
            speech::saveModel(path, trainingRun->result.training.value().model);
        },
        [this, trainingRun] {
            if (unsavedRun_ == trainingRun)
                unsavedRun_.reset();
        });
}

void TrainingModel::saveRecording(const std::string& word, const std::string& speaker,
                                  const AudioBuffer& sound)
{
    saveWorker_.runJob(
        [directory = recordingDirectory_, word, speaker, sound](const Job&) {
            return speech::saveRecording(directory, word, speaker, sound);
        },
        [this, directory = recordingDirectory_, sound](const speech::Clip& clip) {
            if (directory != recordingDirectory_) // another data set was opened during the save
                return;
            // After saveClipList() the data set is a manifest, which does not list the new clip.
            if (clip.label == speech::backgroundLabel)
                backgroundClips_.push_back(clip);
            else
                clips_.addClip(clip, config_.dataPaths != std::vector{directory});
            updateSplitStrategy();
            emit recordingSaved(clip, sound);
        });
}

} // namespace oscilab::gui
