#pragma once

#include "core/base/error.h"

#include <functional>
#include <string>
#include <utility>

namespace oscilab {

/// Thrown by a file setting whose file lacks the value of the setting `key`. If `key` has an
/// explicit value, resolveSettings() assigns it and calls `resumeLoading` instead of failing.
struct MissingSettingError : Error {
    MissingSettingError(const Error& error, std::string missingKey, std::function<void()> resume)
        : Error(error), key(std::move(missingKey)), resumeLoading(std::move(resume))
    {
    }

    std::string key;
    std::function<void()> resumeLoading;
};

} // namespace oscilab
