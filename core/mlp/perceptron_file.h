#pragma once

#include "core/io/files.h"
#include "core/mlp/perceptron.h"

namespace oscilab::mlp {

/// Writes `network` as a safetensors file, with `trainingSettings` in its metadata.
void savePerceptron(const Path& path, const Perceptron& network, TrainingSettings trainingSettings);

Perceptron loadPerceptron(const Path& path);

} // namespace oscilab::mlp
