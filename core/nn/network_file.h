#pragma once

#include "core/io/safetensors.h"
#include "core/nn/network.h"

#include <optional>

namespace oscilab::nn {

/// Adds to `file` the metadata entry `name`, a JSON list of layers, and tensors named `name.<layer
/// index>.<tensor name>`.
void storeNetwork(Network network, const std::string& name, TensorFile& file);

/// Throws if a layer or a tensor is missing or unknown.
Network loadNetwork(const TensorFile& file, const std::string& name);

/// The output channel count for `inputWidth` input channels, or std::nullopt if the layer shapes
/// are inconsistent.
std::optional<Index> computeOutputWidth(const Network& network, Index inputWidth);

} // namespace oscilab::nn
