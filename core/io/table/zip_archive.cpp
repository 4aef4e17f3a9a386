#include "core/io/table/zip_archive.h"

#include "core/io/shared_library.h"

#include <zip.h>

#include <format>
#include <utility>

namespace oscilab {
namespace {

struct ZipLibrary : SharedLibrary {
    ZipLibrary() : SharedLibrary(OSCILAB_ZIP_LIBRARY, "Reading .xlsx and .npz") {}

    // NOLINTBEGIN(readability-identifier-naming): libzip's names
    OSCILAB_IMPORT_SYMBOL(zip_open);
    OSCILAB_IMPORT_SYMBOL(zip_discard);
    OSCILAB_IMPORT_SYMBOL(zip_get_num_entries);
    OSCILAB_IMPORT_SYMBOL(zip_get_name);
    OSCILAB_IMPORT_SYMBOL(zip_stat);
    OSCILAB_IMPORT_SYMBOL(zip_fopen);
    OSCILAB_IMPORT_SYMBOL(zip_fread);
    OSCILAB_IMPORT_SYMBOL(zip_fclose);
    // NOLINTEND(readability-identifier-naming)
};

const ZipLibrary& getZipLibrary()
{
    static const ZipLibrary library;
    return library;
}

Error makeCorruptArchiveError(const std::string& sourceName)
{
    return {std::format("\"{}\" is a corrupt, truncated or encrypted archive.", sourceName),
            "Save or copy it again, without a password."};
}

} // namespace

ZipArchive::ZipArchive(const Path& path) : sourceName_(path.string())
{
    const ZipLibrary& library = getZipLibrary();
    zip_t* archive = library.zip_open(path.c_str(), ZIP_RDONLY, nullptr);
    if (!archive)
        throw makeCorruptArchiveError(sourceName_);
    archive_.reset(archive, library.zip_discard);
    for (zip_int64_t index = 0; index < library.zip_get_num_entries(archive, 0); ++index)
        if (const char* name = library.zip_get_name(archive, index, 0))
            entryNames_.emplace_back(name);
}

ByteStreamFactory ZipArchive::makeStreamFactory(const std::string& entryName) const
{
    return [archive = archive_, sourceName = sourceName_, entryName]() -> ByteStream {
        const ZipLibrary& library = getZipLibrary();
        zip_stat_t status{};
        if (library.zip_stat(archive.get(), entryName.c_str(), 0, &status) != 0)
            throw makeCorruptArchiveError(sourceName);
        if (status.size > maxDecompressedBytes)
            throw makeSizeLimitError(sourceName, maxDecompressedBytes);
        zip_file_t* entry = library.zip_fopen(archive.get(), entryName.c_str(), 0);
        if (!entry)
            throw makeCorruptArchiveError(sourceName);
        const std::shared_ptr<zip_file_t> file(
            entry, [archive](zip_file_t* openFile) { getZipLibrary().zip_fclose(openFile); });
        return [file, sourceName, remainingCount = status.size](std::span<char> buffer) mutable {
            const auto readBytes = [&](std::span<char> bytes) {
                const zip_int64_t count =
                    getZipLibrary().zip_fread(file.get(), bytes.data(), bytes.size());
                if (count < 0 || std::cmp_greater(count, remainingCount))
                    throw makeCorruptArchiveError(sourceName);
                remainingCount -= count;
                return static_cast<std::size_t>(count);
            };
            const std::size_t byteCount = readBytes(buffer);
            // libzip verifies the checksum only on a read past the end.
            if (char extraByte = 0; remainingCount == 0)
                readBytes({&extraByte, 1});
            return byteCount;
        };
    };
}

} // namespace oscilab
