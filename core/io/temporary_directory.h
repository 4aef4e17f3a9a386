#pragma once

#include "core/io/files.h"

namespace oscilab {

/// A private temporary directory, removed recursively by the destructor.
class TemporaryDirectory {
public:
    TemporaryDirectory();
    ~TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

    const Path& getPath() const { return path_; }

private:
    Path path_;
};

} // namespace oscilab
