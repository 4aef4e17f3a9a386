// Qt's `signals` macro conflicts with a GLib identifier.
#pragma push_macro("signals")
#undef signals
#include <umockdev.h>
#pragma pop_macro("signals")

#include "tests/hw/transport/emulated_devices.h"

#include <sys/ioctl.h>

#include <linux/spi/spidev.h>
#include <linux/usbdevice_fs.h>

#include <algorithm>
#include <cstdio>
#include <format>
#include <thread>

namespace oscilab::testing {

using IoctlClient = UMockdevIoctlClient;

/// A copy of a range of client memory, written back when an ioctl that refers to it completes.
class ClientMemory {
public:
    ClientMemory() = default;
    /// Resolves the pointer at `offset` in `parent` to `size` bytes.
    ClientMemory(UMockdevIoctlData* parent, std::size_t offset, std::size_t size)
    {
        if (size > 0)
            data_.reset(umockdev_ioctl_data_resolve(parent, offset, size, nullptr), g_object_unref);
    }

    template <class Value>
    static ClientMemory fromArgument(IoctlClient* client)
    {
        return {umockdev_ioctl_client_get_arg(client), 0, sizeof(Value)};
    }

    template <class Value>
    Value& getValue() const
    {
        return *reinterpret_cast<Value*>(data_->data);
    }

    std::span<std::uint8_t> getBytes() const
    {
        return data_ ? std::span(data_->data, data_->data_len) : std::span<std::uint8_t>();
    }

    UMockdevIoctlData* getIoctlData() const { return data_.get(); }

private:
    std::shared_ptr<UMockdevIoctlData> data_;
};

class EmulatedDeviceNode {
public:
    virtual ~EmulatedDeviceNode() = default;
    /// Returns the ioctl's result, or a negated errno.
    virtual long handleRequest(IoctlClient* client, unsigned long request) = 0;

    std::mutex mutex;
};

class EmulatedSpidev final : public EmulatedDeviceNode {
public:
    long handleRequest(IoctlClient* client, unsigned long request) override
    {
        if (request == SPI_IOC_WR_MODE) {
            mode_ = ClientMemory::fromArgument<std::uint8_t>(client).getValue<std::uint8_t>();
            return 0;
        }
        if (request != SPI_IOC_MESSAGE(1))
            return -ENOTTY;
        const auto message = ClientMemory::fromArgument<spi_ioc_transfer>(client);
        const auto transfer = message.getValue<spi_ioc_transfer>();
        if (transfer.len > 4096)
            return -EMSGSIZE;
        if (mode_ != SPI_MODE_0 || transfer.bits_per_word != 8 || transfer.cs_change != 0)
            return -EINVAL;
        const ClientMemory mosi(message.getIoctlData(), offsetof(spi_ioc_transfer, tx_buf),
                                transfer.len);
        const ClientMemory miso(message.getIoctlData(), offsetof(spi_ioc_transfer, rx_buf),
                                transfer.len);
        fpga_.setClockHz(transfer.speed_hz);
        fpga_.submit({mosi.getBytes().begin(), mosi.getBytes().end()});
        std::ranges::copy(fpga_.collect(), miso.getBytes().begin());
        return transfer.len;
    }

private:
    int mode_ = SPI_MODE_3; // stale mode from a previous client
    SimulatedSpi fpga_;
};

Bytes buildUsbDescriptors(const BridgeDescriptor& model)
{
    const auto getLowByte = [](std::size_t value) { return static_cast<std::uint8_t>(value); };
    const auto getHighByte = [&](std::size_t value) { return getLowByte(value >> 8); };
    Bytes bytes;
    const auto appendDescriptor = [&](std::uint8_t type, const Bytes& fields) {
        bytes.push_back(getLowByte(fields.size() + 2));
        bytes.push_back(type);
        std::ranges::copy(fields, std::back_inserter(bytes));
    };
    appendDescriptor(1, {0, 2, 0, 0, 0, 64, 0x03, 0x04, getLowByte(model.productId),
                         getHighByte(model.productId), getLowByte(model.deviceRelease),
                         getHighByte(model.deviceRelease), 1, 2, 3, 1});
    appendDescriptor(2, {getLowByte(9 + 23 * model.channelCount), 0, getLowByte(model.channelCount),
                         1, 0, 0x80, 50});
    for (int channel = 0; channel < model.channelCount; ++channel) {
        appendDescriptor(4, {getLowByte(channel), 0, 2, 0xFF, 0xFF, 0xFF, 2});
        for (const int endpoint : {0x81 + 2 * channel, 0x02 + 2 * channel})
            appendDescriptor(5, {getLowByte(endpoint), 2, getLowByte(model.packetBytes),
                                 getHighByte(model.packetBytes), 0});
    }
    return bytes;
}

/// An FTDI bridge behind usbfs. The emulation advances whenever a client polls for completed URBs.
class EmulatedBridge final : public EmulatedDeviceNode {
public:
    explicit EmulatedBridge(const BridgeDescriptor& model)
        : model_(model), ports_(model.channelCount)
    {
        for (int channel = 0; channel < model.channelCount; ++channel)
            state.channels.emplace_back(model.fifoBytes);
        state.connectedChannelIndex = model.connectedChannelIndex;
        state.getConnectedChannel().fpga = std::make_unique<SimulatedSpi>();
    }

