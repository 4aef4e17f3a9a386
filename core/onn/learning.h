#pragma once

#include "core/base/job.h"
#include "core/onn/incremental_learner.h"
#include "core/settings/setting.h"

#include <array>

namespace oscilab::onn {

inline constexpr std::array allRules{Rule::Hebbian, Rule::Storkey, Rule::PseudoInverse,
                                     Rule::Perceptron};

/// The command-line name of `rule`, such as "pseudo-inverse".
std::string_view toString(Rule rule);

/// The part of the matrix whose largest magnitude is scaled to the largest weight.
enum class WeightScaling { Row, Global };

struct LearningSettings {
    Rule rule = Rule::Perceptron;
    int weightBits = maximumWeightBits;
    WeightScaling scaling = WeightScaling::Row; ///< an incremental rule always uses Global
    bool isFullPrecision = false;

    bool operator==(const LearningSettings&) const = default;
};

Settings describeSettings(LearningSettings& settings);

/// Throws an Error that states the limit if `patternCount` exceeds maximumPatterns.
void checkPatternCount(std::size_t patternCount);

/// Returns weights that store `patterns`, learned in order: symmetric apart from the row scales,
/// with a zero diagonal. Hebbian
/// and Storkey results equal those of IncrementalLearner. If `patterns` is empty, every weight is
/// zero.
Weights learnWeights(int neuronCount, std::span<const Pattern> patterns,
                     const LearningSettings& settings, const Job& job = {});

} // namespace oscilab::onn
