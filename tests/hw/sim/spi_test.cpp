#include "hw/board/connect.h"
#include "hw/board/cores/board_stno.h"
#include "tests/hw/board_testing.h"

namespace oscilab::testing {
namespace {

void flipRandomBit(Bytes& bytes, RandomGenerator& random)
{
    bytes[random.sampleIndex(std::ssize(bytes))] ^= 1 << random.sampleIndex(8);
}

Signal computeBoardResponse(const std::shared_ptr<Board>& board, const Signal& drive)
{
    BoardStno node(board, {});
    return computeNodeResponse(node, drive);
}

} // namespace

/// An open link whose sequence numbers the test assigns, so that it can also send raw transfers.
struct OpenSpiSession {
    OpenSpiSession()
    {
        const Frame openFrame{reg::Frame::Open, sequenceNumber++};
        link.exchange({&openFrame, 1});
    }

    /// Encodes the SPI transfer that writes `word` to `address` with the next sequence number.
    Bytes encodeWriteTransfer(Address address, Word word) const
    {
        RegisterTransaction transaction(link.largestPayload());
        transaction.addWrite(address, word);
        Bytes mosi = encode(transaction.buildRequests(sequenceNumber)[0]);
        mosi.insert(mosi.begin(), static_cast<std::uint8_t>(reg::Spi::Select));
        return mosi;
    }

    Word readRegister(Address address)
    {
        RegisterTransaction transaction(link.largestPayload());
        transaction.addRead(address);
        return transaction.parseReplies(
            link.exchange(transaction.buildRequests(sequenceNumber++)))[0];
    }

    std::unique_ptr<FaultInjectingSpiPort> ownedPort =
        std::make_unique<FaultInjectingSpiPort>(15e6);
    FaultInjectingSpiPort& spiPort = *ownedPort;
    SpiLink link{std::move(ownedPort)};
    Word sequenceNumber = 0xFFFFFFF0; // tests wraparound
};

class SpiTest : public QObject {
    Q_OBJECT

private slots:
    void needsNoRetryAtAnyClockRatio()
    {
        const Signal drive = makeNoiseDrive(600, 3);
        const Signal expected = computeBoardResponse(connectBoard("sim"), drive);
        for (const double megahertz : {1.003, 6.0, 9.25, 11.999, 15.0, 17.77, 23.93, 24.0}) {
            const SpiBoardFixture fixture(megahertz * 1e6);
            QCOMPARE(computeBoardResponse(fixture.board, drive), expected);
            QCOMPARE(fixture.getLinkCounts().retryCount, 0U);
            QCOMPARE(fixture.readRegister(reg::spiErrors), 0U);
        }
    }

