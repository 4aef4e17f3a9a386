#pragma once

#include <cstdint>

namespace oscilab {

/// Counts of the samples that drove a device, including any feedback.
struct DriveStatistics {
    std::int64_t sampleCount = 0;
    std::int64_t clippedCount = 0;        ///< beyond the drive limit
    std::int64_t belowThresholdCount = 0; ///< with the current below the critical current

    double getClippedFraction() const { return toFraction(clippedCount); }
    double getBelowThresholdFraction() const { return toFraction(belowThresholdCount); }

    DriveStatistics& operator+=(const DriveStatistics& other)
    {
        sampleCount += other.sampleCount;
        clippedCount += other.clippedCount;
        belowThresholdCount += other.belowThresholdCount;
        return *this;
    }

    bool operator==(const DriveStatistics&) const = default;

private:
    double toFraction(std::int64_t count) const
    {
        return count == 0 ? 0 : static_cast<double>(count) / static_cast<double>(sampleCount);
    }
};

} // namespace oscilab
