#pragma once

#include "core/io/table/table.h"
#include "core/settings/setting.h"

#include <filesystem>

namespace oscilab::mlp {

enum class TaskKind { Dft, Control, Table };
enum class Preset { Paper, General, Linear, Board };
enum class OutputActivation { Linear, Sigmoid };
enum class HoldOutMethod { Auto, Random, Last };

enum class UpdateSchedule {
    Delayed, ///< example n's update is applied between examples n + D and n + D + 1
    Block,   ///< weights are constant for D + 1 examples, then all their updates are applied
};

constexpr int maxDelay = 4095;
constexpr int maxLayerWidth = 1024;

/// Parameters of the weight update.
struct LearningRule {
    Preset preset = Preset::General;
    UpdateSchedule schedule = UpdateSchedule::Delayed;
    int delay = 41;
    double learningRate = 0; ///< 0 selects the preset's default
};

struct TrainingSettings {
    TaskKind task = TaskKind::Dft;
    int pointCount = 16;

    /// For TaskKind::Table. Without a `targetTablePath`, the last `targetColumnCount` are the
    /// targets.
    std::filesystem::path tablePath;
    std::filesystem::path targetTablePath;
    int targetColumnCount = 1;
    std::string inputColumns;  ///< see selectColumns(); empty for all that are usable
    std::string targetColumns; ///< replaces `targetColumnCount` unless it is empty
    TableOptions tableOptions;
    std::string targetSheet;
    HoldOutMethod holdOutMethod = HoldOutMethod::Auto;

    int hiddenLayerCount = 1;
    int firstHiddenWidth = 32;
    int secondHiddenWidth = 0; ///< 0 uses the previous layer's width
    int laterHiddenWidth = 0;
    OutputActivation outputActivation = OutputActivation::Linear;

    LearningRule rule;
    int exampleCount = 300'000;
    int seed = 1;
};

Settings describeSettings(TrainingSettings& settings);

/// "paper", "general", "linear" or "board".
std::string toString(Preset preset);

/// Layer widths: the inputs, each hidden layer, then the outputs.
using NetworkShape = std::vector<int>;

NetworkShape makeShape(const TrainingSettings& settings, int inputCount, int outputCount);

/// For example, "32-32-32".
std::string toString(const NetworkShape& shape);

/// Returns `rule.learningRate` or, if that is 0, the preset's default for `shape`. Preset::Board
/// rounds it to a power of two.
double resolveLearningRate(const LearningRule& rule, const NetworkShape& shape);

} // namespace oscilab::mlp
