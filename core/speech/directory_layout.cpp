#include "core/speech/directory_layout.h"

#include "core/base/unicode.h"
#include "core/speech/clip_name.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>
#include <set>

namespace oscilab::speech {
namespace {

/// The parts of a path that can be a label or a speaker: two directories and the fields of
/// ClipName.
enum PathField : std::size_t { Grandparent, Parent, First, Second, NoField };

struct ParsedPath {
    Clip* clip = nullptr;
    NameScheme scheme = NameScheme::Other;
    std::array<std::string, NoField + 1> values;
    std::array<std::string, NoField + 1> keys; ///< equal for "7", "Seven" and "seven"
};

struct PathLayout {
    PathField label = NoField;
    PathField speaker = NoField;
};

bool isWordOrDigit(const std::string& name)
{
    return isCommonWord(name) || isSingleDigit(name);
}

/// Infers the layout of paths that have the same NameScheme and directory depth. Without evidence
/// to the contrary, it is {label}/{speaker}_{take} or {label}_{speaker}_{take}.
class LayoutInference {
public:
    explicit LayoutInference(std::span<const ParsedPath> paths)
        : paths_(paths), scheme_(paths[0].scheme)
    {
        for (const ParsedPath& path : paths)
            for (const PathField field : {Grandparent, Parent, First, Second})
                if (!path.values[field].empty())
                    distinctValues_[field].insert(path.values[field]);
    }

    PathLayout inferLayout() const
    {
        if (scheme_ == NameScheme::Ti46)
            return {First, Second};
        if (scheme_ == NameScheme::SpeechCommands)
            return {Parent, Second};
        const PathField directory =
            hasMostly(Grandparent, isCommonWord) && !hasMostly(Parent, isCommonWord) ? Grandparent
                                                                                     : Parent;
        PathLayout layout = scheme_ == NameScheme::TwoFields ? inferFromTwoFields(directory)
                                                             : inferFromOneField(directory);
        if (layout.label == Grandparent && layout.speaker == NoField)
            layout.speaker = Parent;
        if (layout.label == Parent)
            layout.speaker = checkParentLabel(layout.speaker);
        if (layout.label <= Parent)
            checkFileNamesAgree(layout);
        return layout;
    }

    /// Returns the NamePattern that is equivalent to `layout`.
    std::string formatPattern(PathLayout layout) const
    {
        const auto formatField = [&](PathField field) -> std::string {
            return field == layout.label ? "{label}" : field == layout.speaker ? "{speaker}" : "*";
        };
        std::string pattern;
        for (const PathField directory : {Grandparent, Parent})
            if (std::min(layout.label, layout.speaker) <= directory)
                pattern += formatField(directory) + '/';
        switch (scheme_) {
        case NameScheme::Ti46:
            return "TI-46";
        case NameScheme::SpeechCommands:
            return pattern + "{speaker}_nohash_{take}";
        case NameScheme::TwoFields:
            return pattern + formatField(First) + '_' + formatField(Second) + "_{take}";
        case NameScheme::OneField:
            return pattern + formatField(First) + "_{take}";
        case NameScheme::Other:
            break;
        }
        return pattern + (layout.label == First ? "{label}*" : "*");
    }

private:
    PathLayout inferFromOneField(PathField directory) const
    {
        const bool canNameSpeaker =
            scheme_ == NameScheme::OneField && !hasMostly(First, isGenericName);
        if (isMostlyEqual(First, directory))
            return {directory};
        if (countValues(First) > 1 && !hasMostly(directory, isCommonWord)) {
            if (hasMostly(First, isCommonWord))
                return {First, countValues(Parent) > 1 ? Parent : NoField};
            if (canNameSpeaker && hasMostly(Parent, isSpeakerCode) &&
                !isDeterminedBy(First, Parent))
                return {First, Parent};
            if (hasMostly(First, isSingleDigit) && countValues(Parent) > 0 &&
                !isDeterminedBy(First, Parent) &&
                (!hasDigitLabels(Parent) || hasDigitLabels(First)))
                throwAmbiguity({Parent, First}, {First, Parent});
        }
        return {directory, canNameSpeaker && directory == Parent ? First : NoField};
    }

