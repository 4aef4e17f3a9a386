#include "hw/daemon/uio_bus.h"

#include "core/base/error.h"
#include "core/io/file_descriptor.h"
#include "hw/protocol/registers.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <format>
#include <fstream>
#include <limits>
#include <utility>

namespace oscilab {
namespace {

namespace fs = std::filesystem;

/// Covers every Address value; a smaller device is rejected.
constexpr std::size_t windowBytes = sizeof(Word) * (std::numeric_limits<Address>::max() + 1);

std::string readSysfsAttribute(const fs::path& file)
{
    std::string line;
    std::getline(std::ifstream(file), line);
    return line;
}

class UioBus final : public RegisterBus {
public:
    explicit UioBus(const fs::path& node) : file_(::open(node.c_str(), O_RDWR | O_CLOEXEC))
    {
        if (file_.isOpen() && ::flock(file_.getFd(), LOCK_EX | LOCK_NB) != 0)
            throw Error(std::format("{} is in use by another daemon.", node.string()),
                        "Stop it with `systemctl stop oscilab-boardd`.");
        if (file_.isOpen()) // UIO interprets the offset as the map index
            window_ =
                ::mmap(nullptr, windowBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.getFd(), 0);
        if (window_ == MAP_FAILED)
            throw Error(std::format("Cannot map {}: {}.", node.string(), getErrnoMessage()),
                        "Run the daemon as a user with write permission for the device.");
    }

    ~UioBus() override { ::munmap(window_, windowBytes); }

    bool write(Address address, std::span<const Word> words) override
    {
        for (const Word word : words)
            getRegisters()[address] = word;
        return true;
    }

    bool read(Address address, std::span<Word> words) override
    {
        for (Word& word : words)
            word = getRegisters()[address];
        return true;
    }

private:
    volatile Word* getRegisters() const { return static_cast<volatile Word*>(window_); }

    FileDescriptor file_;
    void* window_ = MAP_FAILED;
};

class FaultPollingBus final : public RegisterBus {
public:
    explicit FaultPollingBus(std::unique_ptr<RegisterBus> innerBus) : bus_(std::move(innerBus))
    {
        static_cast<void>(checkFaultRegister()); // clears any stale fault
        firstFault_ = 0;
    }

    bool write(Address address, std::span<const Word> words) override
    {
        static_cast<void>(bus_->write(address, words));
        return checkFaultRegister();
    }

    bool read(Address address, std::span<Word> words) override
    {
        if (address == reg::fault) {
            for (Word& word : words)
                word = std::exchange(firstFault_, 0);
            return true;
        }
        static_cast<void>(bus_->read(address, words));
        return checkFaultRegister();
    }

private:
    /// Returns true if the last access was accepted. Reading FAULT clears it, so the first fault is
    /// cached for the client.
    bool checkFaultRegister()
    {
        Word fault = 0;
        static_cast<void>(bus_->read(reg::fault, {&fault, 1}));
        if (firstFault_ == 0)
            firstFault_ = fault;
        return reg::faultSeen.extractValue(fault) == 0;
    }

    std::unique_ptr<RegisterBus> bus_;
    Word firstFault_ = 0;
};

} // namespace

std::unique_ptr<RegisterBus> openUioBus(const std::string& name, const fs::path& root)
{
    std::error_code ignored;
    for (const fs::path& device : fs::directory_iterator(root / "sys/class/uio", ignored)) {
        if (readSysfsAttribute(device / "name") != name)
            continue;
        const auto readMapAttribute = [&](const char* key) {
            return std::strtoull(readSysfsAttribute(device / "maps/map0" / key).c_str(), nullptr,
                                 16);
        };
        if (readMapAttribute("size") < windowBytes || readMapAttribute("offset") != 0)
            throw Error(std::format("The UIO device \"{}\" does not cover the registers.", name),
                        "Assign it a page-aligned 4 KiB region in the device tree.");
        const std::string state = readSysfsAttribute(root / "sys/class/fpga_manager/fpga0/state");
        if (state != "operating")
            throw Error(std::format("The FPGA is not loaded: its state is \"{}\".", state),
                        "Load it with `systemctl restart oscilab-fpga`.");
        return std::make_unique<UioBus>(root / "dev" / device.filename());
    }
    throw Error(std::format("There is no UIO device named \"{}\".", name),
                "On a Zynq, set the board up as docs/boards.md says. Elsewhere, use --sim.");
}

std::unique_ptr<RegisterBus> makeFaultPollingBus(std::unique_ptr<RegisterBus> innerBus)
{
    return std::make_unique<FaultPollingBus>(std::move(innerBus));
}

} // namespace oscilab
