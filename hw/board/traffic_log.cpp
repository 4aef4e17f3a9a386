#include "hw/board/traffic_log.h"
#include "core/base/text.h"

#include <algorithm>
#include <format>

namespace oscilab {

std::string ExchangeRecord::formatSummary() const
{
    std::vector<std::string> parts;
    for (const auto& [operation, address, count] : accesses) {
        const char* operationName = isWrite(operation)  ? "write"
                                    : isRead(operation) ? "read"
                                                        : "wait";
        parts.push_back(std::format("{} {}", operationName, getRegisterName(address)) +
                        (count > 1 ? std::format(" x{}", count) : ""));
    }
    return joinText(parts, ", ");
}

void TrafficLog::addRecord(ExchangeRecord record)
{
    const std::scoped_lock lock(mutex_);
    record.sequenceNumber = records_.empty() ? 1 : records_.back().sequenceNumber + 1;
    records_.push_back(std::move(record));
    if (records_.size() > capacity)
        records_.pop_front();
}

std::vector<ExchangeRecord> TrafficLog::getRecordsAfter(std::uint64_t sequenceNumber) const
{
    const std::scoped_lock lock(mutex_);
    return {std::ranges::upper_bound(records_, sequenceNumber, {}, &ExchangeRecord::sequenceNumber),
            records_.end()};
}

} // namespace oscilab
