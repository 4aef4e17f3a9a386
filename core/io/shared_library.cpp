#include "core/io/shared_library.h"

#include "core/base/error.h"

#include <dlfcn.h>

#include <format>

namespace oscilab {

SharedLibrary::SharedLibrary(const char* fileName, std::string_view purpose)
    : handle_(dlopen(fileName, RTLD_LAZY))
{
    if (!handle_)
        throw Error(
            std::format("{} requires a library that cannot be loaded: {}.", purpose, dlerror()),
            std::format("Install the package that provides {}.", fileName));
}

void* SharedLibrary::getSymbol(const char* name) const
{
    void* symbol = dlsym(handle_, name);
    if (!symbol)
        throw Error(std::format("A library is incompatible: {}.", dlerror()),
                    "Install the version with which Oscilab was built.");
    return symbol;
}

} // namespace oscilab
