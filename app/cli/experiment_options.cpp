#include "app/cli/experiment_options.h"

#include "app/cli/console.h"
#include "core/catalog/catalog.h"
#include "core/io/json_file.h"
#include "core/io/output_directory.h"
#include "core/io/temporary_directory.h"

#include <QCoreApplication>
#include <QProcess>

#include <algorithm>
#include <format>
#include <ranges>

namespace oscilab::cli {
namespace {

constexpr int renderTimeoutMs = 300'000;

std::pair<std::string, std::string> parseKeyValue(const std::string& text)
{
    const auto equalsOffset = text.find('=');
    if (equalsOffset == text.npos)
        throw UsageError(std::format("\"{}\" has no value.", text), "Write key=value.");
    return {text.substr(0, equalsOffset), text.substr(equalsOffset + 1)};
}

} // namespace

void ExperimentOptions::addOptionsTo(Command& command, const std::string& help)
{
    command.addArgument("experiment", source_, help);
    command.addOption("--set", "KEY=VALUE", "Override a setting.", [this](const std::string& text) {
        settings_.push_back(parseKeyValue(text));
    });
    command.addOption("--file", "ROLE=PATH", "Specify an input file, such as data=DIR.",
                      [this](const std::string& text) {
                          const auto [role, path] = parseKeyValue(text);
                          files_[role].emplace_back(path);
                      });
    command.addOption("--content", content_, "JSON",
                      "The experiment's \"content\" object, such as drawings.");
    command.addOption("--seed", "N", "The same as --set seed=N.",
                      [this](const std::string& seed) { settings_.emplace_back("seed", seed); });
}

Experiment ExperimentOptions::resolveExperiment(const std::string& engineName) const
{
    const bool isKind =
        !is_regular_file(source_) && std::ranges::contains(listExperimentKinds(), source_.string());
    return applyOverrides(isKind ? Experiment{source_.string()} : loadExperiment(source_),
                          engineName);
}

std::optional<SavedRun> ExperimentOptions::loadStoredRun() const
{
    return is_regular_file(source_) ? loadRunIfPresent(source_) : std::nullopt;
}

Experiment ExperimentOptions::applyOverrides(Experiment experiment,
                                             const std::string& engineName) const
{
    // So that a preset override also sets the settings that the file left at their defaults.
    if (!settings_.empty() || !files_.empty())
        experiment = reduceToOverrides(getRunnerFactory(experiment.kind, engineName), experiment);
    for (const auto& [key, value] : settings_)
        experiment.settings[key] = value;
    for (const auto& [role, path] : files_)
        experiment.files[role] = path;
    if (!content_.empty())
        experiment.content = parseJson(content_, "--content");
    return experiment;
}

std::map<std::string, std::string> ExperimentOptions::listGivenOptions() const
{
    std::map<std::string, std::string> options;
    for (const std::string& key : settings_ | std::views::keys)
        options[key] = "--set " + key;
    for (const std::string& role : files_ | std::views::keys)
        options[role] = "--file " + role;
    return options;
}

void ExperimentOptions::requireActiveOptions(const Experiment& experiment) const
{
    const auto runner = makeRunner(experiment);
    for (const auto& [key, option] : listGivenOptions())
        requireActive(getSetting(runner->getSettings(), key), option);
    requireUsedContent(runner->getContent());
}

void ExperimentOptions::requireUsedContent(const Json& usedContent) const
{
    if (!content_.empty() && usedContent.empty())
        throw UsageError("--content has no effect in this configuration.",
                         "It has an effect only on the drawings that a run uses.");
}

void RunOutputs::addOptionsTo(Command& command, bool includesRunOptions)
{
    if (includesRunOptions) {
        command.addOption("--save", runPath_, "FILE", "Save the settings and results as JSON.");
        command.addOption("--report", reportPath_, "FILE", "Write a report, as .html or .pdf.");
        command.addOption("--arrays", arrayDirectory_, "DIR",
                          "Write each array into this directory.");
        command.addSettings(
            {Setting({"array-format", "", "", "The file format of the exported arrays."},
                     arrayFormat_, {"npy", "csv"})
                 .withCondition("with --arrays", [this] { return !arrayDirectory_.empty(); })});
    }
    command.addOption("--figures", exportRequest_.figureDirectory, "DIR",
                      "Write each figure into this directory.");
    Settings figureSettings = withCondition(
        describeSettings(exportRequest_), "with --figures or --report", [this, includesRunOptions] {
            return !includesRunOptions || !reportPath_.empty() ||
                   !exportRequest_.figureDirectory.empty();
        });
    addCondition(figureSettings, {"figure-format"}, "with --figures",
                 [this] { return !exportRequest_.figureDirectory.empty(); });
    command.addSettings(figureSettings);
    figureStyles_.addOptionTo(command);
}

void RunOutputs::checkPaths(std::vector<Path> inputs, const Experiment& experiment)
{
    if (figureStyles_.isGiven() && runPath_.empty() && reportPath_.empty() &&
        exportRequest_.figureDirectory.empty())
        throw UsageError("--figure-style has no effect in this configuration.",
                         "It has an effect only with --figures, --report or --save.");
    inputs_ = std::move(inputs);
    std::ranges::copy(experiment.getInputPaths(), std::back_inserter(inputs_));
    if (!runPath_.empty()) {
        checkOutputFile(runPath_, formats::experiment, inputs_);
        inputs_.emplace_back(runPath_);
    }
    if (!reportPath_.empty()) {
        checkReportPath(reportPath_, inputs_);
        inputs_.emplace_back(reportPath_);
    }
    for (const std::string& directory : {arrayDirectory_, exportRequest_.figureDirectory})
        if (!directory.empty())
            checkOutputDirectory(directory);
}

bool RunOutputs::omitExistingOutputs()
{
    bool hasOmitted = false;
    for (std::string* path :
         {&runPath_, &reportPath_, &arrayDirectory_, &exportRequest_.figureDirectory}) {
        if (keepExistingOutput(*path)) {
            path->clear();
            hasOmitted = true;
        }
    }
    return hasOmitted;
}

void RunOutputs::writeRun(const SavedRun& run) const
{
    SavedRun styledRun = copyWithoutArrays(run);
    // A misspelt figure name is known only now, and must not discard the results.
    std::exception_ptr styleError;
    try {
        styledRun.experiment.figureStyles =
            figureStyles_.applyOverrides(run.experiment.figureStyles, run.result.figures);
    } catch (const UsageError&) {
        styleError = std::current_exception();
    }
    if (!runPath_.empty())
        saveRun(runPath_, styledRun);
    if (!arrayDirectory_.empty())
        saveArrays(arrayDirectory_, run, arrayFormat_ == ArrayFormat::Npy ? ".npy" : ".csv",
                   inputs_);
    if (styleError)
        std::rethrow_exception(styleError);
    if (reportPath_.empty() && exportRequest_.figureDirectory.empty())
        return;
    if (styledRun.experiment.title.empty())
        styledRun.experiment.title = run.experiment.kind;
    renderRuns({std::move(styledRun)}, reportPath_);
}

void RunOutputs::renderRuns(std::vector<SavedRun> runs, const Path& report) const
{
    const std::vector<Figure> figures = overlayFigures(runs);
    const FigureStyles styles = figureStyles_.applyOverrides(mergeFigureStyles(runs), figures);
    warnAboutOmittedValues(styles, figures);
    std::optional<OutputDirectory> figureDirectory;
    if (!exportRequest_.figureDirectory.empty())
        figureDirectory.emplace(exportRequest_.figureDirectory);
    ExportRequest request = exportRequest_;
    const TemporaryDirectory runDirectory;
    for (SavedRun& run : runs) {
        run.experiment.figureStyles = styles;
        request.runPaths.push_back(runDirectory.getPath() /
                                   std::format("{}.json", request.runPaths.size()));
        saveRun(request.runPaths.back(), run);
    }
    request.reportPath = report;
    QStringList arguments{"--export", "--"};
    std::ranges::transform(toArguments(request), std::back_inserter(arguments),
                           QString::fromStdString);

    int argumentCount = 0;
    const QCoreApplication application(argumentCount, nullptr);
    QProcess guiProcess;
    auto environment = QProcessEnvironment::systemEnvironment();
    environment.insert("QT_QPA_PLATFORM", "offscreen");
    guiProcess.setProcessEnvironment(environment);
    guiProcess.start(QCoreApplication::applicationDirPath() + "/oscilab", arguments);
    if (!guiProcess.waitForStarted())
        throw Error("The executable oscilab, which renders the figures, could not be started from "
                    "the directory of oscilab-cli.",
                    "Build or install both executables.");
    if (!guiProcess.waitForFinished(renderTimeoutMs) && guiProcess.state() != QProcess::NotRunning)
        throw Error("Rendering the figures timed out after five minutes.",
                    "Render fewer runs at once, or reduce the figure size.");
    if (guiProcess.exitStatus() != QProcess::NormalExit || guiProcess.exitCode() != 0)
        throw Error("The figures could not be rendered.",
                    guiProcess.readAllStandardError().trimmed().toStdString());
}

void checkReportPath(const Path& report, std::span<const Path> inputs)
{
    checkOutputFile(
        report, selectFormatByExtension(report, std::array{formats::html, formats::pdf}), inputs);
}

Command::Result toCommandResult(const SavedRun& run)
{
    Json json{{"kind", run.experiment.kind}};
    std::vector<std::vector<std::string>> rows;
    for (const MetricDescriptor& metric : run.metrics) {
        const auto value = run.result.values.find(metric.key);
        json[metric.key] = value == run.result.values.end() ? Json() : Json(value->second);
        if (value != run.result.values.end())
            rows.push_back({metric.label, std::format("{:.6g}", value->second)});
    }
    json.update({{"summary", run.result.summary}, {"engine", run.engine}});
    return makeCommandResult(std::move(json), run.result.summary + "\n" + formatTable(rows));
}

} // namespace oscilab::cli
