#include "hw/transport/usb/usb_pipes.h"

#include "core/base/stopwatch.h"
#include "hw/protocol/link.h"

#include <libusb.h>

#include <algorithm>
#include <format>
#include <utility>

namespace oscilab {
namespace {

/// Every packet starts with the modem status, including packets with no data.
constexpr std::size_t modemStatusBytes = 2;
constexpr std::size_t pendingReadCount = 4;
constexpr std::size_t readBufferBytes = 2048; ///< a multiple of the packet size at any USB speed
constexpr int controlTimeoutMs = 500;
constexpr double cancelTimeoutSeconds = 0.25;

int getOutEndpoint(int channel)
{
    return 0x02 + 2 * channel;
}

int getInEndpoint(int channel)
{
    return 0x81 + 2 * channel;
}

} // namespace

UsbPipes::UsbPipes(FtdiBridge bridge, int channel)
    : bridge_(std::move(bridge)), channel_(channel), handle_(nullptr, libusb_close)
{
    libusb_device_handle* handle = nullptr;
    if (const int error = libusb_open(bridge_.device.get(), &handle))
        throwUsbError(error);
    handle_.reset(handle);

    // 64 bytes rather than 512 behind a full-speed hub or isolator.
    const int packetSize = libusb_get_max_packet_size(bridge_.device.get(), getInEndpoint(channel));
    if (std::cmp_less_equal(packetSize, modemStatusBytes))
        throwUsbError(LIBUSB_ERROR_NOT_FOUND);
    packetSize_ = packetSize;

    // Detaches the kernel's serial driver, but never preempts another process.
    libusb_set_auto_detach_kernel_driver(handle, 1);
    const int error = libusb_claim_interface(handle, channel);
    if (error == LIBUSB_ERROR_BUSY)
        throw Error(
            std::format("The {} {} is in use by another program.", bridge_.chip, bridge_.id),
            "Close that program first: another Oscilab instance, or a bitstream loader.");
    if (error != LIBUSB_SUCCESS)
        throwUsbError(error);
}

UsbPipes::~UsbPipes()
{
    const auto waitForTransfers = [this](const std::list<Transfer>& queue) {
        for (const Stopwatch stopwatch; !std::ranges::all_of(queue, &Transfer::isComplete) &&
                                        stopwatch.getElapsedSeconds() < cancelTimeoutSeconds;)
            handleEvents();
    };
    if (!failed_)
        waitForTransfers(writes_);
    for (const auto* queue : {&writes_, &reads_})
        for (const Transfer& transfer : *queue)
            if (!transfer.isComplete)
                libusb_cancel_transfer(transfer.request.get());
    waitForTransfers(writes_);
    waitForTransfers(reads_);
    libusb_release_interface(handle_.get(), channel_);
}

void UsbPipes::sendControlRequest(std::uint8_t request, std::uint16_t value)
{
    const int result = libusb_control_transfer(handle_.get(), LIBUSB_REQUEST_TYPE_VENDOR, request,
                                               value, channel_ + 1, nullptr, 0, controlTimeoutMs);
    if (result < 0)
        throwUsbError(result);
}

void UsbPipes::writeBytes(Bytes bytes)
{
    submitTransfer(writes_, getOutEndpoint(channel_), std::move(bytes));
}

Bytes UsbPipes::readBytes(std::size_t count, double timeoutSeconds)
{
    // The timeout is sampled before events are handled, so a process suspended past the deadline
    // still handles them.
    const Stopwatch stopwatch;
    for (bool timedOut = false; received_.size() < count;) {
        if (std::exchange(timedOut, stopwatch.getElapsedSeconds() > timeoutSeconds))
            throwUsbError(LIBUSB_ERROR_TIMEOUT);
        while (reads_.size() < pendingReadCount)
            submitTransfer(reads_, getInEndpoint(channel_), Bytes(readBufferBytes));
        handleEvents();
        while (popCompletedTransfer(writes_)) {
        }
        while (const auto packets = popCompletedTransfer(reads_))
            appendPacketPayloads(*packets);
    }
    const auto end = received_.begin() + static_cast<std::ptrdiff_t>(count);
    Bytes bytes(received_.begin(), end);
    received_.erase(received_.begin(), end);
    return bytes;
}

void UsbPipes::submitTransfer(std::list<Transfer>& queue, int endpoint, Bytes buffer)
{
    Transfer& transfer = queue.emplace_back(
        Transfer{{libusb_alloc_transfer(0), libusb_free_transfer}, std::move(buffer)});
    int error = LIBUSB_ERROR_NO_MEM;
    if (transfer.request) {
        libusb_fill_bulk_transfer(
            transfer.request.get(), handle_.get(), endpoint, transfer.buffer.data(),
            static_cast<int>(transfer.buffer.size()),
            [](libusb_transfer* completed) {
                static_cast<Transfer*>(completed->user_data)->isComplete = true;
            },
            &transfer, 0);
        error = libusb_submit_transfer(transfer.request.get());
    }
    if (error != LIBUSB_SUCCESS) {
        queue.pop_back();
        throwUsbError(error);
    }
}

void UsbPipes::handleEvents() // NOLINT(readability-make-member-function-const): transfers finish
{
    timeval pollInterval{.tv_usec = 20'000};
    libusb_handle_events_timeout_completed(bridge_.context.get(), &pollInterval, nullptr);
}

std::optional<Bytes> UsbPipes::popCompletedTransfer(std::list<Transfer>& queue)
{
    if (queue.empty() || !queue.front().isComplete)
        return std::nullopt;
    Transfer transfer = std::move(queue.front());
    queue.pop_front();
    if (transfer.request->status == LIBUSB_TRANSFER_NO_DEVICE)
        throwUsbError(LIBUSB_ERROR_NO_DEVICE);
    if (transfer.request->status != LIBUSB_TRANSFER_COMPLETED)
        throwUsbError(LIBUSB_ERROR_IO);
    transfer.buffer.resize(transfer.request->actual_length);
    return std::move(transfer.buffer);
}

void UsbPipes::appendPacketPayloads(ByteView packets)
{
    for (std::size_t offset = 0; offset + modemStatusBytes < packets.size();
         offset += packetSize_) {
        const ByteView packet =
            packets.subspan(offset, std::min(packetSize_, packets.size() - offset));
        received_.insert(received_.end(), packet.begin() + modemStatusBytes, packet.end());
    }
}

void UsbPipes::throwUsbError(int error)
{
    failed_ = true;
    const std::string deviceName = std::format("The {} {}", bridge_.chip, bridge_.id);
    if (error == LIBUSB_ERROR_NO_DEVICE)
        throw LinkLost(deviceName + " was disconnected.", "Reconnect the bridge.");
    if (error == LIBUSB_ERROR_TIMEOUT)
        throw LinkLost(deviceName + " did not respond before the timeout.",
                       "Retry, or disconnect and reconnect the bridge.");
    // A disconnection can also cause these errors, before the hub reports it.
    throw LinkLost(
        std::format("{} failed or was disconnected ({}).", deviceName, libusb_error_name(error)),
        "Check the cable, or try another USB port.");
}

} // namespace oscilab