    long handleRequest(IoctlClient* client, unsigned long request) override
    {
        removeClosedClients();
        if (request == USBDEVFS_REAPURBNDELAY)
            return reapUrb(client);
        if (request == USBDEVFS_GET_CAPABILITIES) {
            ClientMemory::fromArgument<std::uint32_t>(client).getValue<std::uint32_t>() =
                USBDEVFS_CAP_BULK_SCATTER_GATHER | USBDEVFS_CAP_REAP_AFTER_DISCONNECT;
            return 0;
        }
        if (isFaultTriggered(BridgeState::FaultKind::Unplug))
            return -ENODEV;
        if (request == USBDEVFS_SUBMITURB)
            return submitUrb(client);
        if (request == USBDEVFS_DISCARDURB)
            return discardUrb(
                *reinterpret_cast<gulong*>(umockdev_ioctl_client_get_arg(client)->data));
        if (request == USBDEVFS_SETCONFIGURATION || request == USBDEVFS_RESET)
            return 0;
        return handleInterfaceIoctl(client, request);
    }

    BridgeState state;

private:
    struct UrbRequest {
        usbdevfs_urb& getUrb() const { return header.getValue<usbdevfs_urb>(); }

        std::shared_ptr<IoctlClient> client;
        ClientMemory header;
        ClientMemory buffer;
        bool finished = false;
    };

    struct InterfaceState {
        bool isSerialDriverAttached = true;
        std::shared_ptr<IoctlClient> owner;
        double latencySeconds = 0.016;
        Stopwatch sinceLastPacket;
    };

    static std::shared_ptr<IoctlClient> retainClient(IoctlClient* client)
    {
        return {static_cast<IoctlClient*>(g_object_ref(client)), g_object_unref};
    }

    void removeClosedClients()
    {
        const auto isClosed = [](const std::shared_ptr<IoctlClient>& client) {
            return client && !umockdev_ioctl_client_get_connected(client.get());
        };
        requests_.remove_if([&](const UrbRequest& request) { return isClosed(request.client); });
        for (InterfaceState& port : ports_)
            if (isClosed(port.owner))
                port.owner.reset();
    }

