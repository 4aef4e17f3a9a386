#include "core/speech/dataset.h"

#include "core/audio/audio_reader.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/base/unicode.h"
#include "core/speech/directory_layout.h"
#include "core/speech/manifest.h"
#include "core/speech/name_pattern.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

namespace oscilab::speech {
namespace {

namespace fs = std::filesystem;

/// Appends the audio files below `directory` to `clips`, without labels.
void scanDirectory(const Path& directory, std::set<Path>& visited, std::vector<Clip>& clips,
                   std::vector<Path>& ignoredPaths)
{
    std::vector<Path> files;
    std::vector<Path> subdirectories;
    std::error_code error;
    if (!visited.insert(fs::canonical(directory, error)).second)
        return ignoredPaths.push_back(directory); // symbolic link to a visited directory
    for (const auto& entry : fs::directory_iterator(directory, error)) {
        const std::string name = entry.path().filename().string();
        std::error_code statusError;
        const bool isDirectory = entry.is_directory(statusError);
        if (name.starts_with('.') ||
            (isDirectory ? name.starts_with('_') : !hasAudioExtension(entry)))
            ignoredPaths.push_back(entry);
        else
            (isDirectory ? subdirectories : files).push_back(entry);
    }
    if (error)
        throw Error(std::format("Cannot read \"{}\": {}.", directory.string(), error.message()),
                    "Check its read permissions.");
    std::ranges::sort(files, {}, &Path::native);
    std::ranges::sort(subdirectories, {}, &Path::native);
    for (const Path& subdirectory : subdirectories)
        scanDirectory(subdirectory, visited, clips, ignoredPaths);
    for (Path& file : files)
        clips.push_back({std::move(file)});
    checkClipCount(clips.size());
}

std::vector<Clip> listSource(const Path& source, const DataSetSettings& settings,
                             DataSetReport& report)
{
    std::vector<Clip> clips;
    if (std::error_code ignored; !fs::is_directory(source, ignored))
        return hasAudioExtension(source) ? clips : readManifest(source, settings, report.notes);
    std::set<Path> visited;
    scanDirectory(source, visited, clips, report.ignoredPaths);
    if (!clips.empty() && settings.pattern.empty())
        report.notes.append_range(inferLabelsAndSpeakers(source, clips));
    else if (!clips.empty())
        NamePattern(settings.pattern).assignLabelsAndSpeakers(source, clips);

    const std::size_t wordClipCount = clips.size();
    if (const Path directory = source / backgroundLabel;
        std::erase(report.ignoredPaths, directory) > 0)
        scanDirectory(directory, visited, clips, report.ignoredPaths);
    for (Clip& clip : clips | std::views::drop(wordClipCount))
        clip.label = backgroundLabel;
    return clips;
}

/// Removes all but the first entry for each path.
void removeRepeatedPaths(ClipListing& listing)
{
    const Path workingDirectory = fs::current_path();
    std::unordered_map<std::string, std::string> labelsByPath;
    std::vector<std::string> repeatedPaths;
    std::erase_if(listing.clips, [&](const Clip& clip) {
        const auto [first, isNew] =
            labelsByPath.emplace((workingDirectory / clip.file).lexically_normal(), clip.label);
        if (first->second != clip.label)
            throw Error(std::format("\"{}\" is listed both as \"{}\" and as \"{}\".",
                                    clip.file.string(), first->second, clip.label),
                        "Remove the incorrect entry.");
        if (!isNew)
            repeatedPaths.push_back(clip.file.string());
        return !isNew;
    });
    if (!repeatedPaths.empty())
        listing.report.notes.push_back(std::format("Listed more than once, and used once: {}.",
                                                   formatNameList(repeatedPaths, 10)));
}

} // namespace

std::vector<std::string> Clip::getWords() const
{
    if (!isTranscript)
        return {label};
    return label | std::views::split(' ') | std::ranges::to<std::vector<std::string>>();
}

std::string DataSetSettings::formatCacheKey() const
{
    return joinText(
        std::array{pattern, fileColumn, labelColumn, speakerColumn, table.encoding, table.sheet},
        "\n");
}

Settings describeSettings(DataSetSettings& settings,
                          const std::function<std::vector<Path>()>& getSources)
{
    // The conditions are lexical, because a form evaluates them on the GUI thread.
    const auto hasDirectory = [getSources] {
        return std::ranges::any_of(getSources(), [](const Path& source) {
            return !std::ranges::contains(std::array{".csv", ".tsv", ".txt", ".xlsx"},
                                          getLowercaseExtension(source));
        });
    };
    const Settings columns{
        {{"file-column", "File column", "",
          "The manifest's column of audio files, by name or number."},
         settings.fileColumn},
        {{"label-column", "Label column", "", "The manifest's column of words, by name or number."},
         settings.labelColumn},
        {{"speaker-column", "Speaker column", "",
          "The manifest's column of speakers, by name or number, or none."},
         settings.speakerColumn}};
    return concatSettings(
        {{Setting({"pattern", "Name pattern", "",
                   "Where a clip's path has its word and speaker, such as "
                   "{speaker}/{label}_{take}. * matches any text. "
                   "Without it, the layout is inferred."},
                  settings.pattern)
              .withCondition("with a directory of clips", hasDirectory)},
         withCondition(
             concatSettings({columns, describeSettings(settings.table)}), "with a manifest",
             [getSources] { return std::ranges::any_of(getSources(), &Path::has_extension); })});
}

ClipListing listDataSets(std::span<const Path> sources, const DataSetSettings& settings)
{
    ClipListing listing;
    auto& [clips, report, background] = listing;
    for (const Path& source : sources) {
        std::vector<Clip> sourceClips = listSource(source, settings, report);
        if (sourceClips.empty())
            throw EmptyDataSetError(
                std::format("The data set \"{}\" contains no clips.", source.string()),
                "Specify a directory with one subdirectory of audio files per label, or a CSV "
                "manifest.");
        for (Clip& clip : sourceClips) {
            clip.sourceIndex = static_cast<int>(&source - sources.data());
            (clip.label == backgroundLabel ? background : clips).push_back(std::move(clip));
        }
        checkClipCount(clips.size() + background.size());
    }
    if (!background.empty())
        report.notes.push_back(std::format("Background recordings: {}.", background.size()));
    report.notes.append_range(unifySpellings(clips));
    removeRepeatedPaths(listing);
    report.labels = collectLabels(clips);
    report.speakers = collectSpeakers(clips);
    std::ranges::sort(report.ignoredPaths);
    return listing;
}

std::string formatNameList(std::span<const std::string> names, std::size_t maxCount)
{
    return joinText(names | std::views::take(maxCount), ", ") +
           (names.size() > maxCount ? std::format(" and {} more", names.size() - maxCount) : "");
}

std::string formatDataSetReport(const DataSetReport& report, std::string_view separator)
{
    std::vector sentences{std::format("Words: {}.", formatNameList(report.labels, 50)),
                          std::format("Speakers: {}.", report.speakers.empty()
                                                           ? "unknown"
                                                           : formatNameList(report.speakers, 12))};
    sentences.append_range(report.notes);
    if (!report.ignoredPaths.empty())
        sentences.push_back(
            std::format("Ignored (not audio, hidden, or a directory that starts with _): {}.",
                        formatNameList(std::vector<std::string>(report.ignoredPaths.begin(),
                                                                report.ignoredPaths.end()),
                                       20)));
    return joinText(sentences, separator);
}

void checkClipCount(std::size_t clipCount)
{
    if (clipCount > maxClipCount)
        throw Error(
            std::format("The clip count {} exceeds the limit of {}.", clipCount, maxClipCount),
            "List a subset of the clips in a CSV manifest.");
}

std::string canonicaliseLabel(const std::string& label)
{
    const double number = parseNumber(label).value_or(-1); // a spreadsheet may write 7 as 7.0
    if (number >= 0 && number <= 9 && number == std::floor(number))
        return digitLabels[static_cast<std::size_t>(number)];
    return std::ranges::contains(digitLabels, toLowerCase(label)) ? toLowerCase(label)
                                                                  : normaliseUnicode(label);
}

std::vector<std::string> unifySpellings(std::span<Clip> clips,
                                        std::span<const std::string> modelLabels)
{
    std::set<std::string> notes;
    for (const auto field : {&Clip::label, &Clip::speaker}) {
        std::map<std::string, std::string> spellingsByKey;
        std::map<std::string, std::string> replacements;
        for (const std::string& label :
             modelLabels.first(field == &Clip::label ? modelLabels.size() : 0)) {
            spellingsByKey.emplace(foldCase(label), label);
            replacements.emplace(label, label); // a stored model may have both "Go" and "go"
        }
        const auto unifySpelling = [&](const std::string& name) {
            const auto [replacement, isNew] = replacements.try_emplace(name);
            if (isNew) {
                const std::string spelling = normaliseUnicode(name);
                replacement->second =
                    spellingsByKey.emplace(foldCase(spelling), spelling).first->second;
                if (replacement->second != spelling)
                    notes.insert(
                        std::format("\"{}\" is read as \"{}\".", spelling, replacement->second));
            }
            return replacement->second;
        };
        for (Clip& clip : clips) {
            std::vector<std::string> names =
                field == &Clip::label ? clip.getWords() : std::vector{clip.speaker};
            std::ranges::transform(names, names.begin(), unifySpelling);
            clip.*field = joinText(names, " ");
        }
    }
    return {notes.begin(), notes.end()};
}

std::vector<std::string> collectLabels(std::span<const Clip> clips)
{
    std::set<std::string> distinct;
    for (const Clip& clip : clips)
        distinct.insert_range(clip.getWords());
    distinct.erase("");
    if (distinct.size() > maxLabelCount)
        throw Error(std::format("The label count {} exceeds the limit of {}.", distinct.size(),
                                maxLabelCount),
                    "Check that each directory is named after a label, not a speaker or a clip.");
    std::vector<std::string> labels(distinct.begin(), distinct.end());
    std::ranges::stable_sort(labels, {}, [](const std::string& label) {
        return std::ranges::find(digitLabels, label) - digitLabels.begin();
    });
    return labels;
}

std::vector<std::string> collectSpeakers(std::span<const Clip> clips)
{
    std::set<std::string> speakers;
    for (const Clip& clip : clips)
        speakers.insert(clip.speaker);
    speakers.erase("");
    return {speakers.begin(), speakers.end()};
}

} // namespace oscilab::speech
