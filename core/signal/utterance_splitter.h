#pragma once

#include "core/signal/voice_detector.h"

#include <array>
#include <optional>

namespace oscilab {

/// Splits `utterance` at the deepest power minimum between two peaks, or returns nullopt if there
/// is none. Power alone cannot distinguish a gap between words from a stop consonant within a word.
std::optional<std::array<Utterance, 2>> splitAtPowerMinimum(const Utterance& utterance, int rateHz);

} // namespace oscilab