    long handleInterfaceIoctl(IoctlClient* client, unsigned long request)
    {
        if (_IOC_TYPE(request) != 'U' || _IOC_SIZE(request) < sizeof(unsigned))
            return -ENOTTY;
        const ClientMemory argument(umockdev_ioctl_client_get_arg(client), 0, _IOC_SIZE(request));
        if (argument.getValue<unsigned>() >= ports_.size()) // first field: interface index
            return -ENOENT;
        InterfaceState& port = ports_[argument.getValue<unsigned>()];
        switch (request) {
        case USBDEVFS_GETDRIVER:
            std::snprintf(argument.getValue<usbdevfs_getdriver>().driver, USBDEVFS_MAXDRIVERNAME,
                          "%s", port.owner ? "usbfs" : "ftdi_sio");
            return port.owner || port.isSerialDriverAttached ? 0 : -ENODATA;
        case USBDEVFS_IOCTL:
            port.isSerialDriverAttached =
                argument.getValue<usbdevfs_ioctl>().ioctl_code == USBDEVFS_CONNECT;
            return port.isSerialDriverAttached ? 1 : 0;
        case USBDEVFS_DISCONNECT_CLAIM:
            port.isSerialDriverAttached = false;
            [[fallthrough]];
        case USBDEVFS_CLAIMINTERFACE:
            if (port.isSerialDriverAttached || (port.owner && port.owner.get() != client))
                return -EBUSY;
            port.owner = retainClient(client);
            return 0;
        case USBDEVFS_RELEASEINTERFACE:
            if (port.owner.get() != client)
                return -EINVAL;
            port.owner.reset();
            return 0;
        default:
            return request == USBDEVFS_SETINTERFACE ? 0 : -ENOTTY;
        }
    }

    long submitUrb(IoctlClient* client)
    {
        UrbRequest request{retainClient(client), ClientMemory::fromArgument<usbdevfs_urb>(client)};
        usbdevfs_urb& urb = request.getUrb();
        request.buffer = {request.header.getIoctlData(), offsetof(usbdevfs_urb, buffer),
                          static_cast<std::size_t>(urb.buffer_length)};
        urb.actual_length = 0;
        urb.status = 0;
        if (urb.type == USBDEVFS_URB_TYPE_CONTROL) {
            handleControlTransfer(request);
        } else if (const std::size_t channel = ((urb.endpoint & 0x7F) - 1) / 2;
                   channel >= ports_.size() || ports_[channel].owner.get() != client) {
            return -EBUSY;
        }
        requests_.push_back(std::move(request));
        return 0;
    }

    void handleControlTransfer(UrbRequest& request)
    {
        ++state.controlRequestCount;
        const std::span<std::uint8_t> setup = request.buffer.getBytes();
        const int code = setup[0] << 8 | setup[1];
        const std::size_t channel = std::max<int>(setup[4], 1) - 1;
        Bytes response;
        if (code == 0x8006 && setup[3] == 3) {
            response = buildStringDescriptor(setup[2]);
        } else if (code == 0xC005) { // poll modem status
            response = {0x32, 0x60};
        } else if (setup[0] != 0x40 || channel >= ports_.size()) {
            request.getUrb().status = -EPIPE;
        } else if (EmulatedMpsse& engine = state.channels[channel]; setup[1] == 0x00) {
            if (setup[2] != 2)
                engine.commands.clear();
            if (setup[2] != 1)
                engine.replies.clear();
        } else if (setup[1] == 0x09) {
            ports_[channel].latencySeconds = setup[2] * 1e-3;
        } else if (setup[1] == 0x0B) {
            engine.setBitMode(setup[3]);
        }
        response.resize(std::min(response.size(), setup.size() - 8));
        std::ranges::copy(response, setup.begin() + 8);
        request.getUrb().actual_length = static_cast<int>(response.size());
        request.finished = !isFaultTriggered(BridgeState::FaultKind::Stall);
    }

    Bytes buildStringDescriptor(int index) const
    {
        if (index == 0)
            return {4, 3, 0x09, 0x04};
        Bytes bytes{0, 3};
        for (const char character : index == 3 ? model_.serial : "Bridge")
            appendBigEndian(bytes, character << 8, 2);
        bytes[0] = bytes.size();
        return bytes;
    }

    long discardUrb(gulong address)
    {
        for (UrbRequest& request : requests_) {
            if (!request.finished && request.header.getIoctlData()->client_addr == address) {
                request.getUrb().status = -ENOENT;
                request.finished = true;
                return 0;
            }
        }
        return -EINVAL;
    }

