#include "core/reservoir_lab/default_drives.h"

#include "core/reservoir/device_model.h"
#include "core/reservoir/measured_curve.h"

#include <algorithm>

namespace oscilab::tasks {
namespace {

// One row per task, for the thesis's input range and relaxation time. Tuned on seeds of 100 and
// above.
using DriveTable = std::array<DriveDefaults, 8>;

constexpr DriveTable noiselessDrives{{
    {1, 20000, 0.8, 1, 400, 0, 0},      // narma10
    {0.5, 20000, 0.95, 0, 100, 200, 0}, // memory
    {60, 800, 0.6, 1, 200, 3, 0},       // parity
    {250, 100, 0.3, 0.5, 50, 0, 0},     // sine-square
    {15, 4000, 0.6, 1, 200, 20, 0},     // mackey-glass
    {250, 100, 0, 0, 400, 0, 0.1},      // words
    {20, 4000, -0.7, 1, 200, 5, 0},     // lorenz
    {10, 8000, -0.6, 1, 100, 0, 0},     // channel
}};
// Noise calls for a larger drive, which comes near the threshold. With positive feedback above 0.5,
// a stopped oscillator then holds itself off; negative feedback restarts it.
constexpr DriveTable lowNoiseDrives{{
    // tuned at 60 dB
    {20, 20000, -0.8, 0, 1000, 0, 5e-4},
    {2.5, 20000, -0.97, 0, 100, 200, 0},
    {60, 3000, -0.6, 1, 200, 3, 0},
    {250, 800, -0.5, 0.5, 50, 0, 0},
    {60, 8000, -0.8, 0.5, 200, 20, 0},
    noiselessDrives[5],
    {30, 8000, -0.8, 0.5, 200, 5, 0},
    {20, 8000, -0.7, 0.5, 100, 0, 0},
}};
constexpr DriveTable highNoiseDrives{{
    // tuned at 30 dB
    {35, 20000, -0.85, 0, 400, 0, 0},
    {20, 20000, -0.83, 0, 100, 200, 0},
    {90, 2000, -0.8, 1, 200, 3, 0},
    {250, 2000, -0.5, 0.5, 100, 0, 0},
    {90, 8000, -0.9, 0.5, 400, 20, 0},
    noiselessDrives[5],
    {50, 8000, -0.8, 0.5, 400, 5, 0},
    {40, 8000, -0.7, 0.2, 200, 0, 0},
}};
// Tuned on the auto-oscillator, whose integration time grows with the node length. Parity's drive
// is far larger than its feedback, which therefore cannot hold it off.
constexpr DriveTable thermalNoiseDrives{{
    {50, 5000, -0.9, 0, 200, 0, 0},
    {40, 5000, -0.9, 0, 100, 200, 0},
    {100, 2000, 0.8, 1, 200, 3, 0},
    {100, 2000, -1, 1, 200, 0, 0},
    {90, 4000, -0.9, 0.5, 200, 20, 0},
    noiselessDrives[5],
    {50, 4000, -0.8, 0.5, 200, 5, 0},
    {40, 4000, -0.8, 0.2, 200, 0, 0},
}};

const DriveTable& selectDriveTable(const Device& device)
{
    if (device.getModel().dynamics != nullptr)
        return thermalNoiseDrives;
    // Quantisation to b bits of the oscillator's range is a ratio of about 6 b + 3.5 dB.
    const double snrDb = std::min(
        device.readoutSnrDb, device.adcBitCount > 0 ? 6.02 * device.adcBitCount + 3.5 : HUGE_VAL);
    if (snrDb < 45)
        return highNoiseDrives;
    return snrDb < 120 ? lowNoiseDrives : noiselessDrives;
}

} // namespace

DriveDefaults chooseDefaultDrive(TaskKind task, const Device& device)
{
    DriveDefaults drive = selectDriveTable(device)[static_cast<std::size_t>(task)];
    drive.amplitudeMv *= computeAmplitudeScale(device);
    drive.nodeLengthNs *= device.getRelaxationTimeNs() / StnoParameters().relaxationTimeNs;
    // A series peaks at 1 + maskBias, and a fifth of the limit is left for the feedback.
    if (device.driveLimitMv > 0)
        drive.amplitudeMv = std::min(
            drive.amplitudeMv,
            device.driveLimitMv * (task == TaskKind::Words ? 1 : 0.8 / (1 + drive.maskBias)));
    return drive;
}

} // namespace oscilab::tasks
