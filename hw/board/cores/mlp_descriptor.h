#pragma once

#include "hw/board/cores/core_descriptor.h"

namespace oscilab {

const CoreDescriptor& getMlpDescriptor();

} // namespace oscilab
