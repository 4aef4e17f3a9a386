#pragma once

#include "core/io/files.h"

#include <verilated_vcd_c.h>

namespace oscilab {

/// Writes a model's value change dump (VCD), for GTKWave.
class VcdWriter : private VerilatedVcdFile {
public:
    /// Changes after this file size are discarded, so that a long simulation cannot fill the disk.
    static constexpr std::uintmax_t maxFileBytes = 256 << 20;

    template <class Model>
    VcdWriter(Model& model, Path path) : path_(std::move(path)), dump_(this)
    {
        model.trace(&dump_, 99);
        openFile();
    }

    ~VcdWriter() override { dump_.close(); }

    /// Throws an Error if the file cannot be written.
    void dumpSignals(std::uint64_t timePs);

private:
    void openFile();
    ssize_t write(const char* bytes, ssize_t count) override;

    Path path_;
    std::uintmax_t writtenBytes_ = 0;
    int errorNumber_ = 0; ///< errno of the failed write, or 0
    VerilatedVcdC dump_;
};

} // namespace oscilab
