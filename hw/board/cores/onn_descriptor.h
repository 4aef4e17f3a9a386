#pragma once

#include "hw/board/cores/core_descriptor.h"

namespace oscilab {

/// Includes on-chip learning.
const CoreDescriptor& getOnnDescriptor();

} // namespace oscilab
