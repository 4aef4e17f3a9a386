#include "core/io/numeric_table.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/io/csv.h"
#include "core/io/npy.h"

#include <cmath>
#include <format>
#include <limits>
#include <utility>

namespace oscilab {

NumericTable readNumericColumns(const TableReader& reader)
{
    TableRequest request;
    for (const TableColumn& column : reader.getColumns())
        if (column.type == ColumnType::Number ||
            (column.type == ColumnType::Empty && !column.header.empty()))
            request.columns.push_back({column.index});
    if (request.columns.empty())
        throw Error(std::format("\"{}\" contains no column of numbers.", reader.getSourceName()),
                    "Use finite numbers, with their units in the header.");
    Table table = reader.read(request);
    Matrix values(table.report.rowCount, table.columns.size());
    for (Index index = 0; index < values.cols(); ++index) {
        const std::vector<double> numbers = std::move(table.columns[index].numbers);
        const Eigen::Map<const Eigen::VectorXd> column(numbers.data(), values.rows());
        if (Index row = 0; column.cwiseAbs().maxCoeff(&row) > std::numeric_limits<float>::max())
            throw Error(std::format("\"{}\", column {}: {} is outside the single-precision range.",
                                    reader.getSourceName(), request.columns[index].index + 1,
                                    column[row]),
                        "Scale the values.");
        values.col(index) = column.cast<float>();
    }
    return {std::move(values), std::move(table.report)};
}

Matrix readNumericTable(const Path& path)
{
    return readNumericColumns(TableReader(path)).values;
}

std::string formatNumericTable(const Matrix& values, const std::vector<std::string>& headers)
{
    std::string text = headers.empty() ? "" : formatCsvLine(headers);
    // A first row of integers could be read as a decimal comma, or as numbers of columns.
    const bool isAmbiguous = values.cols() == 2 || (values.rows() > 1 && values.cols() > 2 &&
                                                    values(0, 1) == values(0, 0) + 1);
    for (Index r = 0; r < values.rows(); ++r) {
        for (Index c = 0; c < values.cols(); ++c) {
            if (!std::isnan(values(r, c)))
                text += formatNumber(values(r, c));
            if (r + c == 0 && isAmbiguous && !text.empty() &&
                text.find_first_not_of("-0123456789") == std::string::npos)
                text += ".0";
            text += c + 1 < values.cols() ? ',' : '\n';
        }
    }
    return text;
}

void writeNumericTable(const Path& path, const Matrix& values)
{
    const std::string extension = getLowercaseExtension(path);
    if (extension != ".npy" && extension != ".csv")
        throw Error(std::format("Unsupported file extension for the table \"{}\".", path.string()),
                    "Use the extension .npy or .csv.");
    writeFile(path, extension == ".npy" ? formatNpy(values) : formatNumericTable(values));
}

} // namespace oscilab
