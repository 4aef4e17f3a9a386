#include "core/nn/network_file.h"

#include "core/base/error.h"
#include "core/settings/resolver.h"
#include "core/settings/settings_json.h"

#include <nlohmann/json.hpp>

#include <format>

namespace oscilab::nn {
namespace {

constexpr Index maxChannelCount = 1 << 20;

/// The serialised fields of a layer.
struct LayerFields {
    Settings settings;
    std::map<std::string, Matrix*> tensors;
};

LayerFields getLayerFields(Layer& layer)
{
    if (auto* stack = std::get_if<FrameStack>(&layer))
        return {{{{"taps"}, stack->tapCount, 1, 1024},
                 {{"spacing"}, stack->spacing, 1, 1024},
                 {{"stride"}, stack->stride, 1, 1024},
                 {{"centred"}, stack->centred},
                 {{"delay"}, stack->delay, 0, 1024}}};
    if (auto* dense = std::get_if<DenseLayer>(&layer))
        return {{}, {{"weights", &dense->weights}, {"bias", &dense->bias}}};
    if (auto* norm = std::get_if<NormalisationLayer>(&layer))
        return {{{{"fixed"}, norm->fixed}},
                {{"mean", &norm->mean},
                 {"variance", &norm->variance},
                 {"scale", &norm->scale},
                 {"shift", &norm->shift}}};
    if (auto* oscillator = std::get_if<OscillatorLayer>(&layer))
        return {
            {{{"isolated"}, oscillator->isolated}, {{"softening"}, oscillator->softening, 0, 10}}};
    if (auto* dropout = std::get_if<Dropout>(&layer))
        return {{{{"rate"}, dropout->rate, 0, 0.9}}};
    if (auto* pool = std::get_if<MaxPool>(&layer))
        return {{{{"size"}, pool->size, 1, 1024}}};
    if (auto* pool = std::get_if<SegmentPool>(&layer))
        return {{{{"segments"}, pool->segmentCount, 1, 64}}};
    return {};
}

template <std::size_t Kind = 0>
Layer createLayer(const std::string& name)
{
    if constexpr (Kind == std::variant_size_v<Layer>)
        throw Error(std::format("Unknown layer kind \"{}\".", name), "Update Oscilab.");
    else if (name == std::variant_alternative_t<Kind, Layer>::name)
        return Layer(std::in_place_index<Kind>);
    else
        return createLayer<Kind + 1>(name);
}

bool isRowVector(const Matrix& values, Index width)
{
    return values.rows() == 1 && values.cols() == width;
}

} // namespace

void storeNetwork(Network network, const std::string& name, TensorFile& file)
{
    Json layers = Json::array();
    for (Layer& layer : network) {
        const LayerFields fields = getLayerFields(layer);
        for (const auto& [tensorName, tensor] : fields.tensors)
            file.tensors[std::format("{}.{}.{}", name, layers.size(), tensorName)] = *tensor;
        layers.push_back({{"kind", std::visit([](const auto& kind) { return kind.name; }, layer)}});
        layers.back().update(toJson(fields.settings));
    }
    file.metadata[name] = serialiseJson(layers);
}

Network loadNetwork(const TensorFile& file, const std::string& name)
{
    Network network;
    for (Json& description : parseMetadataJson(file, name)) {
        Layer layer = createLayer(description.at("kind"));
        description.erase("kind");
        const LayerFields fields = getLayerFields(layer);
        resolveSettings(fields.settings, description);
        for (const auto& [tensorName, tensor] : fields.tensors)
            *tensor = file.tensors.at(std::format("{}.{}.{}", name, network.size(), tensorName));
        network.push_back(std::move(layer));
    }
    return network;
}

std::optional<Index> computeOutputWidth(const Network& network, Index inputWidth)
{
    Index width = inputWidth;
    for (const Layer& layer : network) {
        if (const auto* stack = std::get_if<FrameStack>(&layer)) {
            width *= stack->tapCount;
        } else if (const auto* pool = std::get_if<SegmentPool>(&layer)) {
            width *= pool->segmentCount;
        } else if (const auto* dense = std::get_if<DenseLayer>(&layer)) {
            if (dense->weights.rows() != width || !isRowVector(dense->bias, dense->weights.cols()))
                return std::nullopt;
            width = dense->weights.cols();
        } else if (const auto* norm = std::get_if<NormalisationLayer>(&layer)) {
            if (!isRowVector(norm->mean, width) || !isRowVector(norm->variance, width) ||
                !isRowVector(norm->scale, width) || !isRowVector(norm->shift, width) ||
                norm->variance.minCoeff() < 0)
                return std::nullopt;
        }
        if (width < 1 || width > maxChannelCount)
            return std::nullopt;
    }
    return width;
}

} // namespace oscilab::nn
