#include "hw/protocol/frame_server.h"
#include "hw/sim/simulated_bus.h"
#include "tests/hw/board_testing.h"

namespace oscilab::testing {
namespace {

/// Every read returns the number of words written so far.
struct WriteCountingBus : RegisterBus {
    bool write(Address /*address*/, std::span<const Word> words) override
    {
        writtenWordCount += words.size();
        return true;
    }

    bool read(Address /*address*/, std::span<Word> words) override
    {
        std::ranges::fill(words, writtenWordCount);
        return true;
    }

    Word writtenWordCount = 0;
};

std::uint32_t computeBitwiseCrc(ByteView bytes)
{
    std::uint32_t crc = 0xFFFFFFFF;
    for (const std::uint8_t byte : bytes)
        for (int bit = 7; bit >= 0; --bit)
            crc = crc << 1 ^ ((crc >> 31) != (byte >> bit & 1U) ? 0x04C11DB7 : 0);
    return crc;
}

/// Random operations on registers without side effects, often with an invalid code, count or
/// length.
Bytes makeRandomOperations(RandomGenerator& random)
{
    constexpr std::array addresses{reg::scratch, reg::scratch, reg::version, Address{0xFE}};
    Bytes payload;
    for (int operationCount = random.sampleIndex(5); operationCount > 0; --operationCount) {
        const reg::Operation code{static_cast<std::uint8_t>(random.sampleIndex(8))};
        const int count = random.sampleIndex(3);
        appendBigEndian(payload, static_cast<Word>(code), 1);
        appendBigEndian(payload, addresses[random.sampleIndex(addresses.size())], 1);
        appendBigEndian(payload, count, 2);
        if (isWrite(code))
            appendWords(payload, std::vector(count, static_cast<Word>(random.nextUint64())),
                        getWordWidth(code));
    }
    if (random.sampleBernoulli(0.2))
        payload.resize(payload.size() + 1 + random.sampleIndex(3));
    return payload;
}

} // namespace

class FrameTest : public QObject {
    Q_OBJECT

private slots:
    void computesMpeg2Crc()
    {
        QCOMPARE(computeCrc32(Bytes{'1', '2', '3', '4', '5', '6', '7', '8', '9'}), 0x0376E6E7U);
        RandomGenerator random(1);
        for (Bytes bytes; bytes.size() < 40; bytes.push_back(random.sampleIndex(256)))
            QCOMPARE(computeCrc32(bytes), computeBitwiseCrc(bytes));
    }

    void detectsEveryBitFlipAndTruncation()
    {
        const Frame frame{reg::Frame::Request, 0x01020304, {9, 8, 7}};
        const Bytes bytes = encode(frame);
        QVERIFY(std::ranges::equal(ByteView(bytes).first(11),
                                   Bytes{0x51, 1, 2, 3, 4, 0, 0, 3, 9, 8, 7}));
        QVERIFY(decodeFrame(bytes) == frame);
        for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
            Bytes corrupted = bytes;
            corrupted[bit / 8] ^= 1 << bit % 8;
            QVERIFY(!decodeFrame(corrupted));
            QVERIFY(!decodeFrame(ByteView(bytes).first(bit / 8)));
        }
        QVERIFY(!frameSize(Bytes{0x51, 0, 0, 0, 0, 0x10, 0, 0}));
    }

    void executesEachSequenceNumberOnce()
    {
        WriteCountingBus bus;
        FrameServer server(bus);
        RegisterTransaction transaction(100);
        transaction.addWrite(reg::scratch, 1);
        transaction.addRead(reg::scratch);
        const auto serveRequest = [&](Word sequenceNumber) {
            return server.serveRequest(transaction.buildRequests(sequenceNumber)[0]);
        };

        QCOMPARE(serveRequest(1).kind, reg::Frame::OutOfSequence);
        QCOMPARE(server.serveRequest({reg::Frame::Open, 0xFFFFFFFF}).kind, reg::Frame::Done);
        const Frame reply = serveRequest(0);
        QCOMPARE(serveRequest(2).kind, reg::Frame::OutOfSequence);
        QVERIFY(serveRequest(0) == reply);
        QCOMPARE(bus.writtenWordCount, 1U);
        QCOMPARE(transaction.parseReplies(std::array{serveRequest(1)}), std::vector<Word>{2});
    }

    void splitsOversizedTransactionIntoFrames()
    {
        WriteCountingBus bus;
        FrameServer server(bus);
        server.serveRequest({reg::Frame::Open, 0});
        RegisterTransaction transaction(50);
        transaction.addWrite(reg::scratch, std::vector<Word>(256), WordWidth::Narrow);
        QCOMPARE(transaction.addRead(reg::scratch, 40), 0U);
        QCOMPARE(transaction.addRead(reg::scratch, 30, WordWidth::Narrow), 40U);

        std::vector<Frame> replies;
        for (const Frame& request : transaction.buildRequests(1)) {
            replies.push_back(server.serveRequest(request));
            QVERIFY(request.payload.size() <= 50 && replies.back().payload.size() <= 50);
        }
        QCOMPARE(transaction.parseReplies(replies), std::vector<Word>(70, 256));
    }

    void matchesRtlRepliesForRandomPayloads()
    {
        const auto bus = makeSimulatedRegisterBus();
        FrameServer server(*bus);
        SpiLink rtlLink(std::make_unique<SimulatedSpi>());
        RandomGenerator random(2);
        std::map<reg::Frame, int> replyKindCounts;
        for (Word sequenceNumber = 0; sequenceNumber < 1500; ++sequenceNumber) {
            const Frame request = sequenceNumber == 0 ? Frame{reg::Frame::Open}
                                                      : Frame{reg::Frame::Request, sequenceNumber,
                                                              makeRandomOperations(random)};
            const Frame reply = rtlLink.exchange({&request, 1}).front();
            QCOMPARE(encode(reply), encode(server.serveRequest(request)));
            ++replyKindCounts[reply.kind];
        }
        QCOMPARE(replyKindCounts.size(), 4U); // done, refused, malformed and timed out
    }
};

OSCILAB_TEST(FrameTest)

} // namespace oscilab::testing

#include "frame_test.moc"
