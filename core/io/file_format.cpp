#include "core/io/file_format.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <vector>

namespace oscilab {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t maxInspectedBytes = 1 << 20;

constexpr FileFormat otherBinaryFormat{"binary", "binary data"};
constexpr FileFormat otherJsonFormat{"json", "generic JSON"};
constexpr FileFormat otherSafetensorsFormat{"safetensors", "generic safetensors"};
constexpr FileFormat otherTextFormat{"text", "text"};
constexpr FileFormat xmlFormat{"xml", "XML document"};

constexpr std::array identifiedFormats{
    formats::speechModel,  formats::oscillatorNetwork, formats::perceptron,
    formats::benchDataset, formats::benchManifest,     formats::experiment,
    formats::workbook,     formats::reservoirModel,    formats::device};

struct FormatSignature {
    std::string_view magicNumber;
    FileFormat format;
};

constexpr std::array formatSignatures{FormatSignature{"\x93NUMPY", formats::npy},
                                      FormatSignature{"%PDF-", formats::pdf},
                                      FormatSignature{"\x89PNG", formats::png},
                                      FormatSignature{"\xff\xd8\xff", {"jpeg", "JPEG image"}},
                                      FormatSignature{"fLaC", {"flac", "FLAC audio"}},
                                      FormatSignature{"OggS", {"ogg", "Ogg audio"}},
                                      FormatSignature{"PK\x03\x04", {"zip", "ZIP archive"}}};

/// Returns the format that the key "format" names in an object at nesting depth `keyDepth`. It
/// scans instead of parsing, so that a file with a syntax error can be replaced by a valid one.
std::optional<FileFormat> findDeclaredFormat(std::string_view json, int keyDepth)
{
    int depth = 0;
    std::string_view previousString;
    bool isFormatValue = false;
    for (std::size_t i = 0; i < json.size(); ++i) {
        const std::string_view rest = json.substr(i);
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            const std::string_view terminator = rest[1] == '/' ? "\n" : "*/";
            i = std::min(json.find(terminator, i + 2), json.size()) + terminator.size() - 1;
        } else if (rest[0] == '"') {
            const std::size_t begin = i + 1;
            for (++i; i < json.size() && json[i] != '"'; ++i)
                i += json[i] == '\\' ? 1 : 0;
            previousString = json.substr(begin, i - begin);
            const auto match =
                std::ranges::find(identifiedFormats, previousString, &FileFormat::id);
            if (isFormatValue && match != identifiedFormats.end())
                return *match;
        } else if ("{}[],:"sv.contains(rest[0])) {
            depth += "{["sv.contains(rest[0]) - "}]"sv.contains(rest[0]);
            isFormatValue = rest[0] == ':' && depth == keyDepth && previousString == "format";
        }
    }
    return std::nullopt;
}

bool hasControlCharacters(std::string_view bytes)
{
    return std::ranges::any_of(bytes.substr(0, 256), [](unsigned char byte) {
        return byte < '\t' || (byte > '\r' && byte < 0x1a);
    });
}

/// True if `line` contains only numbers, separators and at least one number.
bool isNumericRow(std::string_view line)
{
    return line.find_first_not_of("0123456789+-.eE,;\t nainf") == line.npos &&
           line.find_first_of("0123456789") != line.npos;
}

