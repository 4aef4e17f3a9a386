#include "hw/board/connect.h"
#include "tests/hw/board_testing.h"

namespace oscilab::testing {

class RegistersTest : public QObject {
    Q_OBJECT

private slots:
    // Uses the SPI design because it implements every register.
    void matchesRtlToRegisterMap()
    {
        const SpiBoardFixture fixture;
        for (const reg::RegisterInfo& info : reg::all)
            if (info.reset)
                QVERIFY2(fixture.readRegister(info.address) == info.reset, info.name.data());

        for (int address = 0; address < 256; ++address) {
            const auto* info = std::ranges::find(reg::all, address, &reg::RegisterInfo::address);
            const auto hasAccess = [&](reg::Access access) {
                return info != reg::all.end() && info->access == access;
            };
            const QString name = QString::fromStdString(getRegisterName(address));
            if (hasAccess(reg::Access::ReadWrite)) {
                fixture.writeRegister(address, 1);
                QVERIFY2(fixture.readRegister(address) == 1, qPrintable(name));
            } else if (!hasAccess(reg::Access::Write)) {
                OSCILAB_VERIFY_THROWS(name, fixture.writeRegister(address, 1));
            }
            if (info == reg::all.end() || hasAccess(reg::Access::Write))
                OSCILAB_VERIFY_THROWS(name, fixture.readRegister(address));
        }
    }

    void rejectsInvalidRegisterAccesses_data() { addSimulatedBoardRows(); }
    void rejectsInvalidRegisterAccesses()
    {
        QFETCH(QString, address);
        const auto board = connectBoard(address.toStdString());
        Board::Turn session(*board);
        const auto isWriteRejected = [&](Address target, Word word) {
            return captureErrorMessage([&] { session.write(target, word); }).contains("rejected");
        };
        for (const Word subStepCount : {0, 257, 512, 0x10014})
            QVERIFY(isWriteRejected(reg::stnoSubSteps, subStepCount));
        for (const Word neuronCount : {0, board->getInfo().onnNeuronCount + 1, 0x10001})
            QVERIFY(isWriteRejected(reg::onnNeurons, neuronCount));
        QVERIFY(isWriteRejected(reg::onnPeriodLimit, 0) && isWriteRejected(reg::onnUpload, 3));
        for (const Address prematureAddress :
             {reg::stnoWeights, reg::onnWeights, reg::onnCue, reg::onnRun})
            QVERIFY(isWriteRejected(prematureAddress, 1));
        OSCILAB_VERIFY_THROWS("STNO_RESPONSE", session.read(reg::stnoResponse));
        OSCILAB_VERIFY_THROWS("ONN_PHASES", session.read(reg::onnPhases));
        QCOMPARE(session.read(reg::stnoSubSteps), 20U);
        QCOMPARE(session.read(reg::onnNeurons), 1U);

        QCOMPARE(session.read(reg::fault),
                 reg::faultSeen.encodeValue(1) | reg::faultAddress.encodeValue(reg::stnoSubSteps));
        QCOMPARE(session.read(reg::fault), 0U);

        RegisterTransaction fillTransaction = session.createTransaction();
        fillTransaction.addWrite(reg::stnoDrive, std::vector<Word>(reg::stnoPacketSamples));
        session.runTransaction(fillTransaction);
        QVERIFY(isWriteRejected(reg::stnoDrive, 0));
        session.read(reg::stnoResponse);
        QVERIFY(!isWriteRejected(reg::stnoDrive, 0));
    }

    void checksDesignAndVersion()
    {
        OSCILAB_VERIFY_THROWS("Unknown design", makeBoardWithCorruptRead(reg::identity, 0, 1));
        for (const int version : {reg::minMapVersion - 1, reg::mapVersion + 1})
            OSCILAB_VERIFY_THROWS("has version", makeBoardWithCorruptRead(
                                                     reg::version, 0, reg::mapVersion ^ version));
    }
};

OSCILAB_TEST(RegistersTest)

} // namespace oscilab::testing

#include "registers_test.moc"
