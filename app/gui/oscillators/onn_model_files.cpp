// The members of OnnModel that open and save experiments, networks and images.

#include "app/common/image_file.h"
#include "app/gui/oscillators/onn_model.h"
#include "core/onn/network_file.h"

#include <algorithm>

namespace oscilab::gui {
namespace {

PatternImage readPatternImage(const Path& path, onn::Grid grid, const onn::ImageSettings& settings)
{
    return {path.stem().string(), grid, readImage(path, grid, settings)};
}

} // namespace

Experiment OnnModel::getExperiment() const
{
    OnnConfig config{.trial = settings_, .trialCount = trialCount_};
    config.setDocument(document_);
    return toExperiment(std::move(config));
}

void OnnModel::openExperiment(const Experiment& experiment)
{
    OnnConfig config;
    NetworkDocument document;
    try {
        config = loadConfig<OnnConfig>(experiment, backend_.isOnBoard());
        document = config.makeDocument();
    } catch (const Error& error) {
        return reportError(error);
    }
    // `config.images` may come from crash recovery or a sweep, so they are not marked as saved. The
    // other patterns can be regenerated from the settings.
    for (const PatternImage& storedPattern : document.spec.storedPatterns)
        if (!std::ranges::contains(config.images, storedPattern))
            markPatternsSaved({storedPattern});
    settings_ = config.trial;
    trialCount_ = config.trialCount;
    replaceSpec(std::move(document.spec), std::move(document.drawing));
    requestRecall();
    emit experimentOpened();
}

void OnnModel::openNetwork(const Path& path)
{
    fileWorker_.runJob([path](const Job&) { return onn::loadNetwork(path); },
                       [this, path](onn::Network network) {
                           // The weights from the file are used until the specification changes.
                           learningWorker_.cancelJobs();
                           learnedDocument_ = {NetworkSpec::fromNetwork(network)};
                           if (learnedDocument_.spec.importedWeights)
                               learnedDocument_.spec.weightsPath = path;
                           network_ = std::make_shared<onn::Network>(std::move(network));
                           markPatternsSaved(learnedDocument_.spec.storedPatterns);
                           replaceSpec(learnedDocument_.spec);
                           requestRecall();
                       });
}

void OnnModel::loadDrawing(const Path& path)
{
    imagePath_ = path;
    loadedImage_ = document_.drawing;
    emit imageFileChanged();
    fileWorker_.runJob([path, grid = document_.spec.grid, settings = imageSettings_](
                           const Job&) { return readPatternImage(path, grid, settings); },
                       [this](const PatternImage& image) { setDrawing(loadedImage_ = image); });
}

void OnnModel::learnImages(std::vector<Path> paths)
{
    fileWorker_.runJob(
        [paths = std::move(paths), grid = document_.spec.grid,
         settings = imageSettings_](const Job& job) {
            std::vector<Path> skippedFiles;
            const std::vector<Path> files = listImageFiles(paths, &skippedFiles);
            onn::checkPatternCount(files.size());
            std::vector<PatternImage> images;
            for (const Path& file : files) {
                job.reportProgress("Reading pictures",
                                   1.0 * std::ssize(images) / std::ssize(files));
                images.push_back(readPatternImage(file, grid, settings));
            }
            std::vector<std::string> skippedNames;
            skippedNames.reserve(skippedFiles.size());
            for (const Path& file : skippedFiles)
                skippedNames.push_back(file.filename().string());
            return std::pair(images, skippedNames);
        },
        [this](const std::pair<std::vector<PatternImage>, std::vector<std::string>>& result) {
            const auto& [images, skippedNames] = result;
            std::vector<std::string> duplicateNames;
            editDocument([&](NetworkDocument& document) {
                duplicateNames = document.spec.storeNewPatterns(images);
                document.drawing = images.back();
            });
            if (!duplicateNames.empty())
                emit noticeRaised(tr("Skipped duplicates of stored patterns: %1.")
                                      .arg(formatQuotedList(duplicateNames)),
                                  tr("A higher grid resolution may distinguish them."));
            else if (!skippedNames.empty())
                emit noticeRaised(tr("Skipped files that are not supported images: %1.")
                                      .arg(formatQuotedList(skippedNames)),
                                  tr("Convert any that are images to PNG."));
        });
}

void OnnModel::saveNetwork(const Path& path)
{
    const NetworkSpec& spec = document_.spec;
    if (spec.storedPatterns.empty() && !spec.importedWeights) {
        emit errorOccurred(tr("The network is empty."), tr("Learn a pattern before saving it."));
        return;
    }
    saveWorker_.runJob(
        [path, spec,
         cachedNetwork = spec == learnedDocument_.spec ? network_ : nullptr](const Job& job) {
            const auto network = cachedNetwork
                                     ? cachedNetwork
                                     : std::make_shared<onn::Network>(spec.buildNetwork(job));
            if (onn::isWeightMatrix(path))
                onn::exportWeights(path, network->weights);
            else
                onn::saveNetwork(path, *network);
            return spec.storedPatterns;
        },
        [this, path](const std::vector<PatternImage>& storedPatterns) {
            if (!onn::isWeightMatrix(path))
                markPatternsSaved(storedPatterns);
        });
}

int OnnModel::countUnsavedPatterns() const
{
    return static_cast<int>(
        std::ranges::count_if(document_.spec.storedPatterns, [this](auto& storedPattern) {
            return !std::ranges::contains(savedPatterns_, storedPattern);
        }));
}

void OnnModel::markPatternsSaved(const std::vector<PatternImage>& storedPatterns)
{
    for (const PatternImage& storedPattern : storedPatterns)
        if (!std::ranges::contains(savedPatterns_, storedPattern))
            savedPatterns_.push_back(storedPattern);
}

} // namespace oscilab::gui