    long reapUrb(IoctlClient* client)
    {
        for (std::size_t channel = 0; channel < ports_.size(); ++channel)
            while (!isFaultTriggered(BridgeState::FaultKind::Stall) &&
                   !isFaultTriggered(BridgeState::FaultKind::Unplug) && stepChannel(channel)) {
            }
        const bool unplugged = isFaultTriggered(BridgeState::FaultKind::Unplug);
        const auto completed = std::ranges::find_if(requests_, [&](const UrbRequest& request) {
            return request.client.get() == client && (request.finished || unplugged);
        });
        if (completed == requests_.end()) {
            std::this_thread::sleep_for(std::chrono::microseconds(200)); // libusb busy-polls here
            return unplugged ? -ENODEV : -EAGAIN;
        }
        if (!completed->finished)
            completed->getUrb().status = -ESHUTDOWN;
        umockdev_ioctl_data_set_ptr(ClientMemory::fromArgument<void*>(client).getIoctlData(), 0,
                                    completed->header.getIoctlData());
        requests_.erase(completed);
        return 0;
    }

    bool isFaultTriggered(BridgeState::FaultKind fault)
    {
        if (state.fault != fault ||
            state.getConnectedChannel().clockedByteCount < state.faultByteOffset)
            return false;
        if (!state.faultStopwatch)
            state.faultStopwatch.emplace();
        return true;
    }

    /// Transfers at most one FIFO's capacity in each direction. Returns false if there was no
    /// progress.
    bool stepChannel(std::size_t channel)
    {
        const auto makePendingPredicate = [](std::size_t endpoint) {
            return [endpoint](const UrbRequest& request) {
                return !request.finished && request.getUrb().endpoint == endpoint;
            };
        };
        const auto isPendingWrite = makePendingPredicate(0x02 + 2 * channel);
        state.maxQueuedWriteCount = std::max<std::size_t>(
            state.maxQueuedWriteCount, std::ranges::count_if(requests_, isPendingWrite));

        EmulatedMpsse& engine = state.channels[channel];
        bool madeProgress = false;
        if (const auto write = std::ranges::find_if(requests_, isPendingWrite);
            write != requests_.end()) {
            ByteView remaining = write->buffer.getBytes().subspan(write->getUrb().actual_length);
            const std::size_t initialSize = remaining.size();
            engine.enqueueCommands(remaining);
            write->getUrb().actual_length += static_cast<int>(initialSize - remaining.size());
            write->finished = remaining.empty();
            madeProgress = remaining.size() != initialSize;
        }
        const auto backlog = std::pair(engine.commands.size(), engine.replies.size());
        engine.runCommands();
        madeProgress |= backlog != std::pair(engine.commands.size(), engine.replies.size());
        if (!engine.replies.empty() && isFaultTriggered(BridgeState::FaultKind::DropByte)) {
            engine.replies.pop_back();
            state.fault = BridgeState::FaultKind::None;
        }
        const auto read = std::ranges::find_if(requests_, makePendingPredicate(0x81 + 2 * channel));
        return (read != requests_.end() && sendPacket(*read, engine, ports_[channel])) ||
               madeProgress;
    }

    /// Sends a packet when it is full, when the MPSSE requests a flush, or when the latency timer
    /// expires.
    bool sendPacket(UrbRequest& read, EmulatedMpsse& engine, InterfaceState& port)
    {
        const auto freeSpace = read.buffer.getBytes().subspan(read.getUrb().actual_length);
        const std::size_t maxPayloadBytes = model_.packetBytes - 2;
        if (engine.replies.size() < maxPayloadBytes && !engine.flushRequested &&
            port.sinceLastPacket.getElapsedSeconds() < port.latencySeconds)
            return false;
        const std::size_t count =
            std::min(engine.replies.size(),
                     state.shortReads ? random_.sampleIndex(maxPayloadBytes + 1) : maxPayloadBytes);
        if (count + 2 > freeSpace.size()) {
            read.getUrb().status = -EOVERFLOW;
            return read.finished = true;
        }
        freeSpace[0] = 0x32;
        freeSpace[1] = 0x60;
        std::copy_n(engine.replies.begin(), count, freeSpace.begin() + 2);
        engine.replies.erase(engine.replies.begin(), engine.replies.begin() + count);
        engine.flushRequested &= !engine.replies.empty();
        port.sinceLastPacket = {};
        read.getUrb().actual_length += static_cast<int>(count + 2);
        read.finished = count < maxPayloadBytes || count + 2 == freeSpace.size();
        return true;
    }

