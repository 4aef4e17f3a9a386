#include "hw/transport/usb/ftdi_port.h"

#include "hw/protocol/link.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace oscilab {
namespace {

namespace vendor {
constexpr std::uint8_t reset = 0x00; ///< value 0 resets the channel; 1 and 2 each purge a FIFO
constexpr std::uint8_t latencyTimer = 0x09;
constexpr std::uint8_t bitMode = 0x0B;
constexpr std::uint16_t mpsseMode = 0x0200;
} // namespace vendor

namespace mpsse {
constexpr std::uint8_t shiftFullDuplex = 0x31; ///< out on the falling edge, in on the rising
constexpr std::uint8_t setPins = 0x80;
constexpr std::uint8_t disableLoopback = 0x85;
constexpr std::uint8_t setDivisor = 0x86;
constexpr std::uint8_t sendImmediate = 0x87;
constexpr std::uint8_t disableDivideBy5 = 0x8A;
constexpr std::uint8_t disableThreePhaseClock = 0x8D;
constexpr std::uint8_t disableAdaptiveClock = 0x97;
constexpr std::uint8_t invalidCommand = 0xAA;
constexpr std::uint8_t badCommandReply = 0xFA;
} // namespace mpsse

constexpr std::uint8_t chipSelectPin = 0x08;
constexpr std::uint8_t outputPinMask = 0x03 | chipSelectPin;
constexpr double maxSckHz = 30e6;
constexpr double bridgeTimeoutSeconds = 0.75;

void appendSetPins(Bytes& commands, std::uint8_t levels)
{
    for (const std::uint8_t byte : {mpsse::setPins, levels, outputPinMask})
        commands.push_back(byte);
}

void appendCommandWithCount(Bytes& commands, std::uint8_t command, std::size_t count)
{
    commands.push_back(command);
    commands.push_back((count - 1) & 0xFF);
    commands.push_back((count - 1) >> 8);
}

int validateChannel(const FtdiBridge& bridge, int channel)
{
    if (channel >= bridge.channelCount)
        throw Error(std::format("The {} has only channel A.", bridge.chip),
                    "Omit the channel option.");
    return channel;
}

} // namespace

FtdiPort::FtdiPort(const FtdiBridge& bridge, int channel, double clockHz)
    : name_(std::format("{} {}, channel {:c}", bridge.chip, bridge.id, 'A' + channel)),
      divisor_(static_cast<int>(std::clamp(std::ceil(maxSckHz / clockHz - 1e-9), 1.0, 65536.0))),
      pipes_(bridge, validateChannel(bridge, channel))
{
    initialiseMpsse();
    Bytes commands{mpsse::disableDivideBy5, mpsse::disableAdaptiveClock,
                   mpsse::disableThreePhaseClock, mpsse::disableLoopback};
    appendCommandWithCount(commands, mpsse::setDivisor, divisor_);
    appendSetPins(commands, chipSelectPin);
    pipes_.writeBytes(std::move(commands));
}

FtdiPort::~FtdiPort()
{
    // Sets all pins to inputs, so that an FPGA that shares them can configure from its flash.
    try {
        if (!pipes_.hasFailed())
            pipes_.writeBytes({mpsse::setPins, chipSelectPin, 0});
    } catch (...) { // a disconnected bridge drives no pins
    }
}

void FtdiPort::initialiseMpsse()
{
    pipes_.sendControlRequest(vendor::reset, 0);
    pipes_.sendControlRequest(vendor::latencyTimer, 16); // ms; sendImmediate bypasses it
    pipes_.sendControlRequest(vendor::bitMode, 0);
    pipes_.sendControlRequest(vendor::bitMode, vendor::mpsseMode);
    pipes_.sendControlRequest(vendor::reset, 1);
    pipes_.sendControlRequest(vendor::reset, 2);

    // Synchronises the input stream: sends an invalid command and discards bytes up to the MPSSE's
    // error reply.
    pipes_.writeBytes({mpsse::invalidCommand, mpsse::sendImmediate});
    const Stopwatch stopwatch;
    for (int lastTwoBytes = 0;
         lastTwoBytes != (mpsse::badCommandReply << 8 | mpsse::invalidCommand);) {
        if (stopwatch.getElapsedSeconds() > bridgeTimeoutSeconds)
            throw LinkLost(std::format("Timed out waiting for the {} to enter MPSSE mode.", name_),
                           "Disconnect and reconnect the bridge.");
        lastTwoBytes =
            (lastTwoBytes & 0xFF) << 8 | pipes_.readBytes(1, bridgeTimeoutSeconds).front();
    }
}

double FtdiPort::clockHz() const
{
    return maxSckHz / divisor_;
}

void FtdiPort::submit(Bytes mosi)
{
    Bytes commands;
    appendSetPins(commands, 0);
    appendCommandWithCount(commands, mpsse::shiftFullDuplex, mosi.size());
    commands.insert(commands.end(), mosi.begin(), mosi.end());
    // Three commands are nine bytes, which take at least nine cycles of the chip's 60 MHz clock.
    // That exceeds the minimum chip-select high time of two cycles at the iCEBreaker's 24 MHz.
    for (int repeat = 0; repeat < 3; ++repeat)
        appendSetPins(commands, chipSelectPin);
    commands.push_back(mpsse::sendImmediate);
    pipes_.writeBytes(std::move(commands));
    pendingSizes_.push_back(mosi.size());
}

Bytes FtdiPort::collect()
{
    const std::size_t size = pendingSizes_.front();
    pendingSizes_.pop_front();
    return pipes_.readBytes(size,
                            bridgeTimeoutSeconds + 8.0 * static_cast<double>(size) / clockHz());
}

} // namespace oscilab
