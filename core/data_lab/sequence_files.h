#pragma once

#include "core/io/table/table.h"

namespace oscilab::data {

struct SequenceFile {
    Path path;
    std::string label;
    std::string group; ///< such as a subject or a session; empty if unknown
};

/// `source` is a manifest with the columns file, label and optionally group, or a directory of
/// tables laid out as LABEL/FILE, LABEL/GROUP/FILE, LABEL_NUMBER or LABEL_GROUP_NUMBER. The order
/// is the manifest's, or that of the names, with 2 before 10.
std::vector<SequenceFile> listSequenceFiles(const Path& source, const std::string& encoding);

} // namespace oscilab::data
