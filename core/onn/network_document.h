#pragma once

#include "core/onn/network.h"

#include <filesystem>
#include <memory>

namespace oscilab::onn {

/// An image stored at its original resolution, so that changing the network's grid is lossless.
struct PatternImage {
    std::string name;
    Grid grid;
    Phases phases;

    Phases rescaleToGrid(Grid targetGrid) const;
    bool operator==(const PatternImage&) const = default;
};

/// The inputs from which a Network is built.
struct NetworkSpec {
    Grid grid;
    std::vector<PatternImage> storedPatterns;
    LearningSettings learning;
    std::shared_ptr<const Weights> importedWeights; ///< if set, used instead of learning
    std::filesystem::path weightsPath;              ///< their file

    static NetworkSpec fromPatternSet(const PatternSet& set, const LearningSettings& learning);
    static NetworkSpec fromNetwork(const Network& network);

    std::vector<StoredPattern> getRescaledPatterns() const;
    /// Binarises and stores `image`. Throws an Error if the pattern is already stored.
    void storePattern(const PatternImage& image);
    /// Stores the `images` that are not already stored, and returns the names of the duplicates.
    std::vector<std::string> storeNewPatterns(std::span<const PatternImage> images);
    void storeRandomPatterns(int count, int seed);
    Network buildNetwork(const Job& job) const;

    bool operator==(const NetworkSpec&) const = default;
};

/// A network specification and the input image to recall.
struct NetworkDocument {
    NetworkSpec spec;
    PatternImage drawing;

    bool operator==(const NetworkDocument&) const = default;
};

} // namespace oscilab::onn
