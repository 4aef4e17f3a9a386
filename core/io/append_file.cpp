#include "core/io/append_file.h"

#include "core/io/file_descriptor.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <format>
#include <utility>

namespace oscilab {

AppendFile::AppendFile(Path path) : path_(std::move(path)), descriptor_(openLockedFile()) {}

AppendFile::~AppendFile()
{
    ::fsync(descriptor_);
    ::close(descriptor_);
}

int AppendFile::openLockedFile() const
{
    if (std::error_code ignoredError;
        exists(path_, ignoredError) && !is_regular_file(path_, ignoredError))
        throw makeWriteError(path_, "it is not a regular file");
    const int descriptor = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0)
        throw makeWriteError(path_, getErrnoMessage());
    // Some cluster file systems do not support flock, so other errors are ignored.
    if (::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        ::close(descriptor);
        throw FileLockedError(
            std::format("File \"{}\" is locked by another process.", path_.string()),
            "Wait for that process to exit, or specify another file.");
    }
    return descriptor;
}

void AppendFile::appendBytes(std::string_view bytes)
{
    const auto now = std::chrono::steady_clock::now();
    const bool needsSync = now - lastSyncTime_ > std::chrono::seconds(1);
    if (!writeAllBytes(descriptor_, bytes) || (needsSync && ::fsync(descriptor_) != 0))
        throw makeWriteError(path_, getErrnoMessage());
    if (needsSync)
        lastSyncTime_ = now;
}

void AppendFile::replaceContents(std::string_view bytes)
{
    replaceFile(path_, bytes);
    ::close(std::exchange(descriptor_, openLockedFile()));
}

} // namespace oscilab
