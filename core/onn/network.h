#pragma once

#include "core/onn/engine.h"
#include "core/onn/learning.h"
#include "core/onn/pattern_sets.h"

#include <optional>

namespace oscilab::onn {

constexpr int maximumGridSide = 64;

/// The most nearly square grid with exactly `neuronCount` cells and columnCount <= rowCount.
Grid makeSquarestGrid(int neuronCount);

/// The `rows` and `columns` settings; 0 derives the value from the input.
Settings describeSettings(Grid& grid);

/// Writes the luminance of an image's row. Each row is read once, in order.
using RowReader = std::function<void(int rowIndex, std::span<std::uint8_t> luminance)>;

/// Resamples an image of size `from` to the size `to` by area averaging.
std::vector<std::uint8_t> averageLuminance(Grid from, Grid to, const RowReader& readRow);

/// averageLuminance(), as phases.
Phases scaleToGrid(Grid from, Grid to, const RowReader& readRow);

/// Resamples the grey levels of `phases` from the grid `from` to the grid `to`.
Phases rescalePhases(PhaseView phases, Grid from, Grid to);

struct StoredPattern {
    std::string name;
    Pattern pattern;

    bool operator==(const StoredPattern&) const = default;
};

/// The index of the element of `storedPatterns` that equals `pattern`, if any.
std::optional<int> findStoredPattern(std::span<const StoredPattern> storedPatterns,
                                     const Pattern& pattern);

/// Appends `storedPattern`, adding a numeric suffix if its name is in use. Throws an Error if the
/// pattern is a duplicate or the count would exceed maximumPatterns.
void addStoredPattern(std::vector<StoredPattern>& storedPatterns, StoredPattern storedPattern);

std::vector<StoredPattern> toStoredPatterns(const PatternSet& set);
std::vector<Pattern> extractPatterns(std::span<const StoredPattern> storedPatterns);

/// A weight matrix and the patterns that it is intended to store.
struct Network {
    Grid grid;
    std::vector<StoredPattern> storedPatterns;
    /// Empty if the weights were imported; `storedPatterns` then only labels the recall results.
    std::optional<LearningSettings> learning;
    Weights weights;

    bool operator==(const Network&) const = default;
};

Network learnNetwork(Grid grid, std::vector<StoredPattern> storedPatterns,
                     const LearningSettings& settings, const Job& job = {});

/// Loads `network` into `engine`. If the engine can learn the stored patterns on its processor,
/// does that and returns the result; otherwise sets the weights and returns nullopt.
std::optional<OnChipLearning> setNetwork(Engine& engine, const Network& network);

/// The indices of the stored patterns that are not fixed points when used uncorrupted as the cue.
/// `engine` must have the weights of `network` loaded.
std::vector<int> findUnstablePatterns(const Network& network, Engine& engine);

/// A recall result classified against the stored patterns.
struct RecallClassification {
    enum class Kind { Recalled, Inverted, Spurious, Cycle, Timeout };

    Kind kind = Kind::Spurious;
    std::optional<int> nearestIndex; ///< the closest stored pattern, allowing inversion
    bool isInverted = false;         ///< whether the closest match is inverted
    int wrongPixelCount = 0;
};

RecallClassification classifyRecall(std::span<const StoredPattern> storedPatterns,
                                    const RecallResult& recall);

/// "recalled", "inverted", "spurious", "cycle" or "timeout".
std::string_view toString(RecallClassification::Kind kind);

} // namespace oscilab::onn