    PathLayout inferFromTwoFields(PathField directory) const
    {
        if (countValues(directory) == 0)
            return inferFromFileNames();
        const bool hasWordDirectories = hasMostly(directory, isCommonWord);
        if (isMostlyEqual(First, directory))
            return hasWordDirectories || hasMostly(First, isSingleDigit) ||
                           inferFromFileNames().label == First
                       ? PathLayout{directory, Second}
                       : PathLayout{Second, First};
        if (isMostlyEqual(Second, directory)) {
            if (hasWordDirectories || hasMostly(First, isSpeakerCode))
                return {directory, First};
            if (hasMostly(First, isWordOrDigit) || hasMostly(Second, isSpeakerCode))
                return {First, Second};
            if (hasMostly(Second, isSingleDigit))
                return {directory, First};
            throwAmbiguity({directory, First}, {First, Second});
        }
        const bool isFirstConstant = isDeterminedBy(First, directory);
        const bool isFirstSpeakerNumber = !isFirstConstant && hasMostly(First, isDigitString) &&
                                          countValues(directory) > 1 &&
                                          isDeterminedBy(First, Second);
        if (isFirstSpeakerNumber)
            return {directory, Second};
        if (!hasWordDirectories && !isFirstConstant &&
            (hasMostly(First, isWordOrDigit) || hasMostly(Second, isCommonWord) ||
             hasMostly(directory, isSpeakerCode) || countValues(directory) == 1))
            return inferFromFileNames();
        const bool hasNumberFirst = hasMostly(First, isDigitString) &&
                                    (isFirstConstant || !hasMostly(Second, isDigitString));
        return {directory, hasNumberFirst || hasMostly(First, isWordOrDigit) ? Second : NoField};
    }

    /// Distinguishes {label}_{speaker}_{take} from {speaker}_{label}_{take}.
    PathLayout inferFromFileNames() const
    {
        if (hasMostly(First, isCommonWord))
            return {First, Second};
        if (hasMostly(Second, isCommonWord) || hasMostly(First, isSpeakerCode))
            return {Second, First};
        if (!hasMostly(First, isSingleDigit) && countValues(Second) > 1 &&
            hasMostly(Second, isSingleDigit))
            throwAmbiguity({First, Second}, {Second, First});
        return {First, Second};
    }

    /// Throws an Error if the parent directories may be speakers. Returns `speaker`, or Grandparent
    /// if only that can be the speaker.
    PathField checkParentLabel(PathField speaker) const
    {
        if (hasMostly(Parent, isSpeakerCode) && countValues(Parent) > 1)
            throw Error(std::format("The directory of \"{}\" may be a word or a speaker, and no "
                                    "other part of the path is a known word.",
                                    paths_[0].clip->file.string()),
                        "Give a name pattern with --pattern: {label}/* if it is a word, or one "
                        "such as {speaker}/*_{label} if it is a speaker. "
                        "Alternatively, list the clips in a manifest.");
        if (speaker != NoField || isDeterminedBy(Grandparent, Parent))
            return speaker;
        if (!hasMostly(Parent, isCommonWord) && !hasMostly(Grandparent, isSpeakerCode) &&
            !hasDigitLabels(Parent))
            throwAmbiguity({Parent, Grandparent}, {Grandparent, Parent});
        return Grandparent;
    }

    /// Throws an Error if a file name contains another label than its directory.
    void checkFileNamesAgree(PathLayout layout) const
    {
        std::set<std::string> labelKeys;
        for (const ParsedPath& path : paths_)
            labelKeys.insert(path.keys[layout.label]);
        for (const PathField field : {First, Second}) {
            // A number is a label only in a field that mostly repeats the directory.
            const bool isLabelField =
                isMostlyEqual(field, layout.label) ||
                (field == First && scheme_ == NameScheme::TwoFields &&
                 hasMostly(First, isSingleDigit) && !isDeterminedBy(First, Second) &&
                 hasMostly(layout.label, isWordOrDigit));
            for (const ParsedPath& path : paths_)
                if (path.keys[field] != path.keys[layout.label] &&
                    (isDigitString(path.values[field])
                         ? isLabelField && labelKeys.contains(path.keys[field])
                         : labelKeys.contains(path.keys[field]) ||
                               (isCommonWord(path.values[field]) &&
                                isCommonWord(path.values[layout.label]))))
                    throw Error(std::format("The directory of \"{}\" gives the label \"{}\", but "
                                            "its name gives \"{}\".",
                                            path.clip->file.string(), path.values[layout.label],
                                            path.values[field]),
                                std::format("Move or rename it, or select one with --pattern '{}' "
                                            "or --pattern '{}'.",
                                            formatPattern(layout),
                                            formatPattern({field, layout.speaker})));
        }
    }

