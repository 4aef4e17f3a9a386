#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>

namespace oscilab {

using Path = std::filesystem::path;

/// Returns the extension of `path` in lower case, including the dot.
std::string getLowercaseExtension(const Path& path);

/// Throws an Error that distinguishes a missing file, a directory, denied permission and an empty
/// file.
std::ifstream openInputFile(const Path& path);

/// Returns the file's contents. A file larger than `maximumBytes` is rejected before it is read.
std::string readFile(const Path& path, std::uintmax_t maximumBytes = std::uintmax_t{1} << 31);

/// Like replaceFile(), but throws an Error if `path` is a non-empty file whose format differs from
/// that of `bytes`: see detectFileFormat().
void writeFile(const Path& path, std::string_view bytes);

/// Writes atomically through a temporary file in the directory of `path`, so that a crash or a full
/// disk leaves the existing file intact. Only for a file whose contents the caller has validated.
void replaceFile(const Path& path, std::string_view bytes);

/// Throws an Error if `output` cannot be created or is one of `inputs`. checkOutputFile() also
/// checks the format of an existing file.
void checkOutputPath(const Path& output, std::span<const Path> inputs);

/// Creates `directory` if it does not exist. Throws an Error if it is not writable.
void createOutputDirectory(const Path& directory);

/// Call first in main(). Opens /dev/null on each closed standard descriptor, so that no file or
/// socket reuses it, and ignores SIGPIPE, so that a broken log pipe does not end the process.
void protectStandardStreams();

/// Returns the object representation of `values`. The file formats and all supported CPUs are
/// little-endian.
template <class Value>
std::string_view asBytes(std::span<Value> values)
{
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

} // namespace oscilab
