#include "core/onn/network_document.h"

#include "core/onn/corruption.h"

namespace oscilab::onn {

Phases PatternImage::rescaleToGrid(Grid targetGrid) const
{
    if (phases.empty())
        return Phases(targetGrid.getNeuronCount(), whitePhase);
    return targetGrid == grid ? phases : rescalePhases(phases, grid, targetGrid);
}

NetworkSpec NetworkSpec::fromPatternSet(const PatternSet& set, const LearningSettings& learning)
{
    NetworkSpec spec{.grid = set.grid, .learning = learning};
    for (const NamedImage& image : set.images)
        spec.storedPatterns.push_back({image.name, set.grid, image.phases});
    return spec;
}

NetworkSpec NetworkSpec::fromNetwork(const Network& network)
{
    NetworkSpec spec{.grid = network.grid};
    for (const StoredPattern& storedPattern : network.storedPatterns)
        spec.storedPatterns.push_back(
            {storedPattern.name, network.grid, toPhases(storedPattern.pattern)});
    if (network.learning)
        spec.learning = *network.learning;
    else
        spec.importedWeights = std::make_shared<Weights>(network.weights);
    return spec;
}

std::vector<StoredPattern> NetworkSpec::getRescaledPatterns() const
{
    std::vector<StoredPattern> rescaled(storedPatterns.size());
    std::ranges::transform(storedPatterns, rescaled.begin(), [this](const PatternImage& image) {
        return StoredPattern{image.name, toPattern(image.rescaleToGrid(grid))};
    });
    return rescaled;
}

void NetworkSpec::storePattern(const PatternImage& image)
{
    std::vector<StoredPattern> rescaled = getRescaledPatterns();
    addStoredPattern(rescaled, {image.name, toPattern(image.rescaleToGrid(grid))});
    storedPatterns.push_back({rescaled.back().name, grid, toPhases(rescaled.back().pattern)});
}

std::vector<std::string> NetworkSpec::storeNewPatterns(std::span<const PatternImage> images)
{
    std::vector<StoredPattern> rescaled = getRescaledPatterns();
    std::vector<std::string> duplicateNames;
    for (const PatternImage& image : images) {
        Pattern pattern = toPattern(image.rescaleToGrid(grid));
        if (findStoredPattern(rescaled, pattern)) {
            duplicateNames.push_back(image.name);
        } else {
            addStoredPattern(rescaled, {image.name, std::move(pattern)});
            storedPatterns.push_back({rescaled.back().name, image.grid, image.phases});
        }
    }
    return duplicateNames;
}

void NetworkSpec::storeRandomPatterns(int count, int seed)
{
    RandomGenerator random(seed, storedPatterns.size() + 1);
    std::vector<PatternImage> images(count, {"", grid});
    std::size_t patternNumber = storedPatterns.size();
    for (PatternImage& image : images) {
        image.name = "#" + std::to_string(++patternNumber);
        image.phases = toPhases(generateRandomPattern(grid.getNeuronCount(), random));
    }
    storeNewPatterns(images);
}

Network NetworkSpec::buildNetwork(const Job& job) const
{
    if (importedWeights)
        return {grid, getRescaledPatterns(), std::nullopt, *importedWeights};
    return learnNetwork(grid, getRescaledPatterns(), learning, job);
}

} // namespace oscilab::onn
