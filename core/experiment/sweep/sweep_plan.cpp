#include "core/experiment/sweep/sweep_plan.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/experiment/migrations.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace oscilab {
namespace {

std::string hashToLetters(const std::string& text)
{
    RandomGenerator hash(0);
    for (const unsigned char byte : text)
        hash = RandomGenerator(hash.nextUint64(), byte);
    std::string letters(8, ' ');
    for (char& letter : letters)
        letter = static_cast<char>('a' + hash.sampleIndex(26));
    return letters;
}

} // namespace

SweepPlan::SweepPlan(RunnerFactory factory, const Experiment& source, std::string engineName)
    : factory_(std::move(factory)),
      explicitExperiment_(reduceToOverrides(factory_, source)),
      engineName_(std::move(engineName))
{
    if (source.sweep.axes.empty() || source.sweep.axes.size() > 2)
        throw Error("A sweep requires 1 or 2 axes.",
                    "Add a \"sweep\" to the experiment, or use --axis.");
    const auto runner = loadRunner(factory_, source);
    fullExperiment_ = expandExperiment(factory_, source);
    explicitExperiment_.sweep = {};
    metrics_ = runner->getMetrics();

    for (std::size_t axisIndex = 0; axisIndex < getAxes().size(); ++axisIndex)
        checkAxis(axisIndex, *runner);
    if (std::int64_t{getAxisLength(0)} * getAxisLength(1) * getSeedCount() > maxPointCount)
        throw Error(std::format("The sweep exceeds the limit of {} runs.", maxPointCount),
                    "Use fewer \"steps\" or \"seeds\".");
    firstSeed_ = fullExperiment_.settings["seed"].get<int>();
    getSetting(runner->getSettings(), "seed").setValue(firstSeed_ + (getSeedCount() - 1.0));

    for (std::size_t axisIndex = 0; axisIndex < getAxes().size(); ++axisIndex)
        removePresetDependentSettings(axisIndex);

    auto keys = metrics_ | std::views::transform(&MetricDescriptor::key) |
                std::ranges::to<std::vector<std::string>>();
    if (!fullExperiment_.sweep.metricKey.empty() &&
        !std::ranges::contains(keys, fullExperiment_.sweep.metricKey))
        throw Error(std::format("Invalid value {} for the sweep's \"measure\".",
                                fullExperiment_.sweep.metricKey),
                    std::format("Specify one of {}.", joinText(keys, "|")));
    version1Defaults_ =
        loadRunner(factory_, migrateExperiment({fullExperiment_.kind}, 1))->toExperiment().settings;
    contentFingerprint_ = hashToLetters(serialiseJson(fullExperiment_.content));
    for (const int point : listRepresentativePoints()) {
        const auto pointRunner = makePointRunner(point);
        for (const Setting& setting : pointRunner->getSettings())
            if (setting.isActive())
                activeKeys_.insert(setting.getMetadata().key);
    }
    for (const SweepAxis& axis : getAxes())
        requireActive(axis.key, std::format("The axis \"{}\"", axis.key));
}

void SweepPlan::checkAxis(std::size_t axisIndex, ExperimentRunner& runner)
{
    auto& [key, values] = fullExperiment_.sweep.axes[axisIndex];
    if (key == "seed" || (axisIndex == 1 && key == getAxes()[0].key))
        throw Error(std::format("The sweep already varies \"{}\".", key),
                    "Choose another setting for this axis.");
    const Settings settings = runner.getSettings();
    const Setting& setting = getSetting(settings, key);
    if (!setting.isNumeric())
        throw Error(std::format("\"{}\" is a file or a text, which cannot be swept.", key),
                    "Choose another setting for this axis.");
    for (const std::string& value : std::exchange(values, {})) {
        const auto number = parseNumber(value);
        if (number && setting.getKind() == Setting::Kind::Integer)
            setting.setValue(std::round(*number));
        else
            setting.parseValue(value);
        if (!std::ranges::contains(values, setting.formatValue()))
            values.push_back(setting.formatValue());
    }
    const SettingMetadata& text = setting.getMetadata();
    axisTitles_.push_back(text.unit.empty() ? text.label
                                            : std::format("{} ({})", text.label, text.unit));
}

