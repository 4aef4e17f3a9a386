#include "app/booth/booth_microphone.h"

#include <QSettings>
#include <QTimer>
#include <algorithm>
#include <cmath>

namespace oscilab::gui {
namespace {

constexpr int peaksPerSecond = 50;
constexpr std::size_t peakHistorySize = 10 * peaksPerSecond;
constexpr double reopenIntervalSeconds = 2;
constexpr double fallbackRetrySeconds = 20;

} // namespace

BoothMicrophone::BoothMicrophone()
{
    const QSettings storedSettings;
    settings_ = {storedSettings.value("booth/microphone").toString(),
                 storedSettings.value("booth/threshold", settings_.thresholdDb).toInt(),
                 storedSettings.value("booth/confidence", settings_.minConfidence).toInt(),
                 storedSettings.value("booth/hands-free").toBool()};

    connect(&capture_, &MicrophoneCapture::deviceChanged, this, [this] { peaksDb_.clear(); });
    connect(&capture_, &MicrophoneCapture::levelChanged, this, [this](double peak) {
        peaksDb_.push_back(toDecibels(peak));
        if (peaksDb_.size() > peakHistorySize)
            peaksDb_.pop_front();
    });
    connect(&capture_, &MicrophoneCapture::captureFailed, this, [this](const QString& cause) {
        lastError_ = cause;
        usingFallback_ = !usingFallback_ && !settings_.microphone.isEmpty();
        secondsUntilOpen_ = usingFallback_ ? fallbackRetrySeconds : reopenIntervalSeconds;
        if (usingFallback_)
            capture_.openDevice({});
    });
}

void BoothMicrophone::applySettings(const OperatorSettings& settings)
{
    if (std::exchange(settings_, settings).microphone != settings.microphone) {
        usingFallback_ = false;
        secondsUntilOpen_ = 0;
    }
    QSettings storedSettings;
    storedSettings.setValue("booth/microphone", settings.microphone);
    storedSettings.setValue("booth/threshold", settings.thresholdDb);
    storedSettings.setValue("booth/confidence", settings.minConfidence);
    storedSettings.setValue("booth/hands-free", settings.handsFree);
}

void BoothMicrophone::advanceTime(double seconds, bool idle)
{
    // Retrying the selected device closes the fallback device, so the retry timer runs only while
    // idle.
    if (secondsUntilOpen_ && (!usingFallback_ || (idle && getLevelDb() < getThresholdDb())))
        *secondsUntilOpen_ -= seconds;
    if (!secondsUntilOpen_ || *secondsUntilOpen_ > 0)
        return;
    secondsUntilOpen_.reset();
    usingFallback_ = false;
    capture_.openDevice(settings_.microphone);
}

void BoothMicrophone::rescanDevices()
{
    constexpr int closeDelayMs = 300;
    capture_.closeDevice();
    lastError_ = tr("Looking for microphones…");
    usingFallback_ = false;
    secondsUntilOpen_ = 1;
    QTimer::singleShot(closeDelayMs, &capture_, &MicrophoneCapture::scanDevices);
}

bool BoothMicrophone::isMuted() const
{
    constexpr int muteWindowSize = 3 * peaksPerSecond;
    return peaksDb_.size() >= muteWindowSize &&
           std::all_of(peaksDb_.end() - muteWindowSize, peaksDb_.end(),
                       [](double db) { return db == minLevelDb; });
}

double BoothMicrophone::getAmbientDb() const
{
    if (peaksDb_.empty())
        return minLevelDb;
    std::vector<double> peaks(peaksDb_.begin(), peaksDb_.end());
    const auto median = peaks.begin() + std::ssize(peaks) / 2;
    std::ranges::nth_element(peaks, median);
    return *median;
}

double BoothMicrophone::toDecibels(double peak)
{
    return std::max(20 * std::log10(peak), minLevelDb);
}

} // namespace oscilab::gui
