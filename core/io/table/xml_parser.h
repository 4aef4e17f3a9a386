#pragma once

#include "core/io/table/table_source.h"

#include <functional>
#include <string>
#include <string_view>

namespace oscilab {

/// A start tag. Names have no namespace prefix.
struct XmlElement {
    std::string_view name;
    const char** attributes = nullptr; ///< null-terminated pairs of a name and a value

    /// Empty if there is no such attribute.
    std::string_view getAttribute(std::string_view attributeName) const;
};

struct XmlHandlers {
    std::function<void(const XmlElement&)> onStart;
    /// `text` is the character data since the last tag. May be null.
    std::function<void(std::string_view name, std::string_view text)> onEnd;
};

/// Streams a document through `handlers`, in bounded memory.
void parseXml(const ByteStream& stream, const XmlHandlers& handlers, const std::string& sourceName);

} // namespace oscilab
