#include "core/io/npy.h"

#include "core/io/files.h"

#include <format>

namespace oscilab {

std::string formatNpy(const Matrix& values)
{
    std::string header =
        std::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({},{}), }}", values.rows(),
                    values.cols() == 1 ? "" : std::format(" {}", values.cols()));
    header.resize(117, ' '); // the data starts at byte 128
    return std::format("\x93NUMPY\x01{}{}{}{}\n{}", '\0', char{118}, '\0', header,
                       asBytes(asSpan(values)));
}

} // namespace oscilab
