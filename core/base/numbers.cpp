#include "core/base/numbers.h"

#include <charconv>
#include <cmath>

namespace oscilab {

std::optional<double> parseNumber(std::string_view text)
{
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    double value = 0;
    const auto [end, errorCode] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (errorCode != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::optional<int> parseInteger(std::string_view text, int minimum, int maximum)
{
    const std::optional<double> value = parseNumber(text);
    if (!value || *value < minimum || *value > maximum || *value != std::floor(*value))
        return std::nullopt;
    return static_cast<int>(*value);
}

} // namespace oscilab
