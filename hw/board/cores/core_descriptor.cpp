#include "hw/board/cores/core_descriptor.h"

#include "hw/board/cores/mlp_descriptor.h"
#include "hw/board/cores/onn_descriptor.h"
#include "hw/board/cores/stno_descriptor.h"

#include <array>

namespace oscilab {

std::span<const CoreDescriptor* const> getCoreDescriptors()
{
    static const std::array descriptors{&getStnoDescriptor(), &getOnnDescriptor(),
                                        &getMlpDescriptor()};
    return descriptors;
}

} // namespace oscilab