FileFormat detectTextFormat(std::string_view text, std::string_view extension)
{
    if (text.starts_with("\xef\xbb\xbf"))
        text.remove_prefix(3);
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    auto takeLine = [remainingText = text]() mutable {
        const std::string_view line = remainingText.substr(0, remainingText.find_first_of("\r\n"));
        remainingText.remove_prefix(
            std::min(remainingText.find_first_not_of("\r\n", line.size()), remainingText.size()));
        return line;
    };
    const std::string_view firstLine = takeLine();
    const bool hasTableExtension = extension == ".csv" || extension == ".tsv";

    if (text.starts_with('{') || text.starts_with("//") || text.starts_with("/*"))
        return findDeclaredFormat(text, 1).value_or(otherJsonFormat);
    if (const std::string prefix = toLowerCase(std::string(text.substr(0, 16)));
        prefix.starts_with("<!doctype html") || prefix.starts_with("<html"))
        return formats::html;
    if (text.starts_with("<?xml") || text.starts_with("<svg"))
        return xmlFormat;
    if (text.starts_with("$version") || text.starts_with("$date") || text.starts_with("$timescale"))
        return formats::vcd;
    if (firstLine.starts_with("point,") && firstLine.ends_with(",error,seconds,experiment"))
        return formats::sweepTable;
    if (hasTableExtension)
        return formats::csv;
    if (text.starts_with('['))
        return otherJsonFormat;
    const std::string_view secondLine = takeLine();
    const bool isTable = secondLine.empty() ? isNumericRow(firstLine) : isNumericRow(secondLine);
    return isTable ? formats::csv : otherTextFormat;
}

void checkExistingFormat(const Path& path, const auto& getOutputFormat)
{
    std::error_code errorCode;
    const std::uintmax_t size = std::filesystem::file_size(path, errorCode);
    if (errorCode || size == 0)
        return;
    std::string prefix(std::min<std::uintmax_t>(size, maxInspectedBytes), '\0');
    openInputFile(path).read(prefix.data(), static_cast<std::streamsize>(prefix.size()));
    const FileFormat existingFormat = detectFileFormat(prefix, getLowercaseExtension(path));
    const FileFormat outputFormat = getOutputFormat(existingFormat);
    if (existingFormat.id != outputFormat.id)
        throw Error(std::format("Cannot replace \"{}\": its format is {}, but the output's format "
                                "is {}.",
                                path.string(), existingFormat.description,
                                outputFormat.description),
                    "Specify another path, or delete the file first.");
}

} // namespace

FileFormat detectFileFormat(std::string_view bytes, std::string_view extension)
{
    bytes = bytes.substr(0, maxInspectedBytes);
    for (const auto& [magicNumber, format] : formatSignatures)
        if (bytes.starts_with(magicNumber))
            return format;
    if (bytes.starts_with("RIF") && bytes.substr(0, 12).ends_with("WAVE"))
        return formats::wav;
    // A safetensors header follows its 64-bit length, whose upper half is zero.
    if (bytes.size() > 8 && bytes.substr(4, 5) == "\0\0\0\0{"sv)
        return findDeclaredFormat(bytes.substr(8), 2).value_or(otherSafetensorsFormat);
    return hasControlCharacters(bytes) ? otherBinaryFormat : detectTextFormat(bytes, extension);
}

FileFormat selectFormatByExtension(const Path& path, std::span<const FileFormat> allowedFormats)
{
    std::vector<std::string> extensions;
    for (const FileFormat& format : allowedFormats)
        if (extensions.emplace_back(std::format(".{}", format.id)) == getLowercaseExtension(path))
            return format;
    throw Error(std::format("The output file \"{}\" has an unsupported extension.", path.string()),
                std::format("Use the extension {}.", joinText(extensions, " or ")));
}

void checkOutputFile(const Path& output, const FileFormat& format, std::span<const Path> inputs)
{
    checkOutputPath(output, inputs);
    checkExistingFormat(output, [&](const FileFormat& existingFormat) {
        const bool resumesCsv =
            format.id == formats::sweepTable.id && existingFormat.id == formats::csv.id;
        return resumesCsv ? existingFormat : format;
    });
}

// Defined here because the board daemon, which writes no such files, links only files.cpp.
void writeFile(const Path& path, std::string_view bytes)
{
    checkExistingFormat(path, [&](const FileFormat&) {
        return detectFileFormat(bytes, getLowercaseExtension(path));
    });
    replaceFile(path, bytes);
}

} // namespace oscilab
