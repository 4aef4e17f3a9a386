#include "core/speech/manifest.h"

#include "core/audio/audio_reader.h"
#include "core/base/text.h"
#include "core/io/csv.h"
#include "core/speech/clip_name.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

namespace oscilab::speech {
namespace {

using ColumnNames = std::vector<std::string_view>;

// In order of preference, in lower case and without separators.
const ColumnNames fileColumnNames{"file",      "path",      "filename",      "filepath",
                                  "audiofile", "audiopath", "audiofilepath", "wavfilename",
                                  "audio",     "wav"};
const ColumnNames labelColumnNames{"label",   "word",    "class",    "digit",
                                   "keyword", "command", "category", "target"};
const ColumnNames transcriptColumnNames{"transcript", "transcription", "text", "sentence"};
const ColumnNames speakerColumnNames{"speaker",     "speakerid", "speakername", "spk",
                                     "spkid",       "clientid",  "talker",      "subject",
                                     "participant", "person"};
constexpr std::size_t sampledRowCount = 200;

std::string toColumnKey(std::string header)
{
    std::erase_if(header, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    return toLowerCase(header);
}

bool hasAudioFile(const TextRow& row)
{
    return std::ranges::any_of(row,
                               [](const std::string& cell) { return hasAudioExtension(cell); });
}

bool hasColumnName(const TextRow& row, const ColumnNames& names)
{
    return std::ranges::find_first_of(row, names, {}, toColumnKey) != row.end();
}

/// Splits `text` at white space and punctuation, and returns its canonical words.
std::string canonicaliseTranscript(std::string text)
{
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("\t\n,.;:!?").contains(c); }, ' ');
    std::vector<std::string> words;
    for (const auto word : std::views::split(text, ' '))
        if (!word.empty())
            words.push_back(canonicaliseLabel({word.begin(), word.end()}));
    return joinText(words, " ");
}

/// Assigns the columns of a manifest to their roles.
class ManifestColumns {
public:
    ManifestColumns(const TableReader& reader, const DataSetSettings& settings)
        : reader_(reader), rows_(reader.getPreviewRows(sampledRowCount))
    {
        for (const TableColumn& column : reader.getColumns())
            if (std::ranges::any_of(
                    rows_, [&](const TextRow& row) { return !row[column.index].empty(); }) ||
                !column.header.empty())
                unassigned_.push_back(column.index);
        const bool ignoresSpeakers = settings.speakerColumn == "none";
        file = takeSelected(settings.fileColumn);
        label = takeSelected(settings.labelColumn);
        speaker = takeSelected(ignoresSpeakers ? "" : settings.speakerColumn);
        file = file.or_else([&] { return takeNamed(fileColumnNames); }).or_else([&] {
            return takeFirst(
                [&](std::size_t index) { return hasMostly(index, hasAudioExtension); });
        });
        label = label.or_else([&] { return takeNamed(labelColumnNames); }).or_else([&] {
            return takeNamed(transcriptColumnNames);
        });
        speaker = speaker.or_else([&] { return takeNamed(speakerColumnNames); });

        // Without a header, the order is file, label, speaker.
        const auto takeNext = [&] { return takeFirst([](std::size_t) { return true; }); };
        if (!reader.hasHeader())
            file = file.or_else(takeNext);
        if (!label && (!reader.hasHeader() || unassigned_.size() == 1)) {
            label = takeNext();
            if (!unassigned_.empty() && hasWords(unassigned_[0]) && !hasWords(*label))
                throw Error(std::format("The labels of \"{}\" may be in column {} or in column {}.",
                                        reader.getSourceName(), *label + 1, unassigned_[0] + 1),
                            "Select one with --label-column, or add the header file,label,speaker "
                            "in the order of the columns.");
        }
        if (!reader.hasHeader())
            speaker = speaker.or_else(takeNext);
        if (ignoresSpeakers)
            speaker.reset();
        if (!file || !label)
            throw Error(std::format("\"{}\" has no recognised {} column among {}.",
                                    reader.getSourceName(), file ? "label" : "file",
                                    reader.formatColumnList()),
                        "Select the columns with --file-column, --label-column and "
                        "--speaker-column, or name them file, label and speaker.");
    }

    std::optional<std::size_t> file;
    std::optional<std::size_t> label;
    std::optional<std::size_t> speaker;

private:
    std::optional<std::size_t> takeFirst(const std::function<bool(std::size_t)>& predicate)
    {
        const auto found = std::ranges::find_if(unassigned_, predicate);
        if (found == unassigned_.end())
            return std::nullopt;
        const std::size_t index = *found;
        unassigned_.erase(found);
        return index;
    }

