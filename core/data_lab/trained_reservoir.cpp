#include "core/data_lab/trained_reservoir.h"

#include "core/io/json_file.h"
#include "core/io/safetensors.h"
#include "core/settings/resolver.h"

#include <algorithm>
#include <format>

namespace oscilab::data {
namespace {

Json serialiseColumns(const std::vector<std::string>& names, const ColumnScaling& scaling)
{
    return {{"names", names},
            {"means", std::vector(scaling.means.begin(), scaling.means.end())},
            {"deviations", std::vector(scaling.deviations.begin(), scaling.deviations.end())}};
}

void parseColumns(const Json& object, std::vector<std::string>& names, ColumnScaling& scaling)
{
    const auto parseRow = [&](const char* key) -> Eigen::RowVectorXd {
        const auto values = object.at(key).get<std::vector<double>>();
        return Eigen::Map<const Eigen::RowVectorXd>(values.data(), std::ssize(values));
    };
    names = object.at("names").get<std::vector<std::string>>();
    scaling = {parseRow("means"), parseRow("deviations")};
}

bool hasConsistentSizes(const TrainedReservoir& model)
{
    const auto isScalingOf = [](const ColumnScaling& scaling, Index count) {
        return count > 0 && scaling.means.size() == count && scaling.deviations.size() == count &&
               (scaling.deviations.array() > 0).all();
    };
    const Reservoir& reservoir = model.reservoir;
    const Readout& readout = model.readout;
    const Index outputCount = std::ssize(model.outputNames);
    const Index featureCount = reservoir.getFeatureCount() * std::max(model.segmentCount, 1);
    return isScalingOf(model.inputScaling, std::ssize(model.inputNames)) && outputCount > 0 &&
           (model.isClassifier() || isScalingOf(model.outputScaling, outputCount)) &&
           model.horizon >= 0 && reservoir.tapCount > 0 &&
           reservoir.mask.rows() == reservoir.tapCount * std::ssize(model.inputNames) &&
           reservoir.maskBias.size() == reservoir.getNodeCount() &&
           readout.mean.size() == featureCount && readout.gain.size() == featureCount &&
           readout.map.weights.rows() == featureCount &&
           readout.map.weights.cols() == outputCount && readout.map.bias.rows() == 1 &&
           readout.map.bias.cols() == outputCount;
}

} // namespace

void Readout::fitScaling(const Eigen::Ref<const Matrix>& features)
{
    mean = features.colwise().mean();
    RowVector squares = RowVector::Zero(mean.size());
    for (const auto row : features.rowwise())
        squares += (row - mean).cwiseAbs2();
    if (!squares.allFinite())
        throw Error("The device's response diverges.", "Reduce \"feedback\" or \"amplitude\".");
    // A feature that is constant here, but for rounding, must not be amplified.
    const auto deviations = (squares.array() / static_cast<float>(features.rows())).sqrt();
    gain = (deviations > 1e-5F * mean.array().abs() && deviations > 1e-20F)
               .select(deviations.inverse(), 1);
}

Matrix Readout::scaleFeatures(Matrix features) const
{
    for (auto row : features.rowwise())
        row = (row - mean).cwiseProduct(gain);
    return features;
}

Matrix Readout::computeOutputs(const Matrix& scaledFeatures) const
{
    return computeProduct(scaledFeatures, map.weights).rowwise() + map.bias.row(0);
}

void saveTrainedReservoir(const Path& path, const TrainedReservoir& model)
{
    Device device = model.reservoir.device;
    const Json description{{"device", toJson(describeSettings(device))},
                           {"seed", device.noiseSeed},
                           {"taps", model.reservoir.tapCount},
                           {"horizon", model.horizon},
                           {"segments", model.segmentCount},
                           {"inputs", serialiseColumns(model.inputNames, model.inputScaling)},
                           {"outputs", serialiseColumns(model.outputNames, model.outputScaling)}};
    TensorFile file{{{"model", serialiseJson(description)}},
                    {{"feature-mean", model.readout.mean},
                     {"feature-gain", model.readout.gain},
                     {"readout", model.readout.map.weights},
                     {"readout-bias", model.readout.map.bias}}};
    if (model.reservoir.getNodeCount() > 0)
        file.tensors.insert(
            {{"mask", model.reservoir.mask}, {"mask-bias", model.reservoir.maskBias}});
    if (!device.curve.inputMv.empty())
        file.tensors["curve"] = encodeCurve(device.curve);
    writeFile(path, formatSafetensors(file, formats::reservoirModel));
}

TrainedReservoir loadTrainedReservoir(const Path& path)
{
    TensorFile file = parseSafetensors(readFile(path), path.string(), formats::reservoirModel);
    const auto getRow = [&](const char* name) -> RowVector {
        return asRowVector(asSpan(file.tensors[name]));
    };
    TrainedReservoir model{.readout = {getRow("feature-mean"),
                                       getRow("feature-gain"),
                                       {file.tensors["readout"], file.tensors["readout-bias"]}}};
    try {
        const Json description = parseMetadataJson(file, "model");
        parseColumns(description.at("inputs"), model.inputNames, model.inputScaling);
        parseColumns(description.at("outputs"), model.outputNames, model.outputScaling);
        model.horizon = description.at("horizon").get<int>();
        model.segmentCount = description.at("segments").get<int>();
        Reservoir& reservoir = model.reservoir;
        reservoir = makeDelayLine(std::ssize(model.inputNames),
                                  std::clamp(description.at("taps").get<int>(), 0, 1000));
        if (file.tensors.contains("mask"))
            reservoir.mask = file.tensors["mask"];
        reservoir.maskBias = getRow("mask-bias");
        resolveSettings(describeSettings(reservoir.device), description.at("device"));
        reservoir.device.noiseSeed = description.at("seed").get<int>();
        if (file.tensors.contains("curve"))
            reservoir.device.curve = decodeCurve(file.tensors["curve"]);
        if (hasConsistentSizes(model))
            return model;
    } catch (const Json::exception&) {
        // Reported below, with the same error as for inconsistent sizes.
    }
    throw Error(
        std::format(
            "The model \"{}\" is corrupt: it has missing or inconsistent tensors or metadata.",
            path.string()),
        "Copy the file again, or train the model again.");
}

ColumnGroups readModelInputs(const TrainedReservoir& model, const Path& path,
                             const TableOptions& options, const Job& job)
{
    const TableReader reader(path, options);
    std::vector<std::size_t> indices;
    indices.reserve(model.inputNames.size());
    for (const std::string& name : model.inputNames)
        indices.push_back(reader.getColumnIndex(name));
    return readColumnGroups(reader, {indices}, job);
}

} // namespace oscilab::data
