#pragma once

#include "core/io/table/table_source.h"

#include <cstddef>
#include <memory>
#include <string>

namespace oscilab {

struct DelimitedText {
    ByteStreamFactory openStream;
    std::size_t byteCount = 0;
    char delimiter = 0; ///< 0 if it is to be detected
};

std::unique_ptr<TableSource> openTextSource(DelimitedText text, const std::string& sourceName,
                                            const TableOptions& options);

} // namespace oscilab
