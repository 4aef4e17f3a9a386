#include "core/speech/model.h"

#include "core/assets/assets.h"
#include "core/audio/audio_reader.h"
#include "core/base/error.h"
#include "core/experiment/migrations.h"
#include "core/nn/network_file.h"
#include "core/reservoir/measured_curve.h"
#include "core/settings/resolver.h"
#include "core/settings/settings_json.h"
#include "core/speech/streaming_features.h"

#include <nlohmann/json.hpp>

#include <format>

namespace oscilab::speech {
namespace {

Settings describeStoredSettings(TrainingSettings& settings)
{
    // The stored preset is only a name: it must not set the defaults of keys that a file lacks.
    return concatSettings({{makePresetSetting(settings.preset)},
                           omitSettings(describeSettings(settings), {"preset"})});
}

bool hasOutputPerLabel(const nn::Network& network, const Model& model, bool isStream)
{
    const Index featureCount = FrontEnd(model.settings.frontEnd).getFeatureCount();
    if (network.empty() || !std::holds_alternative<nn::DenseLayer>(network.back()))
        return false;
    if (!isStream)
        return nn::findLayerIndices<nn::SegmentPool>(network).size() == 1 &&
               nn::computeOutputWidth(network, featureCount) >= std::ssize(model.labels);
    double stride = 1; // a corrupt file could overflow an integer
    for (const std::size_t index : nn::findLayerIndices<nn::FrameStack>(network))
        stride *= std::get<nn::FrameStack>(network[index]).stride;
    return model.settings.frontEnd.features == FeatureKind::Mfcc && nn::isStreamable(network) &&
           stride <= 64 &&
           nn::computeOutputWidth(network, featureCount + FeatureStream::levelFeatureCount) >
               std::ssize(model.labels);
}

Model parseModel(std::string_view bytes, std::string_view name)
{
    const TensorFile file = parseSafetensors(bytes, name, formats::speechModel);
    std::string errorCause = "its network structure is inconsistent with its labels or settings.";
    try {
        Model model;
        resolveSettings(
            describeStoredSettings(model.settings),
            migrateSpeechModelSettings(parseMetadataJson(file, "settings"),
                                       parseMetadataJson(file, "format_version").get<int>()));
        model.labels = parseMetadataJson(file, "labels");
        model.clipCount =
            static_cast<int>(std::clamp(parseMetadataJson(file, "clips").get<double>(), 0.0, 1e9));
        model.credits = file.metadata.at("credits");
        if (const auto curve = file.tensors.find("curve"); curve != file.tensors.end())
            model.settings.device.curve = decodeCurve(curve->second);
        model.network = nn::loadNetwork(file, "network");
        model.baseline = nn::loadNetwork(file, "baseline");
        if (model.labels.size() >= 2 &&
            hasOutputPerLabel(model.network, model, isContinuous(model.settings)) &&
            (model.baseline.empty() || hasOutputPerLabel(model.baseline, model, false)))
            return model;
    } catch (const Error& error) {
        errorCause = error.getCause();
    } catch (const Json::exception&) {
        errorCause = "its JSON metadata has an invalid type.";
    } catch (const std::out_of_range&) {
        errorCause = "a required metadata key or tensor is missing.";
    }
    throw Error(std::format("\"{}\" is a corrupt speech model: {}", name, errorCause),
                "Copy the file again, or retrain the model.");
}

} // namespace

void checkModelPath(const Path& path)
{
    if (hasAudioExtension(path) || getLowercaseExtension(path) == ".csv")
        throw Error(
            std::format(
                "Invalid model path \"{}\": its extension is that of an audio file or a manifest.",
                path.string()),
            "Use the extension .safetensors.");
}

void saveModel(const Path& path, const Model& model)
{
    checkModelPath(path);
    TrainingSettings settings = model.settings;
    TensorFile file{{{"settings", serialiseJson(toJson(describeStoredSettings(settings)))},
                     {"labels", serialiseJson(model.labels)},
                     {"clips", std::to_string(model.clipCount)},
                     {"credits", model.credits}}};
    if (!settings.device.curve.inputMv.empty())
        file.tensors["curve"] = encodeCurve(settings.device.curve);
    nn::storeNetwork(model.network, "network", file);
    nn::storeNetwork(model.baseline, "baseline", file);
    writeFile(path, formatSafetensors(file, formats::speechModel));
}

Model loadModel(const Path& path)
{
    return parseModel(readFile(path), path.string());
}

Model starterModel()
{
    return parseModel(getResources().at("models/starter.safetensors"), "the starter model");
}

} // namespace oscilab::speech
