#pragma once

#include "core/base/error.h"
#include "core/io/files.h"

#include <unistd.h>

#include <cerrno>
#include <string>

namespace oscilab {

/// Owns a file descriptor from open() or pipe(), which may be -1.
class FileDescriptor {
public:
    explicit FileDescriptor(int fd) : fd_(fd) {}
    FileDescriptor(const FileDescriptor&) = delete;
    FileDescriptor& operator=(const FileDescriptor&) = delete;

    ~FileDescriptor()
    {
        if (isOpen())
            ::close(fd_);
    }

    bool isOpen() const { return fd_ >= 0; }
    int getFd() const { return fd_; }

private:
    int fd_;
};

/// Returns the message for the current `errno`.
std::string getErrnoMessage();

Error makeWriteError(const Path& path, std::string_view reason);

/// Writes all of `bytes` to `descriptor`. Returns false and sets errno on failure.
bool writeAllBytes(int descriptor, std::string_view bytes);

} // namespace oscilab
