#pragma once

#include "core/io/temporary_directory.h"
#include "core/speech/dataset.h"

#include <optional>

namespace oscilab::speech {

/// A data set or, for an empty path, the built-in example: 100 synthesised digits, extracted to a
/// temporary directory that has the lifetime of this object.
class ClipSource {
public:
    explicit ClipSource(const Path& source);

    ClipListing listDataSet(const DataSetSettings& settings = {}) const;
    std::vector<Clip> listClips() const { return listDataSet().clips; }

private:
    Path source_;
    std::optional<TemporaryDirectory> extractionDirectory_;
};

} // namespace oscilab::speech
