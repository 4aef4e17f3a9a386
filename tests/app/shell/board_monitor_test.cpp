#include "app/gui/shell/board_monitor.h"
#include "hw/sim/simulated_bus.h"
#include "hw/transport/local/local_link.h"
#include "tests/support/testing.h"

#include <QSignalSpy>

#include <atomic>

namespace oscilab::testing {
namespace {

/// Creates simulated boards whose links a test can disconnect.
struct BoardSource {
    /// Disconnects the existing boards; a board that is created later is connected.
    void disconnectBoards() { firstConnectedIndex = boardCount.load(); }
    void reconnectBoards() { firstConnectedIndex = 0; }
    gui::BoardMonitor::BoardFactory makeFactory();

    std::atomic<int> boardCount = 0;
    std::atomic<int> firstConnectedIndex = 0;
};

class GatedLink : public Link {
public:
    explicit GatedLink(BoardSource& source) : source_(source), index_(source.boardCount++) {}

    std::string description() const override { return localLink_.description(); }
    std::size_t largestPayload() const override { return localLink_.largestPayload(); }
    std::vector<Frame> exchange(std::span<const Frame> requests) override
    {
        if (index_ < source_.firstConnectedIndex)
            throw LinkLost("The test link is disconnected.", "Call reconnectBoards().");
        return localLink_.exchange(requests);
    }

private:
    const BoardSource& source_;
    int index_;
    LocalLink localLink_{makeSimulatedAxiBus(), "test link"};
};

gui::BoardMonitor::BoardFactory BoardSource::makeFactory()
{
    return [this] { return std::make_shared<Board>(std::make_unique<GatedLink>(*this)); };
}

void advanceTime(gui::BoardMonitor& monitor, double seconds)
{
    monitor.advanceTime(seconds);
    QVERIFY(QTest::qWaitFor([&] { return !monitor.isBusy(); }, 60'000));
}

} // namespace

class BoardMonitorTest : public QObject {
    Q_OBJECT

private slots:
    void replacesBoardThatStaysLost()
    {
        BoardSource source;
        gui::BoardMonitor monitor(source.makeFactory());
        advanceTime(monitor, 0);
        QVERIFY(monitor.getBoard() && monitor.getMlpCore());

        source.disconnectBoards();
        advanceTime(monitor, 1); // less than the poll interval
        QVERIFY(monitor.getBoard());
        monitor.requestHealthCheck();
        advanceTime(monitor, 0);
        QVERIFY(!monitor.getBoard());
        OSCILAB_VERIFY_CONTAINS(monitor.getLastError(), "disconnected");
        advanceTime(monitor, 2);
        QVERIFY(monitor.getBoard());
        QCOMPARE(source.boardCount.load(), 2);
    }

    void retainsLostBoardUntilItReconnects()
    {
        BoardSource source;
        gui::BoardMonitor monitor(source.makeFactory(), {.replacesLostBoard = false});
        advanceTime(monitor, 0);
        const QSignalSpy reconnections(&monitor, &gui::BoardMonitor::boardReconnected);
        const std::shared_ptr<Board> board = monitor.getBoard();

        source.disconnectBoards();
        for (int pollCount = 0; pollCount < 3; ++pollCount)
            advanceTime(monitor, 2);
        QVERIFY(monitor.isLinkLost() && monitor.getSelectedBoard() == board);
        source.reconnectBoards();
        for (int pollCount = 0; pollCount < 3; ++pollCount)
            advanceTime(monitor, 2);
        QVERIFY(monitor.getBoard() == board);
        QCOMPARE(reconnections.size(), 1);

        // A link loss between two polls.
        source.disconnectBoards();
        OSCILAB_VERIFY_THROWS("disconnected", board->checkConnection());
        source.reconnectBoards();
        advanceTime(monitor, 2);
        QCOMPARE(reconnections.size(), 2);
    }

    void keepsSelectedBoardIfSwitchFails()
    {
        BoardSource source;
        gui::BoardMonitor monitor({});
        const QSignalSpy failures(&monitor, &gui::BoardMonitor::switchFailed);
        int switchCount = 0;
        const auto switchBoard = [&](const gui::BoardMonitor::BoardFactory& factory) {
            monitor.switchBoard(factory, true, [&] { ++switchCount; });
            advanceTime(monitor, 0);
        };
        switchBoard(source.makeFactory());
        const std::weak_ptr board = monitor.getBoard();
        switchBoard([]() -> std::shared_ptr<Board> { throw Error("No board.", "Connect one."); });
        QVERIFY(monitor.getBoard() && monitor.getBoard() == board.lock());
        QCOMPARE(failures.size(), 1);

        switchBoard({});
        QVERIFY(board.expired() && !monitor.isBoardConfigured());
        QCOMPARE(switchCount, 2);
    }
};

OSCILAB_TEST(BoardMonitorTest)

} // namespace oscilab::testing

#include "board_monitor_test.moc"
