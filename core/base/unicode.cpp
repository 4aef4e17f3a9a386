#include "core/base/unicode.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace oscilab {
namespace {

std::string mapUnicode(std::string_view text, int options)
{
    utf8proc_uint8_t* bytes = nullptr;
    const auto length = utf8proc_map(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
        // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): a set of flags
        static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<void, decltype(&std::free)> owner(bytes, std::free);
    if (length < 0)
        throw Error(std::format("The name \"{}\" is not valid UTF-8.", toPrintableText(text)),
                    "Rename it in UTF-8.");
    return {bytes, bytes + length};
}

} // namespace

std::string normaliseUnicode(std::string_view text)
{
    return mapUnicode(text, 0);
}

std::string foldCase(std::string_view text)
{
    return mapUnicode(text, UTF8PROC_CASEFOLD);
}

} // namespace oscilab
