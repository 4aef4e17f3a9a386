#pragma once

#include "hw/protocol/register_transaction.h"

#include <chrono>
#include <deque>
#include <mutex>

namespace oscilab {

/// The log record of one RegisterTransaction round trip.
struct ExchangeRecord {
    std::vector<RegisterTransaction::AccessSummary> accesses;
    std::uint64_t byteCount = 0;
    std::uint64_t retryCount = 0;
    double seconds = 0;
    std::string errorMessage; ///< empty on success
    std::chrono::system_clock::time_point endTime = std::chrono::system_clock::now();
    std::uint64_t sequenceNumber = 0; ///< starts at 1

    /// Such as "write ONN_CUE x2, wait ONN_STATUS".
    std::string formatSummary() const;
};

/// A bounded log of a board's most recent exchanges. Thread-safe.
class TrafficLog {
public:
    static constexpr std::size_t capacity = 500;

    void addRecord(ExchangeRecord record);
    /// Returns the retained records numbered above `sequenceNumber`, oldest first.
    std::vector<ExchangeRecord> getRecordsAfter(std::uint64_t sequenceNumber) const;

private:
    mutable std::mutex mutex_;
    std::deque<ExchangeRecord> records_;
};

} // namespace oscilab
