#pragma once

#include <stdexcept>
#include <string>

namespace oscilab {

/// A user-actionable error, such as invalid input, a full disk or a missing device.
class Error : public std::runtime_error {
public:
    /// `causeText` and `remedyText` are complete sentences, displayed verbatim.
    Error(const std::string& causeText, const std::string& remedyText)
        : std::runtime_error(causeText + " " + remedyText), causeLength_(causeText.size())
    {
    }

    std::string getCause() const { return {what(), causeLength_}; }
    std::string getRemedy() const { return what() + causeLength_ + 1; }

private:
    std::size_t causeLength_;
};

/// An invalid command line, as opposed to an invalid file or a device failure.
struct UsageError : Error {
    using Error::Error;
};

/// Returns the Error for a software-only `feature`, which is the subject of the message (for
/// example "The analogue model").
inline Error makeUnsupportedBackendError(std::string_view feature)
{
    return {std::string(feature) + " is not supported on a board.", "Use the software engine."};
}

} // namespace oscilab
