#pragma once

#include "core/io/file_descriptor.h"

#include <vector>

namespace oscilab {

/// Throws an Error if `directory` cannot be created or written. Creates nothing.
void checkOutputDirectory(const Path& directory);

/// Creates a directory and its parents. The destructor removes those of them that are still empty,
/// so that a failure leaves nothing behind.
class OutputDirectory {
public:
    explicit OutputDirectory(const Path& directory);
    ~OutputDirectory();
    OutputDirectory(const OutputDirectory&) = delete;
    OutputDirectory& operator=(const OutputDirectory&) = delete;

private:
    std::vector<Path> createdDirectories_; ///< innermost first
};

/// A hidden directory for files that must appear in `target` together. The destructor removes it;
/// after a kill, the next StagingDirectory for the same `target` does.
class StagingDirectory {
public:
    /// Throws an Error if `target` is not new or empty, with `nonEmptyRemedy` as its remedy, or if
    /// another process is staging files for it.
    StagingDirectory(const Path& target, const std::string& nonEmptyRemedy);
    ~StagingDirectory();

    const Path& getPath() const { return path_; }

    /// Moves the files to `target`. This is atomic if `target` is new. An existing directory may be
    /// a mount point or a working directory, so it receives them one by one, `lastFileName` last.
    void commitFiles(const Path& lastFileName);

private:
    void removeUncommittedFiles() const noexcept;

    Path target_;
    Path path_;
    OutputDirectory directory_;
    FileDescriptor lock_;
    bool isCommitted_ = false;
};

} // namespace oscilab
