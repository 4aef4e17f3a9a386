#include "core/io/safetensors.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/io/files.h"
#include "core/io/json_file.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <optional>

namespace oscilab {
namespace {

/// Returns nullopt unless `entry` describes a finite matrix within the bounds of `data`.
std::optional<Matrix> parseTensor(const Json& entry, std::string_view data)
{
    for (const char* key : {"shape", "data_offsets"})
        if (!std::ranges::all_of(entry.at(key), &Json::is_number_unsigned))
            return std::nullopt;
    const auto shape = entry.at("shape").get<std::vector<std::uint64_t>>();
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    if (entry.at("dtype") != "F32" || shape.size() != 2 || begin > end || end > data.size() ||
        shape[0] >> 30 != 0 || shape[1] >> 30 != 0 ||
        shape[0] * shape[1] * sizeof(float) != end - begin)
        return std::nullopt;
    Matrix values(shape[0], shape[1]);
    std::copy(data.begin() + begin, data.begin() + end, reinterpret_cast<char*>(values.data()));
    if (!values.allFinite())
        return std::nullopt;
    return values;
}

} // namespace

std::string formatSafetensors(const TensorFile& file, const FileFormat& format)
{
    Json header;
    Json& metadata = header["__metadata__"] = file.metadata;
    metadata["format"] = format.id;
    metadata["format_version"] = std::to_string(format.version);
    metadata["written_by"] = "Oscilab " OSCILAB_VERSION;

    std::string data;
    for (const auto& [name, values] : file.tensors) {
        const std::size_t begin = data.size();
        data += asBytes(asSpan(values));
        header[name] = {{"dtype", "F32"},
                        {"shape", {values.rows(), values.cols()}},
                        {"data_offsets", {begin, data.size()}}};
    }
    std::string text = serialiseJson(header);
    text.resize(computeCeilDiv<std::size_t>(text.size(), 8) * 8, ' ');
    const std::uint64_t length = text.size();
    return std::format("{}{}{}", asBytes(std::span(&length, 1)), text, data);
}

TensorFile parseSafetensors(std::string_view bytes, std::string_view sourceName,
                            const FileFormat& format)
{
    const auto makeWrongFormatError = [&] {
        return Error(std::format("\"{}\" is not an Oscilab {}.", sourceName, format.description),
                     std::format("Specify a {} saved by Oscilab.", format.description));
    };
    const auto makeCorruptFileError = [&] {
        return Error(std::format("\"{}\" is truncated or corrupt.", sourceName),
                     "Copy or generate the file again.");
    };
    std::uint64_t length = 0;
    if (bytes.size() <= sizeof length || bytes[sizeof length] != '{')
        throw makeWrongFormatError();
    std::memcpy(&length, bytes.data(), sizeof length);
    bytes.remove_prefix(sizeof length);
    if (length > bytes.size())
        throw makeCorruptFileError();

    Json header;
    try {
        header = parseJson(bytes.substr(0, length), sourceName);
    } catch (const Error&) {
        throw makeCorruptFileError();
    }
    try {
        TensorFile file;
        file.metadata = header.value("__metadata__", file.metadata);
        if (file.metadata["format"] != format.id)
            throw makeWrongFormatError();
        const auto version = parseNumber(file.metadata["format_version"]);
        if (!version)
            throw makeCorruptFileError();
        if (*version > format.version)
            throw Error(
                std::format("\"{}\" has format version {}, but the newest supported version is {}.",
                            sourceName, formatNumber(*version), format.version),
                "Update Oscilab.");

        // Bounds the total tensor size; otherwise overlapping tensors in a small file could exhaust
        // memory.
        std::size_t remainingBytes = bytes.size() - length;
        for (const auto& item : header.items()) {
            if (item.key() == "__metadata__")
                continue;
            auto tensor = parseTensor(item.value(), bytes.substr(length));
            if (!tensor || asSpan(*tensor).size_bytes() > remainingBytes)
                throw makeCorruptFileError();
            remainingBytes -= asSpan(*tensor).size_bytes();
            file.tensors[item.key()] = std::move(*tensor);
        }
        return file;
    } catch (const Json::exception&) {
        throw makeCorruptFileError();
    }
}

Json parseMetadataJson(const TensorFile& file, const std::string& key)
{
    const auto entry = file.metadata.find(key);
    if (entry == file.metadata.end())
        throw Error(std::format("The metadata key \"{}\" is missing.", key),
                    "Copy or generate the file again.");
    return parseJson(entry->second, key);
}

} // namespace oscilab