/// One point for each choice and for both extremes of a number: between them, no other setting
/// changes its default or becomes active.
std::vector<int> SweepPlan::listRepresentativePoints() const
{
    const auto listIndices = [this](std::size_t axisIndex) {
        auto indices =
            std::views::iota(0, getAxisLength(axisIndex)) | std::ranges::to<std::vector>();
        if (axisIndex >= getAxes().size() || !parseNumber(getAxes()[axisIndex].values[0]))
            return indices;
        const auto [lowest, highest] = std::ranges::minmax(indices, {}, [&](int shardIndex) {
            return parseNumber(getAxes()[axisIndex].values[shardIndex]);
        });
        return std::vector{lowest, highest};
    };
    std::vector<int> points;
    for (const int firstAxisIndex : listIndices(0))
        for (const int secondAxisIndex : listIndices(1))
            points.push_back(getPointIndex(firstAxisIndex, secondAxisIndex, 0));
    return points;
}

/// Settings are compared with the defaults of format version 1, which never change: a later setting
/// at its initial default adds nothing, and a later change of a default is seen.
std::string SweepPlan::formatActiveSettings(Settings settings) const
{
    std::erase_if(settings, std::not_fn(&Setting::isActive));
    const Json values = toJson(settings);
    std::map<std::string, std::string> textsByKey;
    for (const auto& item : values.items())
        if (item.value() != version1Defaults_.value(item.key(), Json()))
            textsByKey[item.key()] = serialiseJson(item.value());
    std::string text;
    for (const auto& [key, valueText] : textsByKey)
        text += std::format("{}={} ", key, valueText);
    return text;
}

std::string SweepPlan::formatSweepOutline() const
{
    std::string text = serialiseJson(toJson({.kind = fullExperiment_.kind,
                                             .content = fullExperiment_.content,
                                             .sweep = {getAxes(), getSeedCount()}},
                                            {}));
    for (const int point : listRepresentativePoints())
        text += formatActiveSettings(makePointRunner(point)->getSettings()) + '\n';
    return text;
}

InputPaths SweepPlan::getActiveFiles() const
{
    InputPaths files = fullExperiment_.files;
    std::erase_if(files, [this](const auto& entry) { return !isActive(entry.first); });
    return files;
}

const std::vector<InputRecord>& SweepPlan::getInputs(const Job& job) const
{
    const std::scoped_lock lock(inputCache_->mutex);
    if (!inputCache_->records)
        inputCache_->records = recordInputs(*makePointRunner(0), getActiveFiles(), job);
    return *inputCache_->records;
}

std::string SweepPlan::computePointFingerprint(ExperimentRunner& runner) const
{
    Settings settings = omitSettings(runner.getSettings(), {"seed"});
    std::string text = engineName_ + fullExperiment_.kind + contentFingerprint_;
    for (const InputRecord& input : getInputs())
        if (getSetting(settings, input.role).isActive())
            text += input.role + input.hash;
    return "v2-" + hashToLetters(text + formatActiveSettings(std::move(settings)));
}

std::string SweepPlan::computeFingerprint() const
{
    std::string text = engineName_;
    for (const InputRecord& input : getInputs())
        text += input.role + input.hash;
    return "v2-" + hashToLetters(text + formatSweepOutline());
}

std::string SweepPlan::computeVersion1Fingerprint(const SweepSpec& sweep) const
{
    Experiment source = explicitExperiment_;
    source.sweep = sweep;
    source.figureStyles.clear();
    const SweepPlan plan(factory_, source, engineName_);
    std::string filesText;
    for (const auto& [role, paths] : fullExperiment_.files)
        for (const Path& path : paths)
            filesText += role + makePointRunner(0)->computeInputIdentity(role, path);
    const Json defaults =
        expandExperiment(
            factory_,
            migrateExperiment({.kind = fullExperiment_.kind, .files = fullExperiment_.files}, 1))
            .settings;
    const std::string text = formatVersion1Sweep(plan.fullExperiment_, defaults);
    return text.empty() ? "" : hashToLetters(engineName_ + filesText + text);
}

void SweepPlan::requireActive(const std::string& key, std::string_view option) const
{
    if (activeKeys_.contains(key))
        return;
    const auto runner = makePointRunner(0);
    oscilab::requireActive(getSetting(runner->getSettings(), key), option);
}

