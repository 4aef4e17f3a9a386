#include "core/io/table/xml_parser.h"

#include "core/io/shared_library.h"

#include <expat.h>

#include <exception>
#include <format>
#include <memory>
#include <vector>

namespace oscilab {
namespace {

constexpr int maxXmlDepth = 64;
constexpr std::size_t maxXmlTokenBytes = 4 << 20; ///< between two tags

struct ExpatLibrary : SharedLibrary {
    ExpatLibrary() : SharedLibrary(OSCILAB_EXPAT_LIBRARY, "Reading .xlsx") {}

    // NOLINTBEGIN(readability-identifier-naming): Expat's names
    OSCILAB_IMPORT_SYMBOL(XML_ParserCreate);
    OSCILAB_IMPORT_SYMBOL(XML_ParserFree);
    OSCILAB_IMPORT_SYMBOL(XML_SetUserData);
    OSCILAB_IMPORT_SYMBOL(XML_SetElementHandler);
    OSCILAB_IMPORT_SYMBOL(XML_SetCharacterDataHandler);
    OSCILAB_IMPORT_SYMBOL(XML_SetStartDoctypeDeclHandler);
    OSCILAB_IMPORT_SYMBOL(XML_Parse);
    OSCILAB_IMPORT_SYMBOL(XML_StopParser);
    // NOLINTEND(readability-identifier-naming)
};

const ExpatLibrary& getExpatLibrary()
{
    static const ExpatLibrary library;
    return library;
}

std::string_view removeNamespacePrefix(std::string_view name)
{
    return name.substr(name.find(':') + 1);
}

struct XmlParserState {
    const XmlHandlers& handlers;
    XML_Parser parser = nullptr;
    std::string text;
    int depth = 0;
    std::size_t bytesSinceTag = 0;
    std::exception_ptr exception;

    void stopParser() const { getExpatLibrary().XML_StopParser(parser, XML_FALSE); }
};

/// An exception must not unwind Expat's frames, so it is stored and the parser is stopped.
template <class Callback>
void handleXmlEvent(void* userData, const Callback& callback)
{
    auto& state = *static_cast<XmlParserState*>(userData);
    try {
        if (!state.exception)
            callback(state);
    } catch (...) {
        state.exception = std::current_exception();
        state.stopParser();
    }
}

void handleStartTag(void* userData, const char* name, const char** attributes)
{
    handleXmlEvent(userData, [&](XmlParserState& state) {
        state.text.clear();
        state.bytesSinceTag = 0;
        if (++state.depth > maxXmlDepth)
            state.stopParser();
        state.handlers.onStart({removeNamespacePrefix(name), attributes});
    });
}

void handleEndTag(void* userData, const char* name)
{
    handleXmlEvent(userData, [&](XmlParserState& state) {
        --state.depth;
        if (state.handlers.onEnd)
            state.handlers.onEnd(removeNamespacePrefix(name), state.text);
        state.text.clear();
    });
}

void handleCharacterData(void* userData, const char* text, int length)
{
    handleXmlEvent(userData, [&](XmlParserState& state) { state.text.append(text, length); });
}

/// A workbook has no document type, whose entities could expand without bound.
void rejectDocumentType(void* userData, const char*, const char*, const char*, int)
{
    static_cast<XmlParserState*>(userData)->stopParser();
}

} // namespace

std::string_view XmlElement::getAttribute(std::string_view attributeName) const
{
    for (const char** pair = attributes; *pair; pair += 2)
        if (removeNamespacePrefix(pair[0]) == attributeName)
            return pair[1];
    return {};
}

void parseXml(const ByteStream& stream, const XmlHandlers& handlers, const std::string& sourceName)
{
    const ExpatLibrary& library = getExpatLibrary();
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(
        library.XML_ParserCreate(nullptr), library.XML_ParserFree);
    if (!parser)
        throw std::bad_alloc();
    XmlParserState state{handlers, parser.get()};
    library.XML_SetUserData(parser.get(), &state);
    library.XML_SetElementHandler(parser.get(), handleStartTag, handleEndTag);
    library.XML_SetCharacterDataHandler(parser.get(), handleCharacterData);
    library.XML_SetStartDoctypeDeclHandler(parser.get(), rejectDocumentType);
    std::vector<char> buffer(1 << 16);
    for (bool isFinal = false; !isFinal;) {
        const std::size_t byteCount = stream(buffer);
        isFinal = byteCount < buffer.size();
        state.bytesSinceTag += byteCount;
        const XML_Status status =
            library.XML_Parse(parser.get(), buffer.data(), static_cast<int>(byteCount), isFinal);
        if (state.exception)
            std::rethrow_exception(state.exception);
        if (status != XML_STATUS_OK || state.bytesSinceTag > maxXmlTokenBytes)
            throw Error(std::format("\"{}\" contains invalid XML.", sourceName),
                        "Open it in a spreadsheet program, and save it again.");
    }
}

} // namespace oscilab
