#pragma once

#include "core/io/table/table_source.h"

#include <memory>
#include <string>
#include <vector>

struct zip; // NOLINT(readability-identifier-naming): libzip's name

namespace oscilab {

/// A ZIP file: the container of .xlsx and .npz.
class ZipArchive {
public:
    explicit ZipArchive(const Path& path);

    const std::vector<std::string>& getEntryNames() const { return entryNames_; }

    /// The streams keep the archive open, and throw an Error after maxDecompressedBytes.
    ByteStreamFactory makeStreamFactory(const std::string& entryName) const;

private:
    std::string sourceName_;
    std::shared_ptr<zip> archive_;
    std::vector<std::string> entryNames_;
};

} // namespace oscilab
