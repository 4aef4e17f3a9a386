#include "core/speech/clip_name.h"

#include "core/base/text.h"
#include "core/speech/dataset.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace oscilab::speech {
namespace {

/// Parses a stem such as 03f2s1t0: word code, speaker, session and repetition.
std::optional<ClipName> parseTi46Name(const std::string& stem)
{
    static const std::map<std::string, std::string> commands{
        {"en", "enter"},  {"er", "erase"},  {"go", "go"},   {"hp", "help"},  {"no", "no"},
        {"rb", "rubout"}, {"rp", "repeat"}, {"sp", "stop"}, {"st", "start"}, {"ys", "yes"}};
    const std::string name = toLowerCase(stem);
    if (name.size() != 8 || (name[2] != 'f' && name[2] != 'm') ||
        !isDigitString({name[3], name[7]}) || name[4] != 's' || name[6] != 't')
        return std::nullopt;
    const auto command = commands.find(name.substr(0, 2));
    if (command == commands.end() && name[0] != '0')
        return std::nullopt;
    return ClipName{NameScheme::Ti46, name[0] == '0' ? name.substr(1, 1) : command->second,
                    name.substr(2, 2)};
}

} // namespace

ClipName parseClipName(const std::string& stem)
{
    if (const auto marker = stem.find("_nohash_"); marker != std::string::npos)
        return {NameScheme::SpeechCommands, "", stem.substr(0, marker)};
    if (const auto ti46 = parseTi46Name(stem))
        return *ti46;
    const auto first = stem.find('_');
    const auto last = stem.rfind('_');
    if (first == std::string::npos || !isDigitString(stem.substr(last + 1)))
        return {NameScheme::Other, removeTrailingNumber(stem)};
    if (first == last)
        return {NameScheme::OneField, stem.substr(0, first)};
    return {NameScheme::TwoFields, stem.substr(0, first), stem.substr(first + 1, last - first - 1)};
}

bool isDigitString(const std::string& name)
{
    return !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
}

bool isSingleDigit(const std::string& name)
{
    return name.size() == 1 && isDigitString(name);
}

bool isCommonWord(const std::string& name)
{
    static const std::set<std::string> commands{"backward", "down",  "enter", "erase",  "follow",
                                                "forward",  "go",    "help",  "learn",  "left",
                                                "no",       "off",   "on",    "repeat", "right",
                                                "rubout",   "start", "stop",  "up",     "yes"};
    const std::string key = toLowerCase(name);
    return commands.contains(key) || std::ranges::contains(digitLabels, key);
}

bool isSpeakerCode(const std::string& name)
{
    static const std::set<std::string> prefixes{
        "actor",   "boy", "child",       "f",       "female", "girl", "id",      "m",    "male",
        "man",     "p",   "participant", "person",  "s",      "sp",   "speaker", "spk",  "spkr",
        "student", "sub", "subj",        "subject", "talker", "user", "voice",   "woman"};
    const std::string prefix = removeTrailingNumber(name);
    return prefix != name && prefixes.contains(toLowerCase(prefix));
}

bool isGenericName(const std::string& name)
{
    static const std::set<std::string> names{
        "audio",      "batch",      "clip",     "clips",   "data", "dataset",   "day",
        "dev",        "eval",       "file",     "flac",    "fold", "rec",       "recording",
        "recordings", "sample",     "samples",  "session", "take", "test",      "testing",
        "track",      "train",      "training", "trial",   "utt",  "utterance", "val",
        "valid",      "validation", "wav",      "wavs"};
    return names.contains(toLowerCase(removeTrailingNumber(name)));
}

std::string removeTrailingNumber(const std::string& name)
{
    const std::string prefix = name.substr(0, name.find_last_not_of("0123456789") + 1);
    return prefix == name ? name : prefix.substr(0, prefix.find_last_not_of(" _-") + 1);
}

} // namespace oscilab::speech
