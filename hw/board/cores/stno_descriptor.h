#pragma once

#include "hw/board/cores/core_descriptor.h"

namespace oscilab {

const CoreDescriptor& getStnoDescriptor();

} // namespace oscilab
