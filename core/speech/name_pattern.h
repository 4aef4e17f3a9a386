#pragma once

#include "core/speech/dataset.h"

#include <set>

namespace oscilab::speech {

/// A pattern such as "{speaker}/{label}_{take}", matched against the last components of a clip's
/// path without its extension. {take} and * match text that is ignored; {take} prefers digits. No
/// field matches a slash, and adjacent fields meet between a digit and a non-digit. Repeated
/// {speaker} fields are joined, and repeated {label} fields must agree.
class NamePattern {
public:
    /// Throws an Error if `pattern` has an unknown field, or no {label}.
    explicit NamePattern(std::string pattern);

    /// `clips` are below the directory `root`. Those that do not match keep an empty label; throws
    /// an Error if none matches.
    void assignLabelsAndSpeakers(const Path& root, std::span<Clip> clips) const;

private:
    enum class TokenKind { Literal, Label, Speaker, Take, Wildcard };
    struct Token {
        TokenKind kind;
        std::string literal;
    };
    struct MatchState {
        std::string_view text;
        bool requiresNumericTake = true;
        std::vector<std::string> captures; ///< one per token
        std::set<std::pair<std::size_t, std::size_t>>
            visited; ///< token indices and offsets, which bound the backtracking
    };

    bool matchTokens(MatchState& state, std::size_t tokenIndex, std::size_t offset) const;
    void applyCaptures(const std::vector<std::string>& captures, Clip& clip) const;

    std::string pattern_;
    std::vector<Token> tokens_;
};

} // namespace oscilab::speech
