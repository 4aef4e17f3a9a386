#include "core/ising/graph_file.h"

#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/io/csv.h"
#include "core/io/numeric_table.h"
#include "core/ising/graph_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <map>
#include <ranges>
#include <unordered_map>

namespace oscilab::ising {
namespace {

using Line = GraphText::Line;

constexpr double maxWeightMagnitude = 1e15;

std::optional<double> parseField(std::string_view field)
{
    return parseCellNumber(std::string(field));
}

std::optional<double> parseWholeNumber(std::string_view field)
{
    const std::optional<double> value = parseNumber(field);
    return value && *value >= 0 && *value == std::floor(*value) ? value : std::nullopt;
}

/// Collects edges. It merges an edge that is listed again, and leaves out loops.
class GraphBuilder {
public:
    explicit GraphBuilder(const GraphText& text) : text_(text) {}

    /// `fields` are two vertices and an optional weight; `parseVertex` returns a vertex's index.
    void addEdge(const Line& line, std::span<const std::string_view> fields,
                 const auto& parseVertex)
    {
        if (fields.size() < 2 || fields.size() > 3 || fields[0].empty() || fields[1].empty())
            throw text_.makeLineError(line, "is not an edge.",
                                      "Write two vertices and an optional weight.");
        const std::optional<double> weight = fields.size() == 3 ? parseField(fields[2]) : 1;
        if (!weight || std::abs(*weight) > maxWeightMagnitude)
            throw text_.makeLineError(
                line, std::format("has the weight \"{}\".", toPrintableText(fields[2])),
                "Write a number of magnitude 1e15 or less.");
        const auto [from, to] = std::minmax({parseVertex(fields[0]), parseVertex(fields[1])});
        if (from == to) {
            ++loopCount_;
            return;
        }
        const auto [entry, isNew] =
            edgeIndices_.emplace(std::int64_t{from} * maxVertexCount + to, graph.edges.size());
        if (isNew)
            graph.edges.push_back({from, to, *weight});
        else if (graph.edges[entry->second].weight == *weight)
            ++repeatCount_;
        else
            throw text_.makeLineError(line, "repeats an edge with another weight.",
                                      "The graph is undirected: list each edge once.");
        checkEdgeCount(static_cast<double>(graph.edges.size()));
    }

    /// For vertices that are numbered from 1 to graph.vertexCount.
    void addNumberedEdge(const Line& line, std::span<const std::string_view> fields)
    {
        addEdge(line, fields, [&](std::string_view field) {
            const std::optional<int> number = parseInteger(field, 1, graph.vertexCount);
            if (!number)
                throw text_.makeLineError(
                    line, std::format("has the vertex \"{}\".", toPrintableText(field)),
                    std::format("The header declares the vertices 1 to {}.", graph.vertexCount));
            return *number - 1;
        });
    }

    /// Returns the edge count that the header `line` declares.
    double readHeader(const Line& line, std::string_view vertexField, std::string_view edgeField)
    {
        const std::optional<double> vertexCount = parseWholeNumber(vertexField);
        const std::optional<double> edgeCount = parseWholeNumber(edgeField);
        if (!vertexCount || !edgeCount)
            throw text_.makeLineError(line, "is not a valid header.",
                                      "Write the numbers of vertices and of edges.");
        checkVertexCount(*vertexCount);
        graph.vertexCount = static_cast<int>(*vertexCount);
        return *edgeCount;
    }

    /// Some DIMACS files count each edge in both directions, but list it once, or the reverse.
    void checkDeclaredCount(const Line& header, double declaredCount, bool allowsDoubling) const
    {
        const auto distinctCount = static_cast<double>(graph.edges.size());
        const double lineCount = distinctCount + repeatCount_ + loopCount_;
        if (declaredCount != lineCount && declaredCount != distinctCount &&
            (!allowsDoubling || declaredCount != 2 * distinctCount))
            throw text_.makeLineError(header,
                                      std::format("declares {:.0f} edges, but the file has {:.0f}.",
                                                  declaredCount, lineCount),
                                      "Check that the file is complete.");
    }

