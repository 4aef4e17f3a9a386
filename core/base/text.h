#pragma once

#include <format>
#include <ranges>
#include <string>
#include <utility>

namespace oscilab {

/// Converts only ASCII A to Z, so it is locale-independent and preserves UTF-8 sequences.
inline std::string toLowerCase(std::string text)
{
    for (char& c : text)
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    return text;
}

/// Formats each item with "{}", with `separator` between items.
template <std::ranges::input_range Range>
std::string joinText(Range&& items, std::string_view separator)
{
    std::string text;
    for (bool isFirst = true; const auto& item : items)
        std::format_to(std::back_inserter(text), "{}{}",
                       std::exchange(isFirst, false) ? "" : separator, item);
    return text;
}

/// Sanitises untrusted `bytes` for a log or a terminal: truncates them and replaces non-printable
/// characters with '?'.
template <class Bytes>
std::string toPrintableText(const Bytes& bytes)
{
    constexpr std::size_t maxLength = 256;
    std::string text;
    for (const unsigned char byte : bytes | std::views::take(maxLength))
        text += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '?';
    return text;
}

} // namespace oscilab
