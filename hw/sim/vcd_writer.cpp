#include "hw/sim/vcd_writer.h"

#include "core/base/error.h"

#include <cstring>
#include <format>

namespace oscilab {
namespace {

[[noreturn]] void throwWriteError(const Path& path, int errorNumber)
{
    throw Error(std::format("Cannot write \"{}\": {}.", path.string(), std::strerror(errorNumber)),
                "Choose another path for the waveform file.");
}

} // namespace

void VcdWriter::openFile()
{
    checkOutputPath(path_, {});
    // Verilator interprets a path that starts with '|' as a pipe.
    dump_.open(std::filesystem::absolute(path_).c_str());
    if (!dump_.isOpen())
        throwWriteError(path_, errno);
}

void VcdWriter::dumpSignals(std::uint64_t timePs)
{
    if (errorNumber_ != 0)
        throwWriteError(path_, errorNumber_);
    if (writtenBytes_ < maxFileBytes)
        dump_.dump(timePs);
}

// Verilator aborts on a write error, so this stores errno and reports success.
ssize_t VcdWriter::write(const char* bytes, ssize_t count)
{
    const ssize_t result = VerilatedVcdFile::write(bytes, count);
    if (result < 0 && errno != EINTR) {
        errorNumber_ = errno;
        return count;
    }
    writtenBytes_ += std::max<ssize_t>(result, 0);
    return result;
}

} // namespace oscilab
