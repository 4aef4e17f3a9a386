#pragma once

#include <cstdint>
#include <string_view>

namespace oscilab {

/// FNV-1a hash of `bytes`; unlike std::hash, it is platform-independent. Pass a previous result as
/// `hash` to continue it.
constexpr std::uint64_t computeStableHash(std::string_view bytes,
                                          std::uint64_t hash = 0xcbf29ce484222325)
{
    for (const char byte : bytes)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return hash;
}

} // namespace oscilab
