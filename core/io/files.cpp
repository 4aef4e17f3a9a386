#include "core/io/files.h"

#include "core/base/text.h"
#include "core/io/file_descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <format>
#include <random>
#include <system_error>

namespace oscilab {
namespace {

/// rename() requires write permission only on the directory, so it would replace a read-only
/// file.
void checkWritePermission(const Path& path)
{
    if (::access(path.c_str(), W_OK) != 0 && errno == EACCES)
        throw Error(std::format("\"{}\" is write-protected.", path.string()),
                    "Specify another path, or grant write permission.");
}

} // namespace

static_assert(std::endian::native == std::endian::little);

std::string getErrnoMessage()
{
    return std::generic_category().message(errno);
}

Error makeWriteError(const Path& path, std::string_view reason)
{
    return {std::format("Cannot write \"{}\": {}.", path.string(), reason),
            "Specify an existing, writable directory with free space."};
}

bool writeAllBytes(int descriptor, std::string_view bytes)
{
    while (!bytes.empty()) {
        const auto written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
    return true;
}

std::string getLowercaseExtension(const Path& path)
{
    return toLowerCase(path.extension().string());
}

std::ifstream openInputFile(const Path& path)
{
    std::error_code ignoredError;
    if (std::filesystem::is_directory(path, ignoredError))
        throw Error(std::format("\"{}\" is a directory.", path.string()), "Specify a file.");
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw Error(std::format("Cannot open \"{}\": {}.", path.string(), getErrnoMessage()),
                    "Check the path and its read permission.");
    if (std::filesystem::file_size(path, ignoredError) == 0)
        throw Error(std::format("\"{}\" is empty.", path.string()), "Save or copy it again.");
    return file;
}

std::string readFile(const Path& path, std::uintmax_t maximumBytes)
{
    std::ifstream file = openInputFile(path);
    std::error_code errorCode;
    const std::uintmax_t size = std::filesystem::file_size(path, errorCode);
    if (errorCode)
        throw Error(std::format("\"{}\" is not a regular file.", path.string()),
                    "Save its contents to a file first.");
    if (size > maximumBytes)
        throw Error(std::format("\"{}\" is larger than the limit of {} MiB.", path.string(),
                                maximumBytes >> 20),
                    "Check the path, or split the file.");
    std::string bytes(size, '\0');
    if (!file.read(bytes.data(), static_cast<std::streamsize>(size)))
        throw Error(std::format("Cannot read all bytes of \"{}\".", path.string()),
                    "Check the disk, and that no other process is writing the file.");
    return bytes;
}

void replaceFile(const Path& path, std::string_view bytes)
{
    std::error_code ignoredError;
    const auto existingStatus = std::filesystem::status(path, ignoredError);
    if (exists(existingStatus) && !is_regular_file(existingStatus))
        throw makeWriteError(path, "it is not a regular file");
    checkWritePermission(path);
    const Path target =
        exists(existingStatus) ? std::filesystem::canonical(path) : path; // preserves symlinks

    const Path temporaryPath =
        target.parent_path() / std::format(".oscilab-{:08x}.part", std::random_device()());
    const int descriptor =
        ::open(temporaryPath.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        throw makeWriteError(path, getErrnoMessage());
    if (exists(existingStatus))
        std::filesystem::permissions(temporaryPath, existingStatus.permissions(), ignoredError);

    const bool written = writeAllBytes(descriptor, bytes) && ::fsync(descriptor) == 0;
    if (::close(descriptor) != 0 || !written ||
        ::rename(temporaryPath.c_str(), target.c_str()) != 0) {
        const std::string reason = getErrnoMessage();
        std::filesystem::remove(temporaryPath, ignoredError);
        throw makeWriteError(path, reason);
    }
}

void checkOutputPath(const Path& output, std::span<const Path> inputs)
{
    std::error_code ignoredError;
    if (std::filesystem::is_directory(output, ignoredError))
        throw makeWriteError(output, "it is a directory");
    if (::access(std::filesystem::absolute(output).parent_path().c_str(), W_OK) != 0)
        throw makeWriteError(output, getErrnoMessage());
    checkWritePermission(output);
    const bool exists = std::filesystem::exists(output, ignoredError);
    // A nonexistent input is an earlier output of the same command, so paths are compared instead.
    const auto normalisePath = [&](const Path& path) {
        return weakly_canonical(absolute(path), ignoredError);
    };
    for (const Path& input : inputs)
        if (exists ? std::filesystem::equivalent(output, input, ignoredError)
                   : input.filename() == output.filename() &&
                         normalisePath(input) == normalisePath(output))
            throw Error(std::format("\"{}\" is both an input and the output.", output.string()),
                        "Specify a different output path.");
}

void createOutputDirectory(const Path& directory)
{
    std::error_code errorCode;
    std::filesystem::create_directories(directory, errorCode);
    if (errorCode || ::access(directory.c_str(), W_OK) != 0)
        throw makeWriteError(directory, errorCode ? errorCode.message() : getErrnoMessage());
}

void protectStandardStreams()
{
    // open() returns the lowest free descriptor. Writes to a closed standard output must still
    // fail.
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (::fcntl(descriptor, F_GETFD) < 0)
            ::open("/dev/null", descriptor == STDERR_FILENO ? O_WRONLY : O_RDONLY);
    std::signal(SIGPIPE, SIG_IGN);
}

} // namespace oscilab