void SweepPlan::removePresetDependentSettings(std::size_t axisIndex)
{
    const auto defaultRunner = factory_();
    if (!getSetting(defaultRunner->getSettings(), getAxes()[axisIndex].key).isPreset())
        return;
    for (int valueIndex = 0; valueIndex < getAxisLength(axisIndex); ++valueIndex) {
        const auto runner = makePointRunner(axisIndex == 0 ? getPointIndex(valueIndex, 0, 0)
                                                           : getPointIndex(0, valueIndex, 0));
        const Json settings = toJson(runner->getSettings());
        for (const auto& item : settings.items())
            if (fullExperiment_.settings.value(item.key(), Json()) != item.value() &&
                !std::ranges::contains(getAxes(), item.key(), &SweepAxis::key))
                fullExperiment_.settings.erase(item.key());
        const std::vector<MetricDescriptor> metrics = runner->getMetrics();
        for (std::size_t i = 0; i < metrics.size(); ++i)
            if (metrics[i].label != metrics_[i].label)
                metrics_[i] = {metrics_[i].key, "Each point's own " + metrics_[i].key};
    }
}

int SweepPlan::getAxisLength(std::size_t axisIndex) const
{
    return axisIndex < getAxes().size() ? static_cast<int>(getAxes()[axisIndex].values.size()) : 1;
}

int SweepPlan::getPointIndex(int firstAxisIndex, int secondAxisIndex, int seedIndex) const
{
    return (firstAxisIndex * getAxisLength(1) + secondAxisIndex) * getSeedCount() + seedIndex;
}

std::vector<std::string> SweepPlan::getCoordinates(int point) const
{
    std::vector<std::string> values{getAxes()[0].values[point / getSeedCount() / getAxisLength(1)]};
    if (getAxes().size() == 2)
        values.push_back(getAxes()[1].values[point / getSeedCount() % getAxisLength(1)]);
    values.push_back(std::to_string(firstSeed_ + point % getSeedCount()));
    return values;
}

Experiment SweepPlan::makePointExperiment(int point) const
{
    Experiment experiment = explicitExperiment_;
    const std::vector<std::string> values = getCoordinates(point);
    for (std::size_t axisIndex = 0; axisIndex < getAxes().size(); ++axisIndex)
        experiment.settings[getAxes()[axisIndex].key] = values[axisIndex];
    experiment.settings["seed"] = values.back();
    return experiment;
}

std::unique_ptr<ExperimentRunner> SweepPlan::makePointRunner(int point,
                                                             const InputPaths& files) const
{
    Experiment experiment = makePointExperiment(point);
    for (const auto& [role, paths] : files)
        experiment.files[role] = paths;
    return loadRunner(factory_, experiment);
}

std::vector<int> SweepPlan::computeRunOrder(int shardIndex, int shardCount) const
{
    struct SweepLoop {
        int iterationCount;
        int stride;
        std::ptrdiff_t reusedStageCount = 0;
    };
    // On a tie the seed varies slowest, so the full grid is covered first and further seeds refine
    // it.
    std::array loops{SweepLoop{getSeedCount(), 1},
                     SweepLoop{getAxisLength(0), getPointIndex(1, 0, 0)},
                     SweepLoop{getAxisLength(1), getSeedCount()}};
    const std::vector<std::string> keys = makePointRunner(0)->getStageKeys();
    for (SweepLoop& loop : loops) {
        const auto changedKeys =
            makePointRunner((loop.iterationCount - 1) * loop.stride)->getStageKeys();
        loop.reusedStageCount = std::ranges::mismatch(keys, changedKeys).in1 - keys.begin();
    }
    std::ranges::stable_sort(loops, {}, &SweepLoop::reusedStageCount);

    const std::int64_t shard = (shardIndex + shardCount - 1) % shardCount;
    std::vector<int> points;
    for (auto iteration = shard * getPointCount() / shardCount;
         iteration < (shard + 1) * getPointCount() / shardCount; ++iteration)
        points.push_back(static_cast<int>(
            iteration / loops[2].iterationCount / loops[1].iterationCount * loops[0].stride +
            iteration / loops[2].iterationCount % loops[1].iterationCount * loops[1].stride +
            iteration % loops[2].iterationCount * loops[2].stride));
    return points;
}

} // namespace oscilab
