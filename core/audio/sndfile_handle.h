#pragma once

#include <sndfile.h>

#include <memory>
#include <mutex>

namespace oscilab {

using SndfilePointer = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

/// A thread-safe sf_open_virtual(). Returns null on failure.
inline SndfilePointer openVirtualSndfile(SF_VIRTUAL_IO callbacks, int mode, SF_INFO& info,
                                         void* stream)
{
    static std::mutex openMutex; // libsndfile stores the open status in globals
    const std::scoped_lock lock(openMutex);
    return {sf_open_virtual(&callbacks, mode, &info, stream), sf_close};
}

} // namespace oscilab