    GraphFile finishGraph(std::string_view formatName) &&
    {
        GraphFile file{std::move(graph), std::format("Read as {}.", formatName)};
        if (repeatCount_ > 0)
            file.description += std::format(" Repeated edges, counted once: {}.", repeatCount_);
        if (loopCount_ > 0)
            file.description += std::format(" Loops, left out: {}.", loopCount_);
        return file;
    }

    Graph graph;

private:
    const GraphText& text_;
    std::unordered_map<std::int64_t, std::size_t> edgeIndices_;
    int repeatCount_ = 0;
    int loopCount_ = 0;
};

bool isDimacsHeader(const Line& line)
{
    return line.fields.size() == 4 && line.fields[0] == "p";
}

GraphFile readDimacs(const GraphText& text, const Line& header)
{
    GraphBuilder builder(text);
    const double declaredCount = builder.readHeader(header, header.fields[2], header.fields[3]);
    for (const Line& line : text.getLines()) {
        const std::string_view type = line.fields[0];
        if (type == "e" || type == "a")
            builder.addNumberedEdge(line, line.fields.subspan(1));
        else if (type != "c" && type != "n" && &line != &header) // n is a vertex's weight
            throw text.makeLineError(line, "is not a DIMACS edge or comment.",
                                     "Start it with \"e\" or \"c\".");
    }
    builder.checkDeclaredCount(header, declaredCount, true);
    return std::move(builder).finishGraph("DIMACS");
}

/// The first line has the numbers of vertices and, last, of edges.
GraphFile readCountedEdges(const GraphText& text, std::string_view formatName)
{
    const Line& header = text.getLines().front();
    GraphBuilder builder(text);
    const double declaredCount =
        builder.readHeader(header, header.fields.front(), header.fields.back());
    for (const Line& line : text.getLines().subspan(1))
        builder.addNumberedEdge(line, line.fields);
    builder.checkDeclaredCount(header, declaredCount, false);
    return std::move(builder).finishGraph(formatName);
}

/// Two numbers could also be the first edge of a list with no weights.
bool hasGsetHeader(std::span<const Line> lines)
{
    if (lines[0].fields.size() != 2 || !std::ranges::all_of(lines[0].fields, [](auto field) {
            return parseWholeNumber(field).has_value();
        }))
        return false;
    const double vertexCount = *parseWholeNumber(lines[0].fields[0]);
    const auto isDeclared = [&](const Line& line) {
        return std::ranges::all_of(line.fields, [&](std::string_view field) {
            const double vertex = parseWholeNumber(field).value_or(0);
            return vertex >= 1 && vertex <= vertexCount;
        });
    };
    return (lines.size() > 1 && lines[1].fields.size() == 3) ||
           (parseWholeNumber(lines[0].fields[1]) == std::ssize(lines) - 1 &&
            std::ranges::all_of(lines.subspan(1), isDeclared));
}

bool hasColumnNames(std::span<const Line> lines)
{
    constexpr std::array names{"source", "from", "src", "u", "node1", "vertex1", "start"};
    const auto fields = lines[0].fields;
    return lines.size() > 1 && ((fields.size() == 3 && !parseField(fields[2])) ||
                                (!parseField(fields[0]) && parseField(lines[1].fields[0])) ||
                                std::ranges::contains(names, toLowerCase(std::string(fields[0]))));
}

GraphFile readEdgeList(const GraphText& text)
{
    const auto lines = text.getLines().subspan(hasColumnNames(text.getLines()) ? 1 : 0);
    // Numbers are ranked by value, and names by first occurrence.
    std::map<double, int> numberIndices;
    std::unordered_map<std::string_view, int> nameIndices;
    GraphBuilder builder(text);
    const bool isNumbered =
        std::ranges::all_of(lines[0].fields | std::views::take(2),
                            [](auto field) { return parseWholeNumber(field).has_value(); });
    for (const Line& line : lines) {
        for (const std::string_view field : line.fields | std::views::take(2)) {
            if (!isNumbered) {
                if (nameIndices.emplace(field, nameIndices.size()).second)
                    builder.graph.vertexNames.emplace_back(field);
            } else if (const std::optional<double> number = parseWholeNumber(field)) {
                numberIndices.emplace(*number, 0);
            } else {
                throw text.makeLineError(
                    line, std::format("has the vertex \"{}\".", toPrintableText(field)),
                    "The first edge has whole numbers, so every edge must.");
            }
        }
        checkVertexCount(static_cast<double>(numberIndices.size() + nameIndices.size()));
    }
    builder.graph.vertexCount = static_cast<int>(nameIndices.size() + numberIndices.size());
    if (isNumbered) {
        // A number that no edge has is an isolated vertex, unless the numbers are identifiers.
        const double firstNumber = std::min(numberIndices.begin()->first, 1.0);
        const double spanCount = numberIndices.rbegin()->first - firstNumber + 1;
        const bool isDense = spanCount <= std::min(10 * builder.graph.vertexCount, maxVertexCount);
        for (int number = 0; isDense && number < spanCount; ++number)
            numberIndices.emplace(firstNumber + number, 0);
        builder.graph.vertexCount = 0;
        for (auto& [number, index] : numberIndices) {
            index = builder.graph.vertexCount++;
            if (!isDense || firstNumber == 0)
                builder.graph.vertexNames.push_back(formatNumber(number));
        }
    }
    for (const Line& line : lines)
        builder.addEdge(line, line.fields, [&](std::string_view field) {
            return isNumbered ? numberIndices[*parseWholeNumber(field)] : nameIndices[field];
        });
    return std::move(builder).finishGraph("an edge list");
}

/// Two or three edges can look like a matrix, but seldom like one with a zero diagonal and
/// symmetry.
bool isSmallMatrix(std::span<const Line> lines)
{
    for (std::size_t row = 0; row < lines.size(); ++row) {
        if (lines[row].fields.size() != lines.size() || parseField(lines[row].fields[row]) != 0)
            return false;
        for (std::size_t column = 0; column < row; ++column)
            if (parseField(lines[row].fields[column]) != parseField(lines[column].fields[row]))
                return false;
    }
    return true;
}

GraphFile readAdjacencyMatrix(const Path& path, const TableOptions& options)
{
    const auto [values, report] = readNumericColumns(TableReader(path, options));
    if (values.rows() != values.cols())
        throw Error(
            std::format("\"{}\" has {} rows and {} columns of numbers.", path.string(),
                        values.rows(), values.cols()),
            "An adjacency matrix is square; an edge list is text with two or three columns.");
    const bool isTriangular = values.isUpperTriangular(0) || values.isLowerTriangular(0);
    GraphFile file{{static_cast<int>(values.rows())}, "Read as an adjacency matrix."};
    for (int from = 0; from < values.rows(); ++from) {
        for (int to = from + 1; to < values.rows(); ++to) {
            if (!isTriangular && values(from, to) != values(to, from))
                throw Error(
                    std::format("\"{}\" is not symmetric: row {}, column {} differs from its "
                                "transpose.",
                                path.string(), from + 1, to + 1),
                    "The graph is undirected: make the matrix symmetric or triangular.");
            if (const float weight = values(from, to) != 0 ? values(from, to) : values(to, from);
                weight != 0)
                file.graph.edges.push_back({from, to, *parseNumber(formatNumber(weight))});
        }
        checkEdgeCount(static_cast<double>(file.graph.edges.size()));
    }
    if (!values.diagonal().isZero(0))
        file.description += " Its diagonal is left out.";
    return file;
}

} // namespace

GraphFile readGraphFile(const Path& path, const TableOptions& options)
{
    constexpr std::array binaryExtensions{".npy", ".npz", ".mat", ".h5", ".hdf5", ".xlsx"};
    if (std::ranges::contains(binaryExtensions, getLowercaseExtension(path)))
        return readAdjacencyMatrix(path, options);
    const GraphText text(path, options.encoding);
    const std::span<const Line> lines = text.getLines();
    if (text.isMatrixMarket())
        return readCountedEdges(text, "Matrix Market");
    const auto firstRecord =
        std::ranges::find_if(lines, [](const Line& line) { return line.fields[0] != "c"; });
    if (firstRecord != lines.end() && isDimacsHeader(*firstRecord))
        return readDimacs(text, *firstRecord);
    if (lines[0].fields.size() > 3 || isSmallMatrix(lines))
        return readAdjacencyMatrix(path, options);
    return hasGsetHeader(lines) ? readCountedEdges(text, "Gset") : readEdgeList(text);
}

} // namespace oscilab::ising
