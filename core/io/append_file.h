#pragma once

#include "core/base/error.h"
#include "core/io/files.h"

#include <chrono>

namespace oscilab {

struct FileLockedError : Error {
    using Error::Error;
};

/// An append-only file with an exclusive inter-process lock.
class AppendFile {
public:
    /// Creates `path` if it does not exist. Throws FileLockedError if another process holds its
    /// lock.
    explicit AppendFile(Path path);
    ~AppendFile();
    AppendFile(const AppendFile&) = delete;
    AppendFile& operator=(const AppendFile&) = delete;

    /// Writes `bytes` unbuffered, so they survive a process crash. Calls fsync at most once per
    /// second, because it takes longer than a short run.
    void appendBytes(std::string_view bytes);

    /// Replaces the contents atomically, with replaceFile().
    void replaceContents(std::string_view bytes);

private:
    int openLockedFile() const;

    Path path_;
    int descriptor_;
    std::chrono::steady_clock::time_point lastSyncTime_;
};

} // namespace oscilab
