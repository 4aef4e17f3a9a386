#include "core/mlp/perceptron_file.h"

#include "core/base/error.h"
#include "core/mlp/table_schema.h"
#include "core/nn/network_file.h"
#include "core/settings/resolver.h"
#include "core/settings/settings_json.h"

#include <nlohmann/json.hpp>

#include <format>

namespace oscilab::mlp {
namespace {

Settings describeArchitecture(Perceptron& network)
{
    return {{{"activation"}, network.outputActivation, {"linear", "sigmoid"}},
            {{"centred"}, network.centred},
            {{"fixed-point"}, network.fixedPoint}};
}

std::map<std::string, Matrix*> getScalingTensors(Perceptron& network)
{
    return {{"input.offset", &network.inputScaling.offset},
            {"input.unit", &network.inputScaling.unit},
            {"target.offset", &network.targetScaling.offset},
            {"target.unit", &network.targetScaling.unit}};
}

bool isValidScaling(const ColumnScaling& scaling, Index columnCount)
{
    const auto isRowVector = [&](const Matrix& row) {
        return row.rows() == 1 && row.cols() == columnCount;
    };
    return scaling.unit.size() + scaling.offset.size() == 0 ||
           (isRowVector(scaling.offset) && isRowVector(scaling.unit) &&
            scaling.unit.minCoeff() > 0);
}

/// Returns std::nullopt if the tensor shapes in `file` are inconsistent.
std::optional<Perceptron> parsePerceptron(const TensorFile& file)
{
    Perceptron network;
    resolveSettings(describeArchitecture(network), parseMetadataJson(file, "form"));
    const nn::Network layers = nn::loadNetwork(file, "layers");
    for (const nn::Layer& layer : layers)
        network.layers.push_back(std::get<nn::DenseLayer>(layer));
    for (const auto& [name, tensor] : getScalingTensors(network))
        if (file.tensors.contains(name))
            *tensor = file.tensors.at(name);

    if (layers.empty())
        return std::nullopt;
    const NetworkShape shape = network.getShape();
    if (shape.front() < 1 || std::ranges::max(shape) > maxLayerWidth ||
        !nn::computeOutputWidth(layers, shape.front()) ||
        !isValidScaling(network.inputScaling, shape.front()) ||
        !isValidScaling(network.targetScaling, shape.back()))
        return std::nullopt;
    if (file.metadata.contains("columns")) {
        network.schema =
            std::make_shared<const TableSchema>(parseSchema(parseMetadataJson(file, "columns")));
        if (getEncodedWidth(network.schema->inputs) != shape.front() ||
            getEncodedWidth(network.schema->targets) != shape.back())
            return std::nullopt;
    }
    return network;
}

} // namespace

void savePerceptron(const Path& path, const Perceptron& network, TrainingSettings trainingSettings)
{
    Perceptron saved = network;
    TensorFile file;
    nn::storeNetwork({saved.layers.begin(), saved.layers.end()}, "layers", file);
    file.metadata["form"] = serialiseJson(toJson(describeArchitecture(saved)));
    file.metadata["training"] = serialiseJson(toJson(describeSettings(trainingSettings)));
    if (saved.schema)
        file.metadata["columns"] = serialiseSchema(*saved.schema);
    for (const auto& [name, tensor] : getScalingTensors(saved))
        if (tensor->size() > 0)
            file.tensors[name] = *tensor;
    writeFile(path, formatSafetensors(file, formats::perceptron));
}

Perceptron loadPerceptron(const Path& path)
{
    const TensorFile file = parseSafetensors(readFile(path), path.string(), formats::perceptron);
    std::optional<Perceptron> network;
    try {
        network = parsePerceptron(file);
    } catch (const std::exception&) {
        network.reset(); // an entry is missing or has the wrong type
    }
    if (!network)
        throw Error(std::format("The perceptron file \"{}\" is corrupt.", path.string()),
                    "Retrain the network and save it again.");
    return *network;
}

} // namespace oscilab::mlp