    std::optional<std::size_t> takeSelected(const std::string& selector)
    {
        if (selector.empty())
            return std::nullopt;
        const std::size_t index = reader_.getColumnIndex(selector);
        std::erase(unassigned_, index);
        return index;
    }

    std::optional<std::size_t> takeNamed(const ColumnNames& names)
    {
        for (const std::string_view name : names)
            if (const auto found = takeFirst([&](std::size_t index) {
                    return toColumnKey(reader_.getColumns()[index].header) == name;
                }))
                return found;
        return std::nullopt;
    }

    bool hasMostly(std::size_t index, const auto& predicate) const
    {
        return 2 * std::ranges::count_if(
                       rows_, [&](const TextRow& row) { return predicate(row[index]); }) >
               std::ssize(rows_);
    }

    bool hasWords(std::size_t index) const
    {
        return hasMostly(index, isCommonWord) || hasMostly(index, isSingleDigit);
    }

    const TableReader& reader_;
    std::vector<TextRow> rows_;
    std::vector<std::size_t> unassigned_;
};

} // namespace

TableOptions makeManifestOptions(const Path& path, const DataSetSettings& settings)
{
    TableOptions options = settings.table;
    options.isHeaderRow = [](const TextRow& row) {
        return hasColumnName(row, fileColumnNames) &&
               (hasColumnName(row, labelColumnNames) || hasColumnName(row, transcriptColumnNames) ||
                hasColumnName(row, speakerColumnNames)) &&
               !hasAudioFile(row);
    };
    const TableReader reader(path, options);
    if (reader.hasHeader())
        return options;

    // With other column names, the header is the row above the first audio file.
    const std::vector<TextRow> rows = reader.getPreviewRows(sampledRowCount);
    const auto firstClip = std::ranges::find_if(rows, hasAudioFile);
    if (firstClip != rows.begin() && firstClip != rows.end())
        options.isHeaderRow = [header = joinText(*std::prev(firstClip), "")](const TextRow& row) {
            return joinText(row, "") == header;
        };
    return options;
}

std::vector<Clip> readManifest(const Path& path, const DataSetSettings& settings,
                               std::vector<std::string>& notes)
{
    const TableReader reader(path, makeManifestOptions(path, settings));
    const ManifestColumns columns(reader, settings);
    TableRequest request{.maxRowCount = maxClipCount, .recordsLineNumbers = true};
    for (const auto& index : {columns.file, columns.label, columns.speaker})
        if (index)
            request.columns.push_back({*index, true});
    const Table table = reader.read(request);

    const bool hasTranscripts =
        hasColumnName({table.report.columns[1].header}, transcriptColumnNames);
    std::vector<Clip> clips;
    for (std::size_t row = 0; row < table.report.rowCount; ++row) {
        const auto getCell = [&](std::size_t column) {
            return column < table.columns.size()
                       ? removeFormulaEscape(table.columns[column].texts[row])
                       : "";
        };
        std::string file = getCell(0);
        const std::string label =
            hasTranscripts ? canonicaliseTranscript(getCell(1)) : canonicaliseLabel(getCell(1));
        if (file.empty() || label.empty())
            throw Error(std::format("\"{}\", line {} has no {}.", path.string(),
                                    table.lineNumbers[row], file.empty() ? "file" : "label"),
                        "Expected the manifest columns file, label and, optionally, speaker.");
        std::ranges::replace(file, '\\', '/');
        clips.push_back({path.parent_path() / file, label, getCell(2), 0, hasTranscripts});
    }
    notes.push_back(std::format(
        "{} The labels are {}{}.", formatImportReport(table.report),
        table.report.columns[1].getLabel(),
        columns.speaker ? ", and the speakers " + table.report.columns[2].getLabel() : ""));
    return clips;
}

void writeManifest(const Path& path, std::span<const Clip> clips)
{
    const Path directory = absolute(path).parent_path();
    std::string text =
        std::format("file,{},speaker\n",
                    std::ranges::any_of(clips, &Clip::isTranscript) ? "transcript" : "label");
    for (const Clip& clip : clips)
        text += formatCsvLine(
            std::array{proximate(clip.file, directory).string(), clip.label, clip.speaker});
    writeFile(path, text);
}

} // namespace oscilab::speech