    void reachesTwiceThesisThroughputAt15Megahertz()
    {
        for (const std::size_t sampleCount :
             {10'400, 26'800}) { // min and max word length in the thesis
            const SpiBoardFixture fixture(15e6);
            const double start = fixture.spiPort->seconds();
            const std::uint64_t bytesBefore = fixture.getLinkCounts().byteCount;
            computeBoardResponse(fixture.board, makeNoiseDrive(sampleCount, 3));
            const double rate = sampleCount / (fixture.spiPort->seconds() - start);
            const double payloadFraction =
                3.0 * sampleCount / (fixture.getLinkCounts().byteCount - bytesBefore);
            qInfo("%zu samples: %.0f samples/s, %.1f %% payload", sampleCount, rate,
                  100 * payloadFraction);
            QVERIFY(rate >= 2 * 286'000);
            QVERIFY(payloadFraction >= 0.9);
        }
    }

    void ignoresFrameWithAnyBitFlipped()
    {
        OpenSpiSession spi;
        const std::size_t bitCount = 8 * spi.encodeWriteTransfer(reg::scratch, 1).size();
        Word expectedErrorCount = 0;
        for (std::size_t bit = 4; bit < bitCount; ++bit) { // bits 0 to 3 only select a reply
            Bytes mosi = spi.encodeWriteTransfer(reg::scratch, 1);
            mosi[bit / 8] ^= 1 << bit % 8;
            spi.spiPort.transferIntact(mosi);
            QCOMPARE(spi.readRegister(reg::scratch), 0U);
            QCOMPARE(spi.readRegister(reg::spiErrors), ++expectedErrorCount);
        }
    }

    void ignoresFrameTruncatedAtAnyBit()
    {
        OpenSpiSession spi;
        const int bitCount = 8 * static_cast<int>(spi.encodeWriteTransfer(reg::scratch, 1).size());
        for (int truncatedBitCount = 0; truncatedBitCount < bitCount; ++truncatedBitCount) {
            spi.spiPort.transferTruncated(spi.encodeWriteTransfer(reg::scratch, 1),
                                          truncatedBitCount);
            QCOMPARE(spi.readRegister(reg::scratch), 0U);
        }
        QCOMPARE(spi.readRegister(reg::spiErrors),
                 static_cast<Word>(bitCount - 16)); // from the second byte on

        spi.spiPort.transferTruncated(spi.encodeWriteTransfer(reg::scratch, 1), bitCount);
        ++spi.sequenceNumber;
        QCOMPARE(spi.readRegister(reg::scratch), 1U);
    }

    void executesDuplicateFrameOnce()
    {
        OpenSpiSession spi;
        const Bytes mosi = spi.encodeWriteTransfer(reg::stnoDrive, 0);
        spi.spiPort.transferIntact(mosi);
        spi.spiPort.transferIntact(mosi);
        ++spi.sequenceNumber;
        spi.readRegister(reg::stnoResponse);
        OSCILAB_VERIFY_THROWS("STNO_RESPONSE", spi.readRegister(reg::stnoResponse));
    }

    void ignoresNoiseAndOversizedFrames()
    {
        OpenSpiSession spi;
        RandomGenerator random(1);
        for (int transfer = 0; transfer < 100; ++transfer) {
            Bytes mosi = spi.encodeWriteTransfer(reg::scratch, 1);
            mosi.resize(random.sampleIndex(10));
            for (int extraByteCount = random.sampleIndex(transfer % 10 == 0 ? 2500 : 30);
                 extraByteCount > 0; --extraByteCount)
                mosi.push_back(random.sampleIndex(256));
            spi.spiPort.transferIntact(mosi);
        }
        RegisterTransaction transaction(2000);
        transaction.addWrite(reg::scratch, std::vector<Word>(254, 1));
        Bytes oversized = encode(transaction.buildRequests(spi.sequenceNumber)[0]);
        oversized.insert(oversized.begin(), static_cast<std::uint8_t>(reg::Spi::Select));
        spi.spiPort.transferIntact(oversized);
        QCOMPARE(spi.readRegister(reg::scratch), 0U);
    }

    void acceptsMaxFrameSizeInBothDirections()
    {
        const SpiBoardFixture fixture;
        Board::Turn session(*fixture.board);
        RegisterTransaction transaction = session.createTransaction();
        std::vector<Word> ascendingWords(600);
        std::ranges::iota(ascendingWords, 1);
        transaction.addWrite(reg::scratch, ascendingWords);
        transaction.addRead(reg::scratch, 600);
        QCOMPARE(session.runTransaction(transaction), std::vector<Word>(600, 600));
        QCOMPARE(session.getLink().getStatistics().retryCount, 0U);
    }

    // A duplicated or dropped packet would shift every later response.
    void streamsExactlyDespiteCorruptTransfers()
    {
        const Signal drive = makeNoiseDrive(6000, 3);
        const Signal expected = computeBoardResponse(connectBoard("sim"), drive);
        for (const std::size_t queueDepth : {1, 2, 4}) {
            const SpiBoardFixture fixture(19.1e6);
            FaultInjectingSpiPort& spiPort = *fixture.spiPort;
            RandomGenerator random(queueDepth);
            spiPort.queueDepth = queueDepth;
            spiPort.transferOverride = [&](Bytes mosi) {
                const int fault = random.sampleIndex(16);
                if (fault == 0)
                    return spiPort.transferTruncated(mosi,
                                                     random.sampleIndex(8 * std::ssize(mosi)));
                if (fault == 1)
                    flipRandomBit(mosi, random);
                Bytes miso = spiPort.transferIntact(mosi);
                if (fault == 2)
                    flipRandomBit(miso, random);
                if (fault == 3)
                    miso.resize(random.sampleIndex(std::ssize(miso)));
                return miso;
            };
            QCOMPARE(computeBoardResponse(fixture.board, drive), expected);
            QVERIFY(fixture.getLinkCounts().retryCount > 0);
        }
    }

    void reportsMidFrameResetAndRecovers()
    {
        const Signal drive = makeNoiseDrive(1000, 3);
        const SpiBoardFixture fixture;
        const Signal expected = computeBoardResponse(fixture.board, drive);
        FaultInjectingSpiPort& spiPort = *fixture.spiPort;
        for (int resetTransferIndex = 0; resetTransferIndex < 5; ++resetTransferIndex) {
            spiPort.transferOverride = [&, countdown = resetTransferIndex](Bytes bytes) mutable {
                const bool shouldReset = countdown-- == 0;
                spiPort.pins.setChipSelect(true);
                for (std::size_t i = 0; i < bytes.size(); ++i) {
                    if (shouldReset && i == bytes.size() / 2)
                        spiPort.pins.resetDesign();
                    bytes[i] = spiPort.pins.shiftBits(bytes[i]);
                }
                spiPort.pins.setChipSelect(false);
                return bytes;
            };
            OSCILAB_VERIFY_THROWS("was reset", computeBoardResponse(fixture.board, drive));
            QCOMPARE(computeBoardResponse(fixture.board, drive), expected);
        }
    }

    void distinguishesStuckBusFromNoisyBus()
    {
        const SpiBoardFixture fixture;
        FaultInjectingSpiPort& spiPort = *fixture.spiPort;
        for (const std::uint8_t level : {0x00, 0xFF}) {
            spiPort.transferOverride = [&](const Bytes& mosi) { return Bytes(mosi.size(), level); };
            OSCILAB_VERIFY_THROWS("No response from an FPGA", fixture.readRegister(reg::identity));
        }
        spiPort.transferOverride = [&](Bytes mosi) {
            mosi[std::min<std::size_t>(3, mosi.size() - 1)] ^= 1;
            return spiPort.transferIntact(mosi);
        };
        OSCILAB_VERIFY_THROWS("repeatedly corrupted", fixture.readRegister(reg::identity));
    }
};

OSCILAB_TEST(SpiTest)

} // namespace oscilab::testing

#include "spi_test.moc"
