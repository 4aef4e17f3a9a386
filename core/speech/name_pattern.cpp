#include "core/speech/name_pattern.h"

#include "core/audio/audio_reader.h"
#include "core/base/text.h"
#include "core/base/unicode.h"

#include <algorithm>
#include <format>

namespace oscilab::speech {
namespace {

bool isAsciiDigit(char character)
{
    return character >= '0' && character <= '9';
}

} // namespace

NamePattern::NamePattern(std::string pattern) : pattern_(std::move(pattern))
{
    constexpr std::size_t maxLength = 200;
    const auto makeError = [this](std::string_view reason) {
        return UsageError(
            std::format("Invalid value \"{}\" for \"pattern\": {}.", pattern_, reason),
            "Use {label}, {speaker}, {take} and *, as in {speaker}/{label}_{take}.");
    };
    if (pattern_.size() > maxLength)
        throw makeError(std::format("it exceeds the limit of {} bytes", maxLength));
    static constexpr std::pair<std::string_view, TokenKind> fields[]{
        {"{label}", TokenKind::Label},
        {"{word}", TokenKind::Label},
        {"{speaker}", TokenKind::Speaker},
        {"{take}", TokenKind::Take},
        {"*", TokenKind::Wildcard}};
    const std::string text = normaliseUnicode(
        hasAudioExtension(pattern_) ? Path(pattern_).replace_extension().string() : pattern_);
    for (std::string_view rest = text; !rest.empty();) {
        const auto* field = std::ranges::find_if(
            fields, [&](const auto& entry) { return rest.starts_with(entry.first); });
        if (field != std::end(fields)) {
            tokens_.push_back({field->second});
            rest.remove_prefix(field->first.size());
        } else if (rest.starts_with('{')) {
            throw makeError("it has an unknown field");
        } else {
            tokens_.push_back(
                {TokenKind::Literal, std::string(rest.substr(0, rest.find_first_of("{*")))});
            rest.remove_prefix(tokens_.back().literal.size());
        }
    }
    if (!std::ranges::contains(tokens_, TokenKind::Label, &Token::kind))
        throw makeError("it has no {label}");
}

void NamePattern::assignLabelsAndSpeakers(const Path& root, std::span<Clip> clips) const
{
    const auto componentCount = std::ranges::count(pattern_, '/') + 1;
    const Path canonicalRoot = canonical(root);
    for (Clip& clip : clips) {
        const Path path = (canonicalRoot / clip.file.lexically_relative(root)).replace_extension();
        const auto excessCount =
            std::max<std::ptrdiff_t>(0, std::ranges::distance(path) - componentCount);
        const std::vector<std::string> components(std::next(path.begin(), excessCount), path.end());
        const std::string text = normaliseUnicode(joinText(components, "/"));
        for (const bool requiresNumericTake : {true, false}) {
            MatchState state{text, requiresNumericTake, std::vector<std::string>(tokens_.size())};
            if (matchTokens(state, 0, 0)) {
                applyCaptures(state.captures, clip);
                break;
            }
        }
    }
    if (std::ranges::all_of(clips, &std::string::empty, &Clip::label))
        throw Error(std::format("The pattern \"{}\" matches no clip, such as \"{}\".", pattern_,
                                clips.front().file.string()),
                    "Describe the end of the path, with * for any other text.");
}

bool NamePattern::matchTokens(MatchState& state, std::size_t tokenIndex, std::size_t offset) const
{
    const std::string_view rest = state.text.substr(offset);
    if (tokenIndex == tokens_.size())
        return rest.empty();
    if (!state.visited.emplace(tokenIndex, offset).second)
        return false;
    const auto& [kind, literal] = tokens_[tokenIndex];
    if (kind == TokenKind::Literal)
        return rest.starts_with(literal) &&
               matchTokens(state, tokenIndex + 1, offset + literal.size());

    const bool precedesField =
        tokenIndex + 1 < tokens_.size() && tokens_[tokenIndex + 1].kind != TokenKind::Literal;
    const std::size_t end = kind == TokenKind::Take && state.requiresNumericTake
                                ? rest.find_first_not_of("0123456789")
                                : rest.find('/');
    for (std::size_t length = kind == TokenKind::Wildcard ? 0 : 1;
         length <= std::min(end, rest.size()); ++length) {
        if (precedesField && length > 0 && length < rest.size() && rest[length] != '/' &&
            isAsciiDigit(rest[length - 1]) == isAsciiDigit(rest[length]))
            continue;
        if (matchTokens(state, tokenIndex + 1, offset + length)) {
            state.captures[tokenIndex] = rest.substr(0, length);
            return true;
        }
    }
    return false;
}

void NamePattern::applyCaptures(const std::vector<std::string>& captures, Clip& clip) const
{
    for (const auto& [token, capture] : std::views::zip(tokens_, captures)) {
        if (token.kind == TokenKind::Speaker)
            clip.speaker += (clip.speaker.empty() ? "" : "-") + capture;
        if (token.kind != TokenKind::Label)
            continue;
        const std::string label = canonicaliseLabel(capture);
        if (clip.label.empty())
            clip.label = label;
        else if (foldCase(label) != foldCase(clip.label))
            throw Error(std::format("\"{}\" has both the labels \"{}\" and \"{}\".",
                                    clip.file.string(), clip.label, label),
                        "Move or rename it, or replace one {label} of \"pattern\" with *.");
    }
}

} // namespace oscilab::speech
