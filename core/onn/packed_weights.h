#pragma once

#include "core/onn/weights.h"

#include <array>

namespace oscilab::onn {

/// Weights laid out for summing the columns of the neurons whose output is low.
///
/// With L that sum and R the sum of a full row, the input is h = R - 2 L, which can overflow 16
/// bits. The kernel stores floor(R / 2) - L instead, which cannot; the parity of R supplies the
/// dropped bit.
struct PackedWeights {
    /// Networks up to these widths use the lookup `tables`; larger networks sum `columns`.
    static constexpr int tinyWidth = 16;
    static constexpr int smallWidth = 128;

    template <class Value>
    struct alignas(64) CacheLine {
        std::array<Value, 64 / sizeof(Value)> values;
    };

    int neuronCount = 0;
    int width = 0; ///< `neuronCount` rounded up to a width above, or to a multiple of 64
    std::vector<std::int32_t> rowParities;
    std::vector<std::int16_t> halfRowSums;
    std::vector<std::uint64_t> evenRows; ///< one bit per neuron

    /// Indexed by [group of eight columns][bitmask of low outputs][neuron]. The sum of eight
    /// weights fits in a byte.
    std::vector<CacheLine<std::int8_t>> tables;

    /// Indexed by [column][block of 64 neurons], followed by one padding column of zero weights.
    /// Each weight is biased by +15. Value k has neuron k in its low byte and neuron k + 32 in its
    /// high byte, so eight columns can be summed as 16-bit integers with no carry between the
    /// bytes.
    std::vector<CacheLine<std::uint16_t>> columns;
};

PackedWeights packWeights(const Weights& weights);

} // namespace oscilab::onn
