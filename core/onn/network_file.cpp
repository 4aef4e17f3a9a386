#include "core/onn/network_file.h"

#include "core/base/error.h"
#include "core/experiment/migrations.h"
#include "core/io/numeric_table.h"
#include "core/io/safetensors.h"
#include "core/settings/resolver.h"
#include "core/settings/settings_json.h"

#include <nlohmann/json.hpp>

#include <array>
#include <format>

namespace oscilab::onn {
namespace {

constexpr std::uintmax_t maxNetworkFileBytes = 100
                                               << 20; // enough for 4,096 neurons and 1,000 patterns

Matrix toMatrix(const Weights& weights)
{
    Matrix values(weights.getNeuronCount(), weights.getNeuronCount());
    if (weights.isFullPrecision())
        std::ranges::copy(weights.getFullPrecisionValues(), values.data());
    else
        std::ranges::copy(weights.getValues(), values.data());
    return values;
}

bool fitsFiveBits(const Matrix& values)
{
    return std::ranges::all_of(asSpan(values), [](float value) {
        return std::abs(value) <= maximumWeight &&
               value == static_cast<float>(static_cast<int>(value));
    });
}

Weights toWeights(const Matrix& values)
{
    const int n = static_cast<int>(values.rows());
    const auto elements = asSpan(values);
    if (fitsFiveBits(values))
        return {n, {elements.begin(), elements.end()}};
    // Normalises first, because conductances in SI units may all be below the zero threshold of
    // quantiseWeights().
    const double maxMagnitude = values.cwiseAbs().maxCoeff();
    std::vector<double> scaled(elements.size());
    std::ranges::transform(elements, scaled.begin(),
                           [maxMagnitude](float value) { return value / maxMagnitude; });
    return quantiseWeights(n, scaled);
}

/// Returns nullopt or throws if a tensor or metadata entry is missing, or if they are inconsistent.
std::optional<Network> parseNetwork(TensorFile file)
{
    const Matrix& weights = file.tensors["weights"];
    const Matrix& patterns = file.tensors["patterns"];
    const auto gridSize = parseMetadataJson(file, "grid").get<std::array<double, 2>>();
    const int rowCount = static_cast<int>(std::clamp(gridSize[0], 0.0, 1e4));
    const int columnCount = static_cast<int>(std::clamp(gridSize[1], 0.0, 1e4));
    const auto names = parseMetadataJson(file, "names").get<std::vector<std::string>>();
    const Index n = Index{rowCount} * columnCount;
    if (rowCount < 1 || weights.rows() != n || weights.cols() != n ||
        patterns.rows() != std::ssize(names) || patterns.cols() != n ||
        (patterns.array().abs() != 1).any())
        return std::nullopt;
    checkNeuronCount(n);
    checkPatternCount(names.size());

    Network network{.grid = {rowCount, columnCount}};
    for (Index k = 0; k < patterns.rows(); ++k)
        network.storedPatterns.push_back(
            {names[k], {patterns.row(k).begin(), patterns.row(k).end()}});
    if (file.metadata.contains("learning"))
        resolveSettings(
            describeSettings(network.learning.emplace()),
            migrateNetworkLearning(parseMetadataJson(file, "learning"),
                                   parseMetadataJson(file, "format_version").get<int>()));

    const auto values = asSpan(weights);
    const Matrix& scales = file.tensors["row-scales"];
    const auto neuronCount = static_cast<int>(n);
    if (file.metadata["precision"] == "full" && weights.allFinite())
        network.weights = Weights::fromFullPrecision(
            neuronCount, std::vector<double>(values.begin(), values.end()));
    else if (fitsFiveBits(weights) && (scales.size() == 0 || scales.size() == n) &&
             (scales.array() >= 0 && scales.array() <= 1).all())
        network.weights = {neuronCount,
                           {values.begin(), values.end()},
                           {scales.data(), scales.data() + scales.size()}};
    else
        return std::nullopt;
    return network;
}

} // namespace

void saveNetwork(const Path& path, const Network& network)
{
    if (isWeightMatrix(path))
        throw Error(
            std::format("\"{}\" has the file extension of a plain weight matrix.", path.string()),
            "Use the extension .safetensors for a network.");
    TensorFile file;
    file.tensors["weights"] = toMatrix(network.weights);
    if (!network.weights.getRowScales().empty())
        file.tensors["row-scales"] = asRowVector(network.weights.getRowScales());
    if (network.weights.isFullPrecision())
        file.metadata["precision"] = "full";
    Matrix& patterns = file.tensors["patterns"];
    patterns.resize(std::ssize(network.storedPatterns), network.grid.getNeuronCount());
    Json names = Json::array();
    for (const StoredPattern& storedPattern : network.storedPatterns) {
        std::ranges::copy(storedPattern.pattern, patterns.row(std::ssize(names)).data());
        names.push_back(storedPattern.name);
    }
    file.metadata["names"] = serialiseJson(names);
    file.metadata["grid"] = serialiseJson({network.grid.rowCount, network.grid.columnCount});
    if (std::optional<LearningSettings> learning = network.learning)
        file.metadata["learning"] = serialiseJson(toJson(describeSettings(*learning)));
    writeFile(path, formatSafetensors(file, formats::oscillatorNetwork));
}

bool isWeightMatrix(const Path& path)
{
    constexpr std::array extensions{".csv", ".tsv", ".txt", ".dat", ".xlsx",
                                    ".npy", ".npz", ".mat", ".h5",  ".hdf5"};
    return std::ranges::contains(extensions, getLowercaseExtension(path));
}

Network importWeights(const NumericTable& table)
{
    const Matrix& values = table.values;
    if (values.rows() != values.cols())
        throw Error(std::format("\"{}\" has {} rows and {} columns.", table.report.sourceName,
                                values.rows(), values.cols()),
                    "A weight matrix must be square, and its row and column labels must be text.");
    checkNeuronCount(values.rows());
    return {.grid = makeSquarestGrid(static_cast<int>(values.rows())),
            .weights = toWeights(values)};
}

Network loadNetwork(const Path& path)
{
    if (isWeightMatrix(path))
        return importWeights(readNumericColumns(TableReader(path)));
    TensorFile file = parseSafetensors(readFile(path, maxNetworkFileBytes), path.string(),
                                       formats::oscillatorNetwork);
    try {
        if (auto network = parseNetwork(std::move(file)))
            return std::move(*network);
    } catch (const Error& error) {
        throw Error(
            std::format("The network file \"{}\" is corrupt: {}", path.string(), error.getCause()),
            error.getRemedy());
    } catch (const Json::exception&) {
        // Reported below, with the same error as for inconsistent contents.
    }
    throw Error(std::format("The network file \"{}\" is corrupt: it has missing or inconsistent "
                            "tensors or metadata.",
                            path.string()),
                "Copy the file again, or regenerate it.");
}

void exportWeights(const Path& path, const Weights& weights)
{
    writeNumericTable(path, toMatrix(weights));
}

} // namespace oscilab::onn
