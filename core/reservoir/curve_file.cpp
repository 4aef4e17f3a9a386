#include "core/reservoir/curve_file.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/table/units.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace oscilab {
namespace {

constexpr std::size_t maxCurvePointCount = 100'000;
constexpr double maxCurveMagnitude = 1e18; // squares must fit single precision
constexpr double analyserImpedanceOhm = 50;

using CurveColumns = std::vector<TableColumn>;

Error makeCurveError(const TableReader& reader, std::string_view reason, const std::string& remedy)
{
    return {std::format("\"{}\" {}.", reader.getSourceName(), reason), remedy};
}

bool hasAnyWord(const std::string& name, std::initializer_list<std::string_view> keywords)
{
    const std::vector<std::string> words = splitIntoWords(name);
    return std::ranges::find_first_of(words, keywords) != words.end();
}

/// False for a time constant of an instrument, such as a lock-in amplifier's filter.
bool namesDeviceTimeConstant(const std::string& name, const std::string& unitText)
{
    const std::optional<Unit> unit = parseUnit(unitText);
    return unit && unit->quantity == Quantity::Time &&
           hasAnyWord(name, {"tau", "τ", "constant", "relaxation"}) &&
           !hasAnyWord(name, {"filter", "lock", "lockin", "lia", "amplifier", "integration",
                              "meter", "demodulator", "demod"});
}

/// Also finds a voltage or a current elsewhere than at the end, as in "mV input".
std::optional<Unit> findCurveUnit(const TableColumn& column)
{
    std::optional<Unit> unit = parseUnit(column.unit);
    for (const std::string& word :
         splitIntoWords(toLowerCase(column.unit.empty() ? column.header : column.unit)))
        if (const auto candidate = parseUnit(word);
            !unit && candidate && word != "a" && !word.starts_with("amp") &&
            !word.starts_with("volt") &&
            (candidate->quantity == Quantity::Voltage || candidate->quantity == Quantity::Current))
            unit = candidate;
    return unit;
}

bool isVoltageOrCurrent(const TableColumn& column)
{
    const std::optional<Unit> unit = findCurveUnit(column);
    return unit && (unit->quantity == Quantity::Voltage || unit->quantity == Quantity::Current);
}

class CurveColumnSelector {
public:
    explicit CurveColumnSelector(const TableReader& reader)
        : reader_(reader), rows_(reader.getPreviewRows(1 + 65'536 / reader.getColumns().size()))
    {
        for (const TableColumn& column : reader.getColumns())
            if (column.type == ColumnType::Number &&
                !namesDeviceTimeConstant(column.name, column.unit))
                candidates_.push_back(getColumn(column.index));
    }

    struct Selection {
        TableColumn input;
        TableColumn response;
        bool isPositional = false; ///< only their order tells which is the input
    };

    Selection selectColumns(const CurveOptions& options)
    {
        std::optional<TableColumn> input = takeSelectedColumn(options.inputColumn);
        std::optional<TableColumn> response = takeSelectedColumn(options.responseColumn);
        if (!response)
            response = takeNamedColumn("response", {"response", "output", "out", "vout"});
        if (!input)
            input = takeNamedColumn("input", {"input", "in", "vin"});
        if (!input)
            input = takeNamedColumn("input", {"drive"});
        const std::size_t missingCount = (input ? 0 : 1) + (response ? 0 : 1);
        if (candidates_.size() > missingCount)
            std::erase_if(candidates_,
                          [&](const TableColumn& column) { return isConstant(column); });
        if (!input && candidates_.size() == 2 && missingCount == 2) // otherwise it may be a setting
            input = takeNamedColumn("input", {"bias"});
        if (!input && response && candidates_.size() > 1 && options.inputUnit.empty() &&
            std::ranges::any_of(candidates_, isVoltageOrCurrent))
            std::erase_if(candidates_, std::not_fn(isVoltageOrCurrent));

        const bool isPositional = !input && !response;
        if (!input || !response)
            checkCandidateCount(isPositional ? 2 : 1, input ? "response" : "input");
        Selection selection{input ? *input : candidates_.front(),
                            response ? *response : candidates_.back(), isPositional};
        if (selection.input.index == selection.response.index)
            throw makeCurveError(reader_,
                                 std::format("has {} as both the input and the response",
                                             selection.input.getLabel()),
                                 "Select two different columns.");
        return selection;
    }

private:
    /// Keithley writes a column's unit in the next column.
    TableColumn getColumn(std::size_t index) const
    {
        TableColumn column = reader_.getColumns()[index];
        if (column.unit.empty() && index + 1 < reader_.getColumns().size()) {
            const TableColumn& next = reader_.getColumns()[index + 1];
            if (toLowerCase(next.header) == "unit" && isConstant(next))
                column.unit = rows_[0][next.index];
        }
        return column;
    }

    bool isConstant(const TableColumn& column) const
    {
        return std::ranges::all_of(
            rows_, [&](const TextRow& row) { return row[column.index] == rows_[0][column.index]; });
    }

    TableColumn takeColumn(std::size_t index)
    {
        std::erase_if(candidates_,
                      [&](const TableColumn& column) { return column.index == index; });
        return getColumn(index);
    }

    std::optional<TableColumn> takeSelectedColumn(const std::string& selector)
    {
        if (selector.empty())
            return std::nullopt;
        return takeColumn(reader_.getColumnIndex(selector));
    }

    std::optional<TableColumn> takeNamedColumn(std::string_view role,
                                               std::initializer_list<std::string_view> keywords)
    {
        CurveColumns matches = candidates_;
        std::erase_if(matches, [&](const TableColumn& column) {
            return !hasAnyWord(column.name, keywords) ||
                   (role == "input" && (hasAnyWord(column.name, {"lock", "phase"}) ||
                                        (!column.unit.empty() && !isVoltageOrCurrent(column) &&
                                         candidates_.size() > 2)));
        });
        if (matches.size() > 1)
            throwAmbiguousRole(role, matches);
        if (matches.empty())
            return std::nullopt;
        return takeColumn(matches[0].index);
    }

    void checkCandidateCount(std::size_t expectedCount, std::string_view role) const
    {
        if (candidates_.size() > expectedCount)
            throwAmbiguousRole(role, candidates_);
        if (candidates_.size() < expectedCount)
            throw makeCurveError(
                reader_,
                std::format("needs two columns of numbers, but has {}", reader_.formatColumnList()),
                "Give it an input and a response, with their units in the header only.");
    }

    [[noreturn]] void throwAmbiguousRole(std::string_view role, const CurveColumns& columns) const
    {
        throw makeCurveError(reader_,
                             std::format("is ambiguous: the {} could be {}", role,
                                         joinText(columns | std::views::take(12) |
                                                      std::views::transform(&TableColumn::getLabel),
                                                  " or ")),
                             "Select the columns with --curve-input and --curve-response, or name "
                             "them \"input\" and "
                             "\"response\".");
    }

    const TableReader& reader_;
    std::vector<TextRow> rows_;
    CurveColumns candidates_;
};

/// True if the distinct `values` are evenly spaced, as a swept source's are.
bool isEvenSweep(const std::vector<double>& values)
{
    const std::set<double> distinct(values.begin(), values.end());
    if (distinct.size() < 3)
        return false;
    const double meanStep =
        (*distinct.rbegin() - *distinct.begin()) / static_cast<double>(distinct.size() - 1);
    return std::ranges::adjacent_find(distinct, [&](double previous, double next) {
               return std::abs(next - previous - meanStep) > 0.05 * meanStep;
           }) == distinct.end();
}

double getMillivoltsPerUnit(const TableReader& reader, const TableColumn& input)
{
    const std::optional<Unit> unit = findCurveUnit(input);
    if (!unit || !isVoltageOrCurrent(input))
        throw makeCurveError(
            reader,
            input.unit.empty()
                ? std::format("does not specify the unit of its inputs, {}", input.getLabel())
                : std::format("has its inputs, {}, in \"{}\": expected a voltage or a current",
                              input.getLabel(), input.unit),
            "Use a header such as \"input (mV)\", or specify --curve-input-unit.");
    return unit->scale * 1e3 *
           (unit->quantity == Quantity::Current ? StnoParameters().resistanceOhm : 1);
}

/// Converts `values` to volts, or leaves them in a unit that is only a scale.
void convertResponses(const TableColumn& response, std::vector<double>& values,
                      ImportReport& report)
{
    const std::optional<Unit> unit = findCurveUnit(response);
    if (toLowerCase(response.unit).starts_with("db")) {
        // V = sqrt(P R) for a power level.
        const double referenceVolts = unit ? std::sqrt(unit->scale * analyserImpedanceOhm) : 1;
        for (double& value : values)
            value = referenceVolts * std::pow(10, value / 20);
        report.notes.push_back(
            std::format("The response was converted from {} to an amplitude.", response.unit));
    } else if (unit && unit->quantity == Quantity::Voltage) {
        for (double& value : values)
            value *= unit->scale;
    }
}

std::optional<double> findTimeConstantNs(const TableReader& reader, const Table& table)
{
    std::vector<NamedValue> entries = parseNamedValues(reader.getMetadataRows());
    entries.append_range(parseNamedValues(table.footerRows));
    TableRequest request{.missingValues = MissingValues::Keep};
    for (const TableColumn& column : reader.getColumns())
        if (namesDeviceTimeConstant(column.name, column.unit))
            request.columns.push_back({column.index});
    if (!request.columns.empty()) {
        const Table constants = reader.read(request);
        for (const auto& [column, data] :
             std::views::zip(constants.report.columns, constants.columns))
            for (const double value : data.numbers)
                entries.push_back({column.name, value, column.unit});
    }
    std::erase_if(entries, [](const NamedValue& entry) {
        return std::isnan(entry.value) || !namesDeviceTimeConstant(entry.name, entry.unit);
    });
    if (entries.empty())
        return std::nullopt;

    const auto toNanoseconds = [](const NamedValue& entry) {
        return entry.value * parseUnit(entry.unit).value_or(Unit()).scale * 1e9;
    };
    const NamedValue& first = entries[0];
    const double timeConstantNs = toNanoseconds(first);
    for (const NamedValue& entry : entries)
        if (std::abs(toNanoseconds(entry) - timeConstantNs) > 1e-9 * std::abs(timeConstantNs))
            throw makeCurveError(reader,
                                 std::format("has two time constants: {} {} and {} {}", first.value,
                                             first.unit, entry.value, entry.unit),
                                 "Keep only that of the device at its operating point.");
    if (timeConstantNs < 1e-3 || timeConstantNs > 1e9)
        throw makeCurveError(reader,
                             std::format("has the time constant {} {}: expected 1 ps to 1 s",
                                         first.value, first.unit),
                             "Correct its value or its unit.");
    return timeConstantNs;
}

} // namespace

DeviceMeasurement readMeasurement(const TableReader& reader, const CurveOptions& options)
{
    auto [input, response, isPositional] = CurveColumnSelector(reader).selectColumns(options);
    if (!options.inputUnit.empty())
        input.unit = options.inputUnit;
    if (!options.responseUnit.empty())
        response.unit = options.responseUnit;
    Table table = reader.read({.columns = {{.index = input.index, .unit = input.unit},
                                           {.index = response.index, .unit = response.unit}},
                               .maxRowCount = maxCurvePointCount});
    const std::vector<double>& inputs = table.columns[0].numbers;
    std::vector<double>& responses = table.columns[1].numbers;
    if (isPositional && isEvenSweep(responses) && !isEvenSweep(inputs))
        throw makeCurveError(
            reader,
            std::format("is ambiguous: the input could be {}, which is first, or {}, "
                        "which is swept evenly",
                        input.getLabel(), response.getLabel()),
            "Select it with --curve-input, or name it \"input\".");
    const double millivoltsPerUnit = getMillivoltsPerUnit(reader, input);
    convertResponses(response, responses, table.report);

    std::map<float, std::vector<double>> points;
    for (const auto [inputValue, responseValue] : std::views::zip(inputs, responses)) {
        if (std::max(std::abs(inputValue), std::abs(responseValue)) > maxCurveMagnitude)
            throw makeCurveError(reader,
                                 std::format("has the point ({}, {}), beyond the limit of {}",
                                             inputValue, responseValue, maxCurveMagnitude),
                                 "Remove the rows at which the instrument overflowed.");
        points[static_cast<float>(inputValue * millivoltsPerUnit)].push_back(responseValue);
    }
    if (points.size() < 2)
        throw makeCurveError(reader, "has fewer than two distinct input values",
                             "Add a row for each measured point.");
    DeviceMeasurement measurement{.timeConstantNs = findTimeConstantNs(reader, table),
                                  .report = std::move(table.report)};
    for (const auto& [inputMv, values] : points) {
        measurement.curve.inputMv.push_back(inputMv);
        measurement.curve.response.push_back(static_cast<float>(
            std::reduce(values.begin(), values.end()) / static_cast<double>(values.size())));
    }
    if (std::ranges::min(measurement.curve.response) ==
        std::ranges::max(measurement.curve.response))
        throw makeCurveError(reader, "has the same response at every input",
                             "Select the response with --curve-response.");
    if (points.size() < inputs.size())
        measurement.report.notes.push_back(std::format(
            "Responses at equal inputs were averaged, which leaves {} points.", points.size()));
    if (measurement.timeConstantNs)
        measurement.report.notes.push_back(
            std::format("Time constant: {:.6g} ns.", *measurement.timeConstantNs));
    return measurement;
}

} // namespace oscilab
