#pragma once

#include "core/nn/network.h"

#include <map>
#include <string>

namespace oscilab::speech {

/// Adds the input mask of each reservoir pass as mask-N, and the last dense layer as readout and
/// readout-bias. Each has one row per input of its layer. `prefix` precedes every name.
void addNetworkArrays(const nn::Network& network, const std::string& prefix,
                      std::map<std::string, Matrix>& arrays);

} // namespace oscilab::speech
