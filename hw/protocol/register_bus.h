#pragma once

#include "hw/protocol/register_types.h"

#include <span>

namespace oscilab {

/// Direct access to a design's registers, from a simulator or the board's processor. All `words` of
/// a call use the same `address`. Returns false if the design rejects an access.
class RegisterBus {
public:
    virtual ~RegisterBus() = default;

    [[nodiscard]] virtual bool write(Address address, std::span<const Word> words) = 0;
    [[nodiscard]] virtual bool read(Address address, std::span<Word> words) = 0;
};

} // namespace oscilab
