#include "core/data_lab/sequence_files.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <format>
#include <functional>
#include <optional>
#include <ranges>

namespace oscilab::data {
namespace {

constexpr std::size_t maxSequenceCount = 100'000;

std::optional<std::size_t> findHeader(const TextRow& headers,
                                      std::initializer_list<std::string_view> names)
{
    const auto header = std::ranges::find_if(headers, [&](const std::string& text) {
        return std::ranges::contains(names, toLowerCase(text));
    });
    return header == headers.end() ? std::nullopt
                                   : std::optional<std::size_t>(header - headers.begin());
}

std::vector<SequenceFile> readSequenceManifest(const Path& path, const std::string& encoding)
{
    const auto findFileColumn = [](const TextRow& row) {
        return findHeader(row, {"file", "path", "filename"});
    };
    const TableReader reader(path, {.encoding = encoding, .isHeaderRow = [&](const TextRow& row) {
                                        return findFileColumn(row).has_value();
                                    }});
    const auto headers = reader.getColumns() | std::views::transform(&TableColumn::header) |
                         std::ranges::to<TextRow>();
    const auto fileColumn = findFileColumn(headers);
    const auto labelColumn = findHeader(headers, {"label", "class"});
    if (!fileColumn || !labelColumn)
        throw Error(
            std::format("The manifest \"{}\" lacks the column file or label.", path.string()),
            "Start it with the header file,label or file,label,group.");
    TableRequest request{
        {{*fileColumn, true}, {*labelColumn, true}}, MissingValues::Reject, maxSequenceCount, true};
    if (const auto groupColumn = findHeader(headers, {"group", "subject", "speaker", "session"}))
        request.columns.push_back({*groupColumn, true});
    const Table table = reader.read(request);
    std::vector<SequenceFile> files;
    for (std::size_t row = 0; row < table.lineNumbers.size(); ++row) {
        if (std::ranges::any_of(table.columns, [row](const ColumnData& column) {
                return column.texts[row].empty();
            }))
            throw Error(std::format("In \"{}\", line {} has an empty cell.", path.string(),
                                    table.lineNumbers[row]),
                        "Complete the row, or remove it.");
        std::string name = table.columns[0].texts[row];
        std::ranges::replace(name, '\\', '/');
        files.push_back({path.parent_path() / name, table.columns[1].texts[row],
                         table.columns.size() == 3 ? table.columns[2].texts[row] : ""});
    }
    return files;
}

std::vector<SequenceFile> listSequenceDirectory(const Path& directory)
{
    constexpr std::array extensions{".csv", ".tsv", ".txt", ".dat", ".xlsx",
                                    ".npy", ".npz", ".mat", ".h5",  ".hdf5"};
    std::vector<Path> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
        const Path relative = entry.path().lexically_relative(directory);
        const auto isHidden = [](const Path& part) {
            return part.string().find_first_of("._") == 0;
        };
        if (entry.is_regular_file() &&
            std::ranges::contains(extensions, getLowercaseExtension(relative)) &&
            std::ranges::none_of(relative, isHidden))
            paths.push_back(relative);
        if (paths.size() > maxSequenceCount)
            throw Error(std::format("\"{}\" has too many tables.", directory.string()),
                        std::format("The limit is {}.", maxSequenceCount));
    }
    // Beside directories of classes, a file is a description or a manifest.
    if (std::ranges::any_of(paths, &Path::has_parent_path))
        std::erase_if(paths, std::not_fn(&Path::has_parent_path));
    std::ranges::sort(
        paths, [](const Path& a, const Path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });

    std::vector<SequenceFile> files;
    for (const Path& path : paths) {
        auto parts = path | std::views::transform([](const Path& part) { return part.string(); }) |
                     std::ranges::to<std::vector>();
        if (parts.size() == 1)
            parts = path.stem().string() | std::views::split('_') |
                    std::ranges::to<std::vector<std::string>>();
        if (parts.size() == 1)
            throw Error(std::format("\"{}\" has no label.", (directory / path).string()),
                        "Name it as in walk_1.csv, put it in a directory for its class, or use a "
                        "manifest.");
        files.push_back({directory / path, parts[0], parts.size() > 2 ? parts[1] : ""});
    }
    return files;
}

} // namespace

std::vector<SequenceFile> listSequenceFiles(const Path& source, const std::string& encoding)
{
    std::vector<SequenceFile> files = is_directory(source) ? listSequenceDirectory(source)
                                                           : readSequenceManifest(source, encoding);
    if (files.empty())
        throw Error(std::format("\"{}\" contains no sequences.", source.string()),
                    "Provide one table for each sequence, in a directory for each class.");
    return files;
}

} // namespace oscilab::data