    [[noreturn]] void throwAmbiguity(PathLayout first, PathLayout second) const
    {
        const auto formatWords = [this](PathLayout layout) {
            return formatNameList(std::ranges::to<std::vector>(distinctValues_[layout.label]), 4);
        };
        throw Error(
            std::format("The layout of \"{}\" is ambiguous: the words may be {}, or {}.",
                        paths_[0].clip->file.string(), formatWords(first), formatWords(second)),
            std::format("Give --pattern '{}' or --pattern '{}', or list the clips in a manifest.",
                        formatPattern(first), formatPattern(second)));
    }

    std::ptrdiff_t countValues(PathField field) const { return std::ssize(distinctValues_[field]); }

    /// Digits as labels include 0, whereas speakers are numbered from 1.
    bool hasDigitLabels(PathField field) const
    {
        return hasMostly(field, isSingleDigit) && distinctValues_[field].contains("0");
    }

    /// True if at least half of the distinct values of `field` satisfy `predicate`.
    bool hasMostly(PathField field, bool (*predicate)(const std::string&)) const
    {
        return countValues(field) > 0 &&
               2 * std::ranges::count_if(distinctValues_[field], predicate) >= countValues(field);
    }

    /// True if the fields are equal in more than three quarters of the paths.
    bool isMostlyEqual(PathField first, PathField second) const
    {
        return 4 * std::ranges::count_if(paths_,
                                         [&](const ParsedPath& path) {
                                             return path.keys[first] == path.keys[second];
                                         }) >
               3 * std::ssize(paths_);
    }

    /// True if all paths with the same `determinant` have the same `field`.
    bool isDeterminedBy(PathField field, PathField determinant) const
    {
        std::map<std::string_view, std::string_view> keys;
        return std::ranges::all_of(paths_, [&](const ParsedPath& path) {
            return keys.emplace(path.keys[determinant], path.keys[field]).first->second ==
                   path.keys[field];
        });
    }

