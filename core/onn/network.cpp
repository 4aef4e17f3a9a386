#include "core/onn/network.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>

namespace oscilab::onn {
namespace {

/// Divides a line of sourceCount * targetCount units into source cells and into target cells, and
/// calls visitor(target, overlapLength) for each target cell that overlaps the cell `source`.
template <class Visitor>
void forEachOverlap(std::int64_t source, std::int64_t sourceCount, std::int64_t targetCount,
                    Visitor visitor)
{
    const std::int64_t begin = source * targetCount;
    const std::int64_t end = begin + targetCount;
    for (std::int64_t target = begin / sourceCount; target * sourceCount < end; ++target)
        visitor(target,
                std::min(end, (target + 1) * sourceCount) - std::max(begin, target * sourceCount));
}

} // namespace

Grid makeSquarestGrid(int neuronCount)
{
    int columnCount = static_cast<int>(std::sqrt(neuronCount));
    while (neuronCount % columnCount != 0)
        --columnCount;
    return {neuronCount / columnCount, columnCount};
}

Settings describeSettings(Grid& grid)
{
    return {{{"rows", "Rows", "", "The number of grid rows; 0 derives it from the input."},
             grid.rowCount,
             0,
             maximumGridSide},
            {{"columns", "Columns", "", "The number of grid columns; 0 derives it from the input."},
             grid.columnCount,
             0,
             maximumGridSide}};
}

std::vector<std::uint8_t> averageLuminance(Grid from, Grid to, const RowReader& readRow)
{
    std::vector<std::int64_t> sums(to.getNeuronCount());
    std::vector<std::int64_t> rowSums(to.columnCount);
    std::vector<std::uint8_t> row(from.columnCount);
    for (int r = 0; r < from.rowCount; ++r) {
        readRow(r, row);
        for (int c = 0; c < to.columnCount; ++c) {
            rowSums[c] = 0;
            forEachOverlap(c, to.columnCount, from.columnCount,
                           [&](auto source, auto overlapLength) {
                               rowSums[c] += overlapLength * row[source];
                           });
        }
        forEachOverlap(r, from.rowCount, to.rowCount, [&](auto target, auto overlapLength) {
            for (int c = 0; c < to.columnCount; ++c)
                sums[target * to.columnCount + c] += overlapLength * rowSums[c];
        });
    }
    const std::int64_t area = from.getNeuronCount();
    std::vector<std::uint8_t> means(sums.size());
    std::ranges::transform(sums, means.begin(),
                           [area](std::int64_t sum) { return (sum + area / 2) / area; });
    return means;
}

Phases scaleToGrid(Grid from, Grid to, const RowReader& readRow)
{
    Phases phases = averageLuminance(from, to, readRow);
    std::ranges::transform(phases, phases.begin(), convertLuminanceToPhase);
    return phases;
}

Phases rescalePhases(PhaseView phases, Grid from, Grid to)
{
    return scaleToGrid(from, to, [&](int r, auto row) {
        std::ranges::transform(phases.subspan(r * from.columnCount, from.columnCount), row.begin(),
                               toLuminance);
    });
}

std::optional<int> findStoredPattern(std::span<const StoredPattern> storedPatterns,
                                     const Pattern& pattern)
{
    const auto found = std::ranges::find(storedPatterns, pattern, &StoredPattern::pattern);
    return found == storedPatterns.end() ? std::nullopt
                                         : std::optional<int>(found - storedPatterns.begin());
}

void addStoredPattern(std::vector<StoredPattern>& storedPatterns, StoredPattern storedPattern)
{
    if (const auto duplicateIndex = findStoredPattern(storedPatterns, storedPattern.pattern))
        throw Error(std::format("This pattern is already stored, as \"{}\".",
                                storedPatterns[*duplicateIndex].name),
                    "Modify the pattern before learning it again.");
    checkPatternCount(storedPatterns.size() + 1);
    const std::string requestedName = storedPattern.name;
    for (int n = 2; std::ranges::contains(storedPatterns, storedPattern.name, &StoredPattern::name);
         ++n)
        storedPattern.name = std::format("{} ({})", requestedName, n);
    storedPatterns.push_back(std::move(storedPattern));
}

std::vector<Pattern> extractPatterns(std::span<const StoredPattern> storedPatterns)
{
    auto patterns = storedPatterns | std::views::transform(&StoredPattern::pattern) |
                    std::ranges::to<std::vector<Pattern>>();
    return patterns;
}

std::vector<StoredPattern> toStoredPatterns(const PatternSet& set)
{
    std::vector<StoredPattern> storedPatterns;
    for (const NamedImage& image : set.images)
        addStoredPattern(storedPatterns, {image.name, toPattern(image.phases)});
    return storedPatterns;
}

std::optional<OnChipLearning> setNetwork(Engine& engine, const Network& network)
{
    if (const auto& learning = network.learning;
        learning && isIncremental(learning->rule) && !learning->isFullPrecision)
        if (auto learned = engine.learnOnChip(extractPatterns(network.storedPatterns),
                                              learning->rule, learning->weightBits))
            return learned;
    engine.setWeights(network.weights);
    return std::nullopt;
}

Network learnNetwork(Grid grid, std::vector<StoredPattern> storedPatterns,
                     const LearningSettings& settings, const Job& job)
{
    const std::vector<Pattern> patterns = extractPatterns(storedPatterns);
    return {grid, std::move(storedPatterns), settings,
            learnWeights(grid.getNeuronCount(), patterns, settings, job)};
}

std::vector<int> findUnstablePatterns(const Network& network, Engine& engine)
{
    Phases cues;
    for (const StoredPattern& storedPattern : network.storedPatterns)
        std::ranges::copy(toPhases(storedPattern.pattern), std::back_inserter(cues));
    const RecallBatch batch = engine.recallBatch(cues, {.softStart = false});
    std::vector<int> unstableIndices;
    for (int k = 0; k < std::ssize(batch.terminations); ++k)
        if (batch.terminations[k] != Termination{Status::Steady, 1})
            unstableIndices.push_back(k);
    return unstableIndices;
}

RecallClassification classifyRecall(std::span<const StoredPattern> storedPatterns,
                                    const RecallResult& recall)
{
    const Pattern recalledPattern = toPattern(recall.phases);
    const int n = static_cast<int>(recalledPattern.size());
    RecallClassification classification{.wrongPixelCount = n};
    for (const bool isInverted : {false, true}) {
        for (int k = 0; k < std::ssize(storedPatterns); ++k) {
            const int overlap = std::inner_product(recalledPattern.begin(), recalledPattern.end(),
                                                   storedPatterns[k].pattern.begin(), 0);
            const int wrongPixelCount = (n - (isInverted ? -overlap : overlap)) / 2;
            if (wrongPixelCount < classification.wrongPixelCount)
                classification = {.nearestIndex = k,
                                  .isInverted = isInverted,
                                  .wrongPixelCount = wrongPixelCount};
        }
    }
    if (recall.termination.status == Status::Cycle)
        classification.kind = RecallClassification::Kind::Cycle;
    else if (recall.termination.status == Status::Timeout)
        classification.kind = RecallClassification::Kind::Timeout;
    else if (classification.wrongPixelCount == 0)
        classification.kind = classification.isInverted ? RecallClassification::Kind::Inverted
                                                        : RecallClassification::Kind::Recalled;
    return classification;
}

std::string_view toString(RecallClassification::Kind kind)
{
    constexpr std::array names{"recalled", "inverted", "spurious", "cycle", "timeout"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace oscilab::onn
