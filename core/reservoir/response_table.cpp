#include "core/reservoir/response_table.h"

namespace oscilab {

ResponseTable getResponseTable(const Device& device)
{
    constexpr int intervalCount = 16384;
    thread_local std::pair<Device, ResponseTable> cached;
    if (!cached.second || cached.first != device) {
        std::vector<float> values(intervalCount + 1);
        for (int i = 0; i <= intervalCount; ++i)
            values[i] = static_cast<float>(device.computeSteadyResponse(
                responseTableMaxAbsDrive * (2.0 * i / intervalCount - 1)));
        cached = {device, std::make_shared<std::vector<float>>(std::move(values))};
    }
    return cached.second;
}

} // namespace oscilab
