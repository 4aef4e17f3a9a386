#include "core/io/temporary_directory.h"

#include "core/base/error.h"

#include <unistd.h>

namespace oscilab {

TemporaryDirectory::TemporaryDirectory()
{
    std::error_code errorCode;
    std::string pathTemplate = std::filesystem::temp_directory_path(errorCode) / "oscilab-XXXXXX";
    if (errorCode || !::mkdtemp(pathTemplate.data()))
        throw Error("Cannot create a temporary directory.",
                    "Check that TMPDIR is a writable directory with free space.");
    path_ = pathTemplate;
}

TemporaryDirectory::~TemporaryDirectory()
{
    std::error_code ignoredError;
    std::filesystem::remove_all(path_, ignoredError);
}

} // namespace oscilab
