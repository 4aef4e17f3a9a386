#include "hw/board/cores/stno_registers.h"
#include "tests/hw/board_testing.h"

namespace oscilab::testing {
namespace {

constexpr double thesisSckHz = 9.25e6;
constexpr std::size_t packetSamples = reg::thesisPacketSamples;

Bytes makeThesisPacket(bool restarts, std::span<const float> drive)
{
    Bytes mosi{restarts};
    for (const float sample : drive)
        appendBigEndian(mosi, std::bit_cast<Word>(sample), 4);
    return mosi;
}

/// Follows the thesis's host protocol: consecutive packets, then one extra packet to read the last
/// responses.
Signal exchangeThesisPackets(FaultInjectingSpiPort& spiPort, Signal drive)
{
    Signal response;
    drive.resize(drive.size() + packetSamples);
    for (std::size_t offset = 0; offset < drive.size(); offset += packetSamples) {
        const Bytes miso = spiPort.transferIntact(
            makeThesisPacket(offset == 0, std::span(drive).subspan(offset, packetSamples)));
        for (std::size_t i = 0; offset > 0 && i < packetSamples; ++i)
            response.push_back(
                std::bit_cast<float>(readBigEndian(ByteView(miso).subspan(1 + 4 * i, 4))));
    }
    return response;
}

} // namespace

class ThesisExchangeTest : public QObject {
    Q_OBJECT

private slots:
    void enablesThesisModeBySwitchAtPowerUp()
    {
        FaultInjectingSpiPort spiPort(thesisSckHz);
        spiPort.pins.setThesisSwitch(true);
        for (const auto& [amplitude, tolerance] : {std::pair(1.0, 3e-4), {200.0, 3e-5}}) {
            const Signal drive = makeNoiseDrive(500, amplitude);
            QVERIFY(computeResponseError(exchangeThesisPackets(spiPort, drive), drive,
                                         thesisOscillator) < tolerance);
        }

        Signal example(packetSamples);
        example[0] = std::bit_cast<float>(0xC0F9A4ECU);
        QVERIFY(std::abs(exchangeThesisPackets(spiPort, example)[0] -
                         std::bit_cast<float>(0xBE318F95U)) < 1e-5);
    }

    void resetsToThesisParameters()
    {
        const SpiBoardFixture fixture;
        const Word thesis = fixture.readRegister(reg::thesis);
        const auto exponentToUnit = [](Word exponent) {
            return std::ldexp(1, static_cast<int>(exponent) - 127 - 23);
        };
        const StnoRegisters expected =
            stnoRegisters({}, 0, exponentToUnit(reg::thesisDriveExponent.extractValue(thesis)),
                          fixture.readRegister(reg::stnoGain));
        QCOMPARE(fixture.readRegister(reg::stnoOffset), expected.offset);
        QCOMPARE(fixture.readRegister(reg::stnoRate), expected.rate);
        QVERIFY(std::ranges::equal(reg::stnoInitialWeights, expected.weights));
        QVERIFY(std::abs(expected.responseUnit /
                             exponentToUnit(reg::thesisResponseExponent.extractValue(thesis)) +
                         1) < 1e-5);
    }

    void disablesThesisModeByDefault()
    {
        const SpiBoardFixture fixture(thesisSckHz);
        const Signal drive = makeNoiseDrive(packetSamples, 100);
        exchangeThesisPackets(*fixture.spiPort, drive);
        QCOMPARE(fixture.readRegister(reg::stnoClocks), 0U);
        QCOMPARE(reg::spiErrorsFrames.extractValue(fixture.readRegister(reg::spiErrors)), 2U);

        fixture.writeRegister(reg::thesis, fixture.readRegister(reg::thesis) |
                                               reg::thesisEnabled.encodeValue(1));
        QVERIFY(computeResponseError(exchangeThesisPackets(*fixture.spiPort, drive), drive,
                                     thesisOscillator) < 3e-5);
        QCOMPARE(reg::spiErrorsPackets.extractValue(fixture.readRegister(reg::spiErrors)), 0U);
    }

    void mirrorsOnlyDuringThesisPackets()
    {
        const SpiBoardFixture fixture(thesisSckHz);
        fixture.spiPort->pins.setThesisSwitch(true);
        const Signal belowThreshold(packetSamples, 100);
        QVERIFY(computeResponseError(exchangeThesisPackets(*fixture.spiPort, belowThreshold),
                                     belowThreshold, thesisOscillator) < 3e-5);

        fixture.writeRegister(reg::stnoRestart, 0);
        fixture.writeRegister(reg::stnoDrive, Word{maxStnoDrive} << 8);
        QCOMPARE(fixture.readRegister(reg::stnoResponse), 0U);
    }

    void countsDetectablePacketErrors()
    {
        const SpiBoardFixture fixture(thesisSckHz);
        FaultInjectingSpiPort& spiPort = *fixture.spiPort;
        spiPort.pins.setThesisSwitch(true);
        const auto readPacketErrorCount = [&] {
            return reg::spiErrorsPackets.extractValue(fixture.readRegister(reg::spiErrors));
        };

        Signal drive = makeNoiseDrive(packetSamples, 100);
        spiPort.transferTruncated(makeThesisPacket(true, drive), 1001);
        QCOMPARE(readPacketErrorCount(), 1U);
        QVERIFY(computeResponseError(exchangeThesisPackets(spiPort, drive), drive,
                                     thesisOscillator) < 3e-5);

        Word expected = 1;
        for (const float outOfRange : {1024.0F, -3e38F, NAN}) {
            drive[7] = outOfRange;
            exchangeThesisPackets(spiPort, drive);
            QCOMPARE(readPacketErrorCount(), ++expected);
        }

        drive[7] = 0;
        fixture.writeRegister(reg::stnoSubSteps, 256); // too slow for this SCK
        exchangeThesisPackets(spiPort, drive);
        QVERIFY(readPacketErrorCount() > expected);
    }
};

OSCILAB_TEST(ThesisExchangeTest)

} // namespace oscilab::testing

#include "thesis_exchange_test.moc"
