#pragma once

#include "hw/protocol/frame.h"
#include "hw/transport/usb/ftdi_bridge.h"

#include <deque>
#include <list>

struct libusb_device_handle;
struct libusb_transfer;

namespace oscilab {

/// One channel of an FTDI bridge as a bidirectional byte stream. Read transfers are always pending
/// while a caller blocks, so the chip's reply FIFO drains regardless of the amount written and
/// cannot deadlock. Every failure after construction throws LinkLost.
class UsbPipes {
public:
    /// Claims `channel` (0 is A), detaching the kernel's serial driver. Throws Error if it is in
    /// use.
    UsbPipes(FtdiBridge bridge, int channel);
    UsbPipes(const UsbPipes&) = delete;
    UsbPipes& operator=(const UsbPipes&) = delete;
    ~UsbPipes();

    /// Sends an FTDI vendor control request.
    void sendControlRequest(std::uint8_t request, std::uint16_t value);

    /// Queues `bytes` without blocking.
    void writeBytes(Bytes bytes);
    Bytes readBytes(std::size_t count, double timeoutSeconds);

    bool hasFailed() const { return failed_; }

private:
    struct Transfer {
        std::unique_ptr<libusb_transfer, void (*)(libusb_transfer*)> request;
        Bytes buffer;
        bool isComplete = false;
    };

    void submitTransfer(std::list<Transfer>& queue, int endpoint, Bytes buffer);
    void handleEvents();
    /// Pops the oldest transfer from `queue` if it has completed, and returns the bytes
    /// transferred.
    std::optional<Bytes> popCompletedTransfer(std::list<Transfer>& queue);
    void appendPacketPayloads(ByteView packets);
    [[noreturn]] void throwUsbError(int error);

    FtdiBridge bridge_;
    int channel_;
    std::size_t packetSize_ = 0;
    bool failed_ = false;
    std::deque<std::uint8_t> received_;
    std::list<Transfer> writes_;
    std::list<Transfer> reads_;
    /// Declared last, so that it closes before any transfer still referenced by libusb is freed.
    std::unique_ptr<libusb_device_handle, void (*)(libusb_device_handle*)> handle_;
};

} // namespace oscilab
