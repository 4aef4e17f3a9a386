#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace oscilab {

using Word = std::uint32_t;
/// A register index.
using Address = std::uint8_t;

namespace reg {

/// A bit field of a register.
struct Field {
    int lowestBit;
    int width;

    constexpr Word getMaxValue() const { return (Word{1} << width) - 1; }
    constexpr Word extractValue(Word word) const { return word >> lowestBit & getMaxValue(); }
    constexpr Word encodeValue(Word value) const { return (value & getMaxValue()) << lowestBit; }
};

/// `Take` is a destructive read, so diagnostics must not poll such a register.
enum class Access { Read, Write, ReadWrite, Take };

struct RegisterInfo {
    std::string_view name;
    Address address;
    Access access;
    std::optional<Word> reset;
    std::string_view help;
};

} // namespace reg
} // namespace oscilab
