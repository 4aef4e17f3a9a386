#pragma once

#include <string>

// The conventions of file and directory names in speech data sets.
namespace oscilab::speech {

enum class NameScheme {
    Ti46,           ///< 03f2s1t0: label, then speaker
    SpeechCommands, ///< <second>_nohash_<take>
    TwoFields,      ///< <first>_<second>_<take>
    OneField,       ///< <first>_<take>
    Other,          ///< `first` is the name without a trailing number
};

struct ClipName {
    NameScheme scheme = NameScheme::Other;
    std::string first;
    std::string second;
};

/// `stem` is a file name without its extension.
ClipName parseClipName(const std::string& stem);

bool isDigitString(const std::string& name);
bool isSingleDigit(const std::string& name);
/// An English digit, or a command of Speech Commands or TI-46.
bool isCommonWord(const std::string& name);
/// Such as "S1", "speaker_03" or "f2".
bool isSpeakerCode(const std::string& name);
/// Such as "train", "recordings" or "take": neither a label nor a speaker.
bool isGenericName(const std::string& name);

/// Removes the digits at the end of `name`, and any separators before them.
std::string removeTrailingNumber(const std::string& name);

} // namespace oscilab::speech
