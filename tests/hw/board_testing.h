#pragma once

#include "core/base/random.h"
#include "core/reservoir/software_node.h"
#include "hw/board/board.h"
#include "hw/sim/simulated_bus.h"
#include "hw/sim/simulated_spi.h"
#include "hw/transport/local/local_link.h"
#include "hw/transport/spi/spi_link.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

using Signal = std::vector<float>;

/// The oscillator with the thesis's published equation.
inline constexpr StnoParameters thesisOscillator{.belowThreshold = BelowThreshold::Mirror};

inline Signal makeNoiseDrive(std::size_t sampleCount, double amplitude, int seed = 1)
{
    RandomGenerator random(seed);
    Signal drive(sampleCount);
    for (float& sample : drive)
        sample = static_cast<float>(amplitude * random.sampleNormal());
    return drive;
}

inline Signal computeNodeResponse(ReservoirNode& node, std::span<const float> drive)
{
    Signal response(drive.size());
    node.process(drive, response);
    return response;
}

/// Error of `response` as a fraction of full scale, relative to the oscillator's equations
/// integrated per sub-step in double precision.
inline double computeResponseError(const Signal& response, const Signal& drive,
                                   const StnoParameters& parameters = {})
{
    const TransientResponse exact = integrateTransient(
        {parameters}, drive, 0, Device{parameters}.computeInitialResponse(drive.front()));
    Matrix expected(1, std::ssize(drive));
    for (Index i = 0; i < expected.cols(); ++i)
        expected(0, i) = exact.response[(i + 1) * parameters.subStepCount - 1];
    return computeRelativeError(Eigen::Map<const Matrix>(response.data(), 1, std::ssize(response)),
                                expected);
}

/// An SPI port to a simulated board, with a hook that can corrupt each transfer.
class FaultInjectingSpiPort final : public SpiPort {
public:
    explicit FaultInjectingSpiPort(double sckHz) : pins(sckHz) {}

    double clockHz() const override { return pins.clockHz(); }
    double seconds() const override { return pins.seconds(); }
    std::size_t depth() const override { return queueDepth; }

    void submit(Bytes mosi) override
    {
        pendingReplies_.push_back(transferOverride ? transferOverride(std::move(mosi))
                                                   : transferIntact(std::move(mosi)));
    }

    Bytes collect() override
    {
        Bytes miso = std::move(pendingReplies_.front());
        pendingReplies_.pop_front();
        return miso;
    }

    Bytes transferIntact(Bytes mosi)
    {
        pins.submit(std::move(mosi));
        return pins.collect();
    }

    /// Deasserts chip select after `bitCount` bits; MISO then floats high.
    Bytes transferTruncated(const Bytes& mosi, int bitCount)
    {
        Bytes miso(mosi.size(), 0xFF);
        pins.setChipSelect(true);
        for (int bitOffset = 0; bitOffset < bitCount; bitOffset += 8)
            miso[bitOffset / 8] =
                pins.shiftBits(mosi[bitOffset / 8], std::min(8, bitCount - bitOffset));
        pins.setChipSelect(false);
        return miso;
    }

    SimulatedSpi pins;
    std::size_t queueDepth = 1;
    std::function<Bytes(Bytes)> transferOverride; ///< replaces transferIntact() if set

private:
    std::deque<Bytes> pendingReplies_;
};

/// A simulated board on SPI that exposes its port for fault injection.
struct SpiBoardFixture {
    explicit SpiBoardFixture(double sckHz = 15e6)
    {
        auto port = std::make_unique<FaultInjectingSpiPort>(sckHz);
        spiPort = port.get();
        board = std::make_shared<Board>(std::make_unique<SpiLink>(std::move(port)));
    }

    Word readRegister(Address address) const { return Board::Turn(*board).read(address); }
    void writeRegister(Address address, Word word) const
    {
        Board::Turn(*board).write(address, word);
    }
    LinkStatistics getLinkCounts() const { return Board::Turn(*board).getLink().getStatistics(); }

    FaultInjectingSpiPort* spiPort;
    std::shared_ptr<Board> board;
};

/// Simulated bus that XORs `flipMask` into word number `index` of those read from `address`.
class ReadCorruptingBus : public RegisterBus {
public:
    ReadCorruptingBus(Address address, int index, Word flipMask)
        : address_(address), index_(index), flipMask_(flipMask)
    {
    }

    bool write(Address address, std::span<const Word> words) override
    {
        return bus_->write(address, words);
    }

    bool read(Address address, std::span<Word> words) override
    {
        const bool accepted = bus_->read(address, words);
        for (Word& word : words)
            if (address == address_ && index_-- == 0)
                word ^= flipMask_;
        return accepted;
    }

private:
    std::unique_ptr<RegisterBus> bus_ = makeSimulatedRegisterBus();
    Address address_;
    int index_;
    Word flipMask_;
};

inline std::shared_ptr<Board> makeBoardWithCorruptRead(Address address, int index, Word flipMask)
{
    return std::make_shared<Board>(std::make_unique<LocalLink>(
        std::make_unique<ReadCorruptingBus>(address, index, flipMask), ""));
}

/// Adds one test data row for each simulated board.
inline void addSimulatedBoardRows()
{
    QTest::addColumn<QString>("address");
    for (const char* address : {"sim", "sim:spi", "sim:axi"})
        QTest::newRow(address) << address;
}

} // namespace oscilab::testing
