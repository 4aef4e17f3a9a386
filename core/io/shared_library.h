#pragma once

#include <string_view>

namespace oscilab {

/// A library that is loaded only when a file needs it, and never unloaded.
class SharedLibrary {
public:
    /// `purpose` is the subject of the Error if `fileName` is missing, such as "Reading HDF5".
    SharedLibrary(const char* fileName, std::string_view purpose);

    /// Throws an Error if the library does not export `name`.
    void* getSymbol(const char* name) const;

private:
    void* handle_;
};

/// In a class derived from SharedLibrary, declares a pointer to the library's symbol `name`.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator
#define OSCILAB_IMPORT_SYMBOL(name)                                                                \
    decltype(&::name) name = reinterpret_cast<decltype(&::name)>(getSymbol(#name))
// NOLINTEND(bugprone-macro-parentheses)

} // namespace oscilab
