#pragma once

#include "core/base/error.h"
#include "core/io/table/table.h"

#include <string>
#include <vector>

namespace oscilab::speech {

constexpr std::size_t maxClipCount = 1'000'000;
constexpr std::size_t maxLabelCount = 1000;

inline const std::vector<std::string> digitLabels{"zero", "one", "two",   "three", "four",
                                                  "five", "six", "seven", "eight", "nine"};

/// The label, and the directory, of recordings in which no word is spoken.
constexpr std::string_view backgroundLabel = "_background";

struct Clip {
    Path file;
    std::string label;
    std::string speaker;       ///< empty if unknown
    int sourceIndex = 0;       ///< index of its data set among the sources
    bool isTranscript = false; ///< `label` is a sequence of words, separated by single spaces

    std::vector<std::string> getWords() const;
    bool hasSeveralWords() const { return isTranscript && label.contains(' '); }

    bool operator==(const Clip&) const = default;
};

struct EmptyDataSetError : Error {
    using Error::Error;
};

/// How a data set is read. An empty field is inferred.
struct DataSetSettings {
    std::string pattern; ///< for a directory: see NamePattern
    /// For a manifest: column names or 1-based numbers.
    std::string fileColumn;
    std::string labelColumn;
    std::string speakerColumn;
    TableOptions table;

    std::string formatCacheKey() const;
};

/// The result of `getSources` determines which of the settings are active.
Settings describeSettings(DataSetSettings& settings,
                          const std::function<std::vector<Path>()>& getSources);

/// What was found in the data sets, besides their clips.
struct DataSetReport {
    std::vector<std::string> labels;
    std::vector<std::string> speakers;
    /// Files that are not audio, hidden entries, and directories that start with an underscore.
    std::vector<Path> ignoredPaths;
    std::vector<std::string> notes; ///< sentences: the layout or columns, and merged spellings
};

struct ClipListing {
    std::vector<Clip> clips;
    DataSetReport report;
    std::vector<Clip> background; ///< those with backgroundLabel, which are not among `clips`
};

/// Lists the clips of `sources`, each a directory or a manifest, in a deterministic order and
/// without opening them. A file that matches no layout gets an empty label. Throws an Error that
/// names both readings of an ambiguous layout, and EmptyDataSetError if a source contains no clips.
ClipListing listDataSets(std::span<const Path> sources, const DataSetSettings& settings = {});

inline std::vector<Clip> findClips(std::span<const Path> sources,
                                   const DataSetSettings& settings = {})
{
    return listDataSets(sources, settings).clips;
}

/// One sentence each for the labels, the speakers, each note and the ignored paths. Long lists are
/// abbreviated.
std::string formatDataSetReport(const DataSetReport& report, std::string_view separator);

/// Joins the first `maxCount` of `names`, followed by the number of the others.
std::string formatNameList(std::span<const std::string> names, std::size_t maxCount);

/// Throws an Error if `clipCount` exceeds maxClipCount.
void checkClipCount(std::size_t clipCount);

/// Converts a digit to its English word, and any other label to Normalization Form C.
std::string canonicaliseLabel(const std::string& label);

/// Gives labels that differ only in letter case or Unicode normalisation one spelling, and speakers
/// likewise: that in `modelLabels`, or else the first in `clips`. Returns a sentence for each
/// replaced spelling.
std::vector<std::string> unifySpellings(std::span<Clip> clips,
                                        std::span<const std::string> modelLabels = {});

/// The distinct words of `clips`: digits in numerical order, then the others in lexicographic
/// order.
std::vector<std::string> collectLabels(std::span<const Clip> clips);

/// The distinct known speakers of `clips`, in lexicographic order.
std::vector<std::string> collectSpeakers(std::span<const Clip> clips);

} // namespace oscilab::speech