    BridgeDescriptor model_;
    std::vector<InterfaceState> ports_;
    std::list<UrbRequest> requests_;
    RandomGenerator random_{2};
};

gboolean handleIoctl(UMockdevIoctlBase* /*handler*/, IoctlClient* client,
                     std::shared_ptr<EmulatedDeviceNode>* node)
{
    const std::scoped_lock lock((*node)->mutex);
    const long result = (*node)->handleRequest(client, umockdev_ioctl_client_get_request(client));
    umockdev_ioctl_client_complete(client, std::max(result, -1L), result < 0 ? -result : 0);
    return TRUE;
}

struct DeviceTestbed::Implementation {
    void addDevice(const std::string& record, const std::string& path,
                   const std::shared_ptr<EmulatedDeviceNode>& node) const
    {
        UMockdevIoctlBase* handler = umockdev_ioctl_base_new();
        g_signal_connect_data(
            handler, "handle-ioctl", G_CALLBACK(handleIoctl), new std::shared_ptr(node),
            [](gpointer userData, GClosure*) {
                delete static_cast<std::shared_ptr<EmulatedDeviceNode>*>(userData);
            },
            {});
        const bool added =
            umockdev_testbed_add_from_string(testbed.get(), record.c_str(), nullptr) &&
            umockdev_testbed_attach_ioctl(testbed.get(), path.c_str(), handler, nullptr);
        g_object_unref(handler);
        if (!added)
            throw std::runtime_error("umockdev failed to add the device " + path);
    }

    std::vector<std::shared_ptr<EmulatedBridge>> bridges;
    std::shared_ptr<UMockdevTestbed> testbed{umockdev_testbed_new(), g_object_unref};
};

DeviceTestbed::DeviceTestbed() : implementation_(std::make_unique<Implementation>()) {}

DeviceTestbed::~DeviceTestbed() = default;

bool DeviceTestbed::isIsolated() const
{
    return umockdev_in_mock_environment();
}

void DeviceTestbed::addBridge(const BridgeDescriptor& model)
{
    const auto& bridge =
        implementation_->bridges.emplace_back(std::make_shared<EmulatedBridge>(model));
    const std::size_t portNumber = implementation_->bridges.size();
    const std::string node = std::format("bus/usb/001/{:03}", portNumber + 1);
    std::string descriptors;
    for (const unsigned byte : buildUsbDescriptors(model))
        descriptors += std::format("{:02X}", byte);
    implementation_->addDevice(
        std::format("P: /devices/usb1/1-{0}\nN: {1}={2}\nE: DEVNAME=/dev/{1}\n"
                    "E: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nA: busnum=1\\n\n"
                    "A: devnum={3}\\n\nA: dev=189:{0}\\n\nA: speed=480\\n\n"
                    "A: bConfigurationValue=1\\n\nA: product=Bridge\\n\nA: serial={4}\\n\n"
                    "H: descriptors={2}\n",
                    portNumber, node, descriptors, portNumber + 1, model.serial),
        "/dev/" + node, bridge);
}

void DeviceTestbed::addSpidev()
{
    implementation_->addDevice(
        "P: /devices/spi0/spidev0.0\nN: spidev0.0=00\nE: DEVNAME=/dev/spidev0.0\n"
        "E: SUBSYSTEM=spidev\nA: dev=153:0\\n\n",
        "/dev/spidev0.0", std::make_shared<EmulatedSpidev>());
}

void DeviceTestbed::withBridge(const std::function<void(BridgeState&)>& callback, int index)
{
    EmulatedBridge& bridge = *implementation_->bridges[index];
    const std::scoped_lock lock(bridge.mutex);
    callback(bridge.state);
}

std::filesystem::path DeviceTestbed::getBridgeNodePath() const
{
    const std::shared_ptr<char> root(umockdev_testbed_get_root_dir(implementation_->testbed.get()),
                                     g_free);
    return std::filesystem::path(root.get()) / "dev/bus/usb/001/002";
}

} // namespace oscilab::testing
