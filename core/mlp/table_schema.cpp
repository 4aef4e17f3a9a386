#include "core/mlp/table_schema.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/unicode.h"
#include "core/io/csv.h"
#include "core/io/numeric_table.h"
#include "core/mlp/settings.h"
#include "core/settings/settings_json.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <map>
#include <ranges>

namespace oscilab::mlp {
namespace {

void encodeClasses(const TableColumn& column, const std::vector<std::string>& texts,
                   const ColumnEncoding& encoding, Eigen::Ref<Matrix> oneHot)
{
    std::map<std::string, Index> indicesByKey;
    for (const auto [index, name] : std::views::enumerate(encoding.classes))
        indicesByKey[foldCase(name)] = index;
    for (const auto [row, text] : std::views::enumerate(texts)) {
        const auto found = indicesByKey.find(foldCase(text));
        if (found == indicesByKey.end())
            throw Error(
                std::format("Example {} has \"{}\" in {}, which is not a class of the network.",
                            row + 1, text, column.getLabel()),
                std::format("Use one of {}.", joinText(encoding.classes, ", ")));
        oneHot(row, found->second) = 1;
    }
}

} // namespace

Index getEncodedWidth(std::span<const ColumnEncoding> encodings)
{
    return std::ranges::fold_left(encodings | std::views::transform(&ColumnEncoding::getWidth),
                                  Index{0}, std::plus());
}

ColumnEncoding fitEncoding(const TableColumn& column, const ColumnData& data, bool keepsNumbers)
{
    ColumnEncoding encoding{column.name, column.unit};
    std::map<std::string, std::string> classesByKey;
    for (const std::string& text : data.texts)
        if (classesByKey.try_emplace(foldCase(text), text).second &&
            classesByKey.size() > maxLayerWidth)
            throw Error(std::format("The text in {} exceeds the limit of {} classes.",
                                    column.getLabel(), maxLayerWidth),
                        "Select other columns with --columns and --predict.");
    encoding.classes.assign_range(classesByKey | std::views::values);
    if (data.numbers.empty() || keepsNumbers)
        return encoding;

    // With these bounds, float32 resolves the range into at least 10,000 steps and does not
    // overflow.
    constexpr double maxOffsetRatio = 800;
    constexpr double maxMagnitude = 1e30;
    const auto [min, max] = std::ranges::minmax(data.numbers);
    if (std::abs(min) > maxOffsetRatio * (max - min))
        encoding.origin = min;
    if (max > min && (max - min > maxMagnitude || max - min < 1 / maxMagnitude))
        encoding.scale = max / 2 - min / 2;
    return encoding;
}

Matrix encodeColumns(const Table& table, std::span<const ColumnEncoding> encodings)
{
    Matrix values =
        Matrix::Zero(static_cast<Index>(table.report.rowCount), getEncodedWidth(encodings));
    Index offset = 0;
    for (const auto& [column, data, encoding] :
         std::views::zip(table.report.columns, table.columns, encodings)) {
        if (!encoding.classes.empty())
            encodeClasses(column, data.texts, encoding,
                          values.middleCols(offset, encoding.getWidth()));
        for (const auto [row, number] : std::views::enumerate(data.numbers)) {
            const double value = (number - encoding.origin) / encoding.scale;
            if (!(std::abs(value) <= std::numeric_limits<float>::max()))
                throw Error(
                    std::format(
                        "Example {} has {} in {}, which exceeds the network's float32 range.",
                        row + 1, number, column.getLabel()),
                    "Correct the value, or remove its row.");
            values(row, offset) = static_cast<float>(value);
        }
        offset += encoding.getWidth();
    }
    return values;
}

void writeDecodedOutputs(const Path& path, const Matrix& outputs,
                         std::span<const ColumnEncoding> encodings)
{
    if (std::ranges::all_of(encodings, &ColumnEncoding::isIdentity))
        return writeNumericTable(path, outputs);
    const bool isNpy = getLowercaseExtension(path) == ".npy";
    Matrix values(outputs.rows(), std::ssize(encodings));
    Index offset = 0;
    for (const auto [column, encoding] : std::views::enumerate(encodings)) {
        if (isNpy && encoding.classes.empty() && !encoding.isIdentity())
            throw Error(std::format("Target {} needs more precision than a float32 .npy file has.",
                                    column + 1),
                        "Write a .csv file.");
        for (Index row = 0; row < outputs.rows(); ++row) {
            Index classIndex = 0;
            const float maxOutput =
                outputs.row(row).segment(offset, encoding.getWidth()).maxCoeff(&classIndex);
            values(row, column) =
                encoding.classes.empty() ? maxOutput : static_cast<float>(classIndex);
        }
        offset += encoding.getWidth();
    }
    if (isNpy)
        return writeNumericTable(path, values);
    std::string text;
    for (const auto row : values.rowwise()) {
        std::vector<std::string> cells;
        for (const auto [column, encoding] : std::views::enumerate(encodings))
            cells.push_back(encoding.classes.empty()
                                ? std::format("{}", encoding.origin + encoding.scale * row(column))
                                : encoding.classes[static_cast<std::size_t>(row(column))]);
        text += formatCsvLine(cells);
    }
    writeFile(path, text);
}

std::string serialiseSchema(const TableSchema& schema)
{
    Json json;
    for (const auto& [key, encodings] :
         {std::pair{"inputs", &schema.inputs}, {"targets", &schema.targets}})
        for (const auto& [name, unit, origin, scale, classes] : *encodings)
            json[key].push_back({{"name", name},
                                 {"unit", unit},
                                 {"origin", origin},
                                 {"scale", scale},
                                 {"classes", classes}});
    return serialiseJson(json);
}

TableSchema parseSchema(const Json& json)
{
    TableSchema schema;
    for (const auto& [key, encodings] :
         {std::pair{"inputs", &schema.inputs}, {"targets", &schema.targets}})
        for (const Json& entry : json.at(key))
            encodings->push_back({entry.at("name"), entry.at("unit"), entry.at("origin"),
                                  entry.at("scale"), entry.at("classes")});
    return schema;
}

} // namespace oscilab::mlp
