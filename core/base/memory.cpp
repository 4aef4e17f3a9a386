#include "core/base/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace oscilab {

double getMemoryLimitBytes()
{
    static const double bytes = [] {
        double minBytes = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
        for (const auto resource : {RLIMIT_DATA, RLIMIT_AS})
            if (rlimit limit{}; ::getrlimit(resource, &limit) == 0)
                minBytes = std::min(minBytes, static_cast<double>(limit.rlim_cur));
        return minBytes;
    }();
    return bytes;
}

} // namespace oscilab
