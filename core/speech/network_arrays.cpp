#include "core/speech/network_arrays.h"

#include <format>

namespace oscilab::speech {

void addNetworkArrays(const nn::Network& network, const std::string& prefix,
                      std::map<std::string, Matrix>& arrays)
{
    const nn::DenseLayer* lastDenseLayer = nullptr;
    int passCount = 0;
    for (const nn::Layer& layer : network) {
        if (const auto* denseLayer = std::get_if<nn::DenseLayer>(&layer))
            lastDenseLayer = denseLayer;
        else if (lastDenseLayer && std::holds_alternative<nn::OscillatorLayer>(layer))
            arrays[std::format("{}mask-{}", prefix, ++passCount)] = lastDenseLayer->weights;
    }
    if (lastDenseLayer) {
        arrays[prefix + "readout"] = lastDenseLayer->weights;
        arrays[prefix + "readout-bias"] = lastDenseLayer->bias;
    }
}

} // namespace oscilab::speech