    std::span<const ParsedPath> paths_;
    NameScheme scheme_;
    std::array<std::set<std::string>, NoField> distinctValues_;
};

/// The directories between `root` and each clip, innermost first. A level that has only generic
/// names, such as train and test, is omitted.
std::vector<std::vector<std::string>> listDirectories(const Path& root, std::span<const Clip> clips)
{
    std::vector<std::vector<std::string>> directories;
    for (const Clip& clip : clips) {
        const Path relative = clip.file.lexically_relative(root).parent_path();
        std::ranges::reverse(directories.emplace_back(relative.begin(), relative.end()));
    }
    for (std::ptrdiff_t level = 0; level < 2;) {
        auto deeper = directories | std::views::filter([&](const auto& names) {
                          return std::ssize(names) > level;
                      });
        if (deeper.empty() || !std::ranges::all_of(deeper, [&](const auto& names) {
                return isGenericName(names[level]);
            })) {
            ++level;
            continue;
        }
        for (auto& names : directories)
            if (std::ssize(names) > level)
                names.erase(names.begin() + level);
    }
    return directories;
}

/// Removes the label from speakers such as "george0" of zero/george0_1.wav. Throws an Error if the
/// number may be a take instead.
void removeSpeakerSuffixes(std::span<const ParsedPath> paths, std::string& pattern)
{
    std::map<std::string, std::set<std::string>> labelsBySpeaker;
    std::map<std::string, std::set<std::string>> suffixesByLabel;
    std::map<std::string, std::set<std::string>> speakersByStem;
    std::vector<std::string> stems;
    for (const ParsedPath& path : paths) {
        const std::string& label = path.clip->label;
        const std::string& speaker = path.clip->speaker;
        const auto digit = std::ranges::find(digitLabels, label) - digitLabels.begin();
        std::string stem = removeTrailingNumber(speaker);
        for (const std::string& suffix : {label, digit < 10 ? std::to_string(digit) : label})
            if (speaker.ends_with(suffix))
                stem = speaker.substr(0, speaker.size() - suffix.size());
        if (stem.empty() || stem == speaker)
            return;
        labelsBySpeaker[speaker].insert(label);
        suffixesByLabel[label].insert(speaker.substr(stem.size()));
        speakersByStem[stem].insert(speaker);
        stems.push_back(stem);
    }
    const auto hasOneValue = [](const auto& entry) { return entry.second.size() == 1; };
    if (std::ranges::all_of(labelsBySpeaker, hasOneValue) &&
        std::ranges::all_of(suffixesByLabel, hasOneValue) && suffixesByLabel.size() > 1 &&
        !std::ranges::all_of(speakersByStem, hasOneValue)) {
        for (const auto& [path, stem] : std::views::zip(paths, stems))
            path.clip->speaker = stem;
        pattern.insert(pattern.find("{speaker}") + std::string_view("{speaker}").size(), "*");
        return;
    }
    const auto isNumberedName = [](const auto& entry) {
        const std::string& speaker = *entry.second.begin();
        return entry.second.size() > 1 && removeTrailingNumber(speaker).size() > 2 &&
               !isSpeakerCode(speaker);
    };
    if (speakersByStem.size() > 1 && std::ranges::all_of(speakersByStem, isNumberedName))
        throw Error(
            std::format("The speaker of \"{}\" may be \"{}\" or \"{}\".",
                        paths[0].clip->file.string(), paths[0].clip->speaker, stems[0]),
            std::format("Give --pattern '{}' or --pattern '{}'.", pattern,
                        std::string(pattern).insert(pattern.find("{speaker}") +
                                                        std::string_view("{speaker}").size(),
                                                    "{take}")));
}

} // namespace

std::vector<std::string> inferLabelsAndSpeakers(const Path& root, std::span<Clip> clips)
{
    auto directories = listDirectories(root, clips);
    const bool isFlat =
        std::ranges::all_of(directories, [](const auto& names) { return names.empty(); });
    const std::string rootName = canonical(root).filename();
    std::map<std::pair<NameScheme, std::size_t>, std::vector<ParsedPath>> groups;
    for (auto [clip, names] : std::views::zip(clips, directories)) {
        const auto [scheme, first, second] = parseClipName(clip.file.stem());
        if (isFlat && (scheme != NameScheme::TwoFields || isCommonWord(rootName)))
            names = {rootName}; // the data set is one label's directory
        const std::size_t depth = std::min<std::size_t>(names.size(), 2);
        names.resize(2);
        ParsedPath path{&clip, scheme, {names[1], names[0], first, second}};
        for (auto [key, value] : std::views::zip(path.keys, path.values))
            key = foldCase(canonicaliseLabel(value));
        groups[{scheme, depth}].push_back(std::move(path));
    }

    std::set<std::string> notes;
    for (const std::vector<ParsedPath>& paths : groups | std::views::values) {
        const LayoutInference inference(paths);
        const PathLayout layout = inference.inferLayout();
        for (const ParsedPath& path : paths) {
            const std::string& speaker = path.values[layout.speaker];
            const bool repeatsLabel =
                path.keys[layout.speaker] == path.keys[layout.label] && !isDigitString(speaker);
            path.clip->label = canonicaliseLabel(path.values[layout.label]);
            path.clip->speaker = repeatsLabel ? "" : speaker;
        }
        std::string pattern = inference.formatPattern(layout);
        if (paths[0].scheme == NameScheme::OneField || paths[0].scheme == NameScheme::TwoFields)
            removeSpeakerSuffixes(paths, pattern);
        if (!paths[0].clip->label.empty())
            notes.insert(std::format("Layout: {}.", pattern));
    }
    return {notes.begin(), notes.end()};
}

} // namespace oscilab::speech
