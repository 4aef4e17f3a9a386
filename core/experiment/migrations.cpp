#include "core/experiment/migrations.h"

#include <algorithm>
#include <ranges>

namespace oscilab {
namespace {

/// The settings of each kind in format version 1, in the order in which they were saved.
std::vector<std::string> getVersion1Keys(const std::string& kind)
{
    static const std::map<std::string, std::string> keysByKind{
        {"mlp", "task preset delay step examples update points target-columns layers hidden "
                "hidden-2 hidden-3 activation seed compare curve design fold"},
        {"onn", "set patterns rows columns rule weight-bits damage amount seed model soft-start "
                "locking noise spread coupling duration trials"},
        {"reservoir",
         "task device mg-bias mg-scale mg-exponent operating-point tanh-bias tanh-saturation "
         "bias-current amplitude relaxation-time critical-current resistance prefactor feedback "
         "feedback-offset device-noise node-length sub-steps nodes lag seed mask mask-bias steps "
         "folds all-folds penalty probe"},
        {"speech",
         "example seed noise features level floor colour-removed denoise wavelet levels rule "
         "threshold scale low-cut high-cut voice-contrast pause margin longest-word window hop "
         "bands device mg-bias mg-scale mg-exponent operating-point tanh-bias tanh-saturation "
         "bias-current amplitude relaxation-time critical-current resistance prefactor sub-step "
         "sub-steps feedback feedback-offset device-noise min-confidence"},
        {"training",
         "preset classifier nodes fit passes context segments penalty epochs augment seed features "
         "rate level floor colour-removed denoise wavelet levels rule threshold scale low-cut "
         "high-cut voice-contrast pause margin longest-word window hop bands coefficients device "
         "mg-bias mg-scale mg-exponent operating-point tanh-bias tanh-saturation bias-current "
         "amplitude relaxation-time critical-current resistance prefactor sub-step sub-steps "
         "feedback feedback-offset device-noise test folds by"},
    };
    if (!keysByKind.contains(kind))
        return {};
    return keysByKind.at(kind) | std::views::split(' ') |
           std::ranges::to<std::vector<std::string>>();
}

/// Version 1 did not record which settings were overrides. Oscilab listed all of them, and a person
/// only a few.
bool listsDefaults(const Experiment& experiment)
{
    const std::size_t keyCount = getVersion1Keys(experiment.kind).size();
    // A saved sweep over a preset omitted what the preset sets, and the rest were overrides.
    const bool sweepsPreset = std::ranges::any_of(experiment.sweep.axes, [](const SweepAxis& axis) {
        return axis.key == "preset" || axis.key == "task" || axis.key == "device" ||
               axis.key == "set";
    });
    return sweepsPreset ? experiment.settings.size() >= keyCount
                        : 2 * experiment.settings.size() > keyCount;
}

/// The values that were implied before the oscillator had a threshold, a drive limit and noise in
/// training, and before a ridge readout rejected other sounds.
Json getImpliedSettings(const std::string& kind)
{
    Json settings{{"below-threshold", "mirror"}, {"drive-limit", 0.0}};
    if (kind == "training")
        settings.update({{"training-snr", 200.0}, {"reject", false}});
    return settings;
}

/// Overrides each of `values` that `experiment` does not list.
void addOverrides(Experiment& experiment, const Json& values)
{
    for (const auto& item : values.items()) {
        experiment.settings[item.key()] = experiment.settings.value(item.key(), item.value());
        if (experiment.overriddenKeys)
            experiment.overriddenKeys->insert(item.key());
    }
}

Experiment addImpliedSettings(Experiment experiment)
{
    experiment.migrationNotice = describeRevisedResult(experiment);
    // A speech experiment takes its device from its model, which has a migration of its own.
    if (experiment.kind == "reservoir" || experiment.kind == "training")
        addOverrides(experiment, getImpliedSettings(experiment.kind));
    return experiment;
}

/// An oscillator network's weights had one scale.
Experiment addGlobalScaling(Experiment experiment)
{
    if (experiment.kind == "onn")
        addOverrides(experiment, {{"scaling", "global"}});
    return experiment;
}

} // namespace

std::string describeRevisedResult(const Experiment& experiment)
{
    if (experiment.kind == "speech" && !experiment.files.contains("model"))
        return "The starter model has been retrained since this file was saved.";
    if (experiment.kind == "reservoir" && experiment.settings.value("task", Json()) == "memory")
        return "When this file was saved, memory capacity included chance correlation.";
    return {};
}

Experiment migrateExperiment(Experiment experiment, int version)
{
    if (version < 2 && !experiment.overriddenKeys && listsDefaults(experiment))
        experiment.overriddenKeys.emplace();
    if (version < 4)
        experiment = addGlobalScaling(std::move(experiment));
    return version < 3 ? addImpliedSettings(std::move(experiment)) : experiment;
}

Experiment migrateDriveExperiment(Experiment experiment, int manifestVersion)
{
    return manifestVersion < 2 ? addImpliedSettings(std::move(experiment)) : experiment;
}

Experiment migrateLessonExperiment(Experiment experiment, int lessonVersion)
{
    if (lessonVersion < 3)
        experiment = addGlobalScaling(std::move(experiment));
    return lessonVersion < 2 ? addImpliedSettings(std::move(experiment)) : experiment;
}

Json migrateSpeechModelSettings(Json settings, int modelVersion)
{
    if (modelVersion < 3)
        settings.update(getImpliedSettings("training"));
    return settings;
}

Json migrateNetworkLearning(Json settings, int networkVersion)
{
    if (networkVersion < 2)
        settings["scaling"] = "global";
    return settings;
}

std::string formatVersion1Sweep(Experiment expanded, const Json& version1Defaults)
{
    Json addedSettings = std::exchange(expanded.settings, Json::object());
    for (const std::string& key : getVersion1Keys(expanded.kind)) {
        if (addedSettings.contains(key))
            expanded.settings[key] = addedSettings[key];
        addedSettings.erase(key);
    }
    for (const auto& item : addedSettings.items())
        if (item.value() != version1Defaults[item.key()])
            return {};
    expanded.files.clear();
    expanded.overriddenKeys.reset();
    expanded.title.clear();
    expanded.sweep.metricKey.clear();
    return serialiseJson(toJson(expanded, {}));
}

} // namespace oscilab
