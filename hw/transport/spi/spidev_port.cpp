#include "hw/transport/spi/spidev_port.h"

#include "hw/protocol/link.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>

#ifdef __linux__
#include <linux/spi/spidev.h>
#endif

#include <algorithm>
#include <format>

namespace oscilab {

#ifdef __linux__

SpidevPort::SpidevPort(const std::filesystem::path& device, double clockHz)
    : device_(device),
      clockHz_(static_cast<std::uint32_t>(clockHz)),
      file_(::open(device.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC))
{
    if (!file_.isOpen() && errno == EACCES)
        throw Error(
            std::format("You have no permission to use {}.", device_),
            "Add your user to the device's group (`spi` on a Raspberry Pi), and log in again.");
    if (!file_.isOpen())
        throw Error(std::format("Cannot open the SPI port {}: {}.", device_, getErrnoMessage()),
                    "On a Raspberry Pi, enable SPI with raspi-config.");
    // spidev does not enforce exclusive access.
    if (::flock(file_.getFd(), LOCK_EX | LOCK_NB) != 0)
        throw Error(std::format("{} is in use by another program.", device_),
                    "Close that program first.");

    std::uint8_t mode = SPI_MODE_0; // which also means MSB first, and chip select active low
    if (::ioctl(file_.getFd(), SPI_IOC_WR_MODE, &mode) < 0)
        throw Error(std::format("{} is not an SPI port that has mode 0.", device_),
                    "Specify a spidev device, such as /dev/spidev0.0.");
}

Bytes SpidevPort::collect()
{
    // The largest transfer is a quarter of spidev's default buffer size. The kernel applies the
    // timeout.
    Bytes miso(pendingMosi_.size());
    spi_ioc_transfer transfer{.tx_buf = reinterpret_cast<std::uintptr_t>(pendingMosi_.data()),
                              .rx_buf = reinterpret_cast<std::uintptr_t>(miso.data()),
                              .len = static_cast<std::uint32_t>(miso.size()),
                              .speed_hz = clockHz_,
                              .bits_per_word = 8};
    if (::ioctl(file_.getFd(), SPI_IOC_MESSAGE(1), &transfer) < 0)
        throw LinkLost(std::format("A transfer on {} failed: {}.", device_, getErrnoMessage()),
                       "Check the kernel log with dmesg.");
    return miso;
}

#else

SpidevPort::SpidevPort(const std::filesystem::path& /*device*/, double /*clockHz*/) : file_(-1)
{
    throw Error("spidev ports are supported only on Linux.", "Use a USB bridge.");
}

Bytes SpidevPort::collect()
{
    return {};
}

#endif

std::vector<std::filesystem::path> findSpidevDevices()
{
    std::vector<std::filesystem::path> devices;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/sys/class/spidev", ignored))
        devices.push_back("/dev" / entry.path().filename());
    std::ranges::sort(devices);
    return devices;
}

} // namespace oscilab
