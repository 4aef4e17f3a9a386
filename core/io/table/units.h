#pragma once

#include "core/io/table/table.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Names and units in headers and in metadata.
namespace oscilab {

enum class Quantity { Time, Frequency, Voltage, Current, Power, PowerLevel };

struct Unit {
    Quantity quantity = Quantity::Time;
    double scale = 1; ///< to s, Hz, V, A or W; for a power level, the reference power in W
};

/// Parses a symbol or a name with an optional prefix, such as "mV", "µs", "Volt DC" or "dBm".
std::optional<Unit> parseUnit(std::string_view text);

/// True for a cell of a row of units: a known unit, "-", or any text in brackets.
bool isUnitCell(std::string_view cell);

/// Splits a header such as "Input (mV)", "t [s]", "U/V" or "I_mA" into a name and a unit.
/// `unitCell` is the column's cell in a row of units.
TableColumn parseColumnHeader(std::size_t index, std::string_view header,
                              std::string_view unitCell = {});

/// Splits `text` into lowercase words, at non-letters and at lower-to-upper case changes.
std::vector<std::string> splitIntoWords(std::string_view text);

/// A metadata row such as `Sample Interval,4e-10` or `# tau = 0.41 us`.
struct NamedValue {
    std::string name; ///< its words in lower case, joined with spaces
    double value = 0;
    std::string unit;
};

/// Returns the rows that have a name, one number and optionally a unit.
std::vector<NamedValue> parseNamedValues(std::span<const TextRow> rows);

} // namespace oscilab
