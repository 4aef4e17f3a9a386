#include "hw/sim/simulation.h"
#include "tests/hw/board_testing.h"

#include <AxiModel/AxiModel.h>

namespace oscilab::testing {
namespace {

constexpr int okay = 0;
constexpr int slaveError = 2;

} // namespace

struct AxiWrite {
    int offset;
    Word data;
    int strobes = 0xF;
};

struct AxiTrafficLog {
    std::vector<int> writeResponses;
    std::vector<std::pair<Word, int>> reads; ///< data and response
    std::array<int, 3> arrivalOrderCounts{}; ///< writes with address before, with, after data
    QString violation;
};

/// An AXI4-Lite master that stalls each of its five channels at random, and checks the slave's
/// protocol compliance on every clock. Requests are issued without waiting for earlier responses.
class StallingAxiMaster {
public:
    StallingAxiMaster(int seed, double readyProbability)
        : random_(seed), readyProbability_(readyProbability)
    {
        design.resetModel();
    }

    /// Returns after at most `maxClockCount` clocks, leaving any outstanding transactions
    /// incomplete.
    AxiTrafficLog runTransactions(const std::vector<AxiWrite>& writes,
                                  const std::vector<int>& reads, int maxClockCount = 1'000'000)
    {
        AxiTrafficLog traffic;
        std::size_t writeAddressCount = 0;
        std::size_t writeDataCount = 0;
        std::size_t readAddressCount = 0;
        while ((traffic.writeResponses.size() < writes.size() ||
                traffic.reads.size() < reads.size()) &&
               maxClockCount-- > 0) {
            const auto previousOutputs = getOutputs();
            if (updateValid(design->awvalid, writeAddressCount < writes.size()))
                design->awaddr =
                    design->awvalid ? writes[writeAddressCount].offset : random_.sampleIndex(4096);
            if (updateValid(design->wvalid, writeDataCount < writes.size())) {
                design->wdata = design->wvalid ? writes[writeDataCount].data : random_.nextUint64();
                design->wstrb =
                    design->wvalid ? writes[writeDataCount].strobes : random_.sampleIndex(16);
            }
            if (updateValid(design->arvalid, readAddressCount < reads.size()))
                design->araddr =
                    design->arvalid ? reads[readAddressCount] : random_.sampleIndex(4096);
            design->bready = random_.sampleBernoulli(readyProbability_);
            design->rready = random_.sampleBernoulli(readyProbability_);
            design.toggleClock();

            const auto checkRule = [&](bool condition, const char* rule) {
                if (!condition && traffic.violation.isEmpty())
                    traffic.violation = rule;
            };
            checkRule(getOutputs() == previousOutputs,
                      "combinational path from an input to an output");
            checkRule(!design->bvalid || traffic.writeResponses.size() <
                                             std::min(writeAddressCount, writeDataCount),
                      "BVALID asserted before the address and data handshakes");
            checkRule(!design->rvalid || traffic.reads.size() < readAddressCount,
                      "RVALID asserted before the address handshake");

            const bool aw = design->awvalid && design->awready;
            const bool w = design->wvalid && design->wready;
            const bool ar = design->arvalid && design->arready;
            if (aw)
                ++traffic.arrivalOrderCounts[writeDataCount > writeAddressCount         ? 2
                                             : w && writeDataCount == writeAddressCount ? 1
                                                                                        : 0];
            const auto b = getWriteResponse();
            const auto r = getReadResponse();
            if (b && design->bready)
                traffic.writeResponses.push_back(*b);
            if (r && design->rready)
                traffic.reads.push_back(*r);
            design.toggleClock();

            checkRule(!b || design->bready || getWriteResponse() == b,
                      "write response changed while BREADY was low");
            checkRule(!r || design->rready || getReadResponse() == r,
                      "read data changed while RREADY was low");
            writeAddressCount += aw;
            writeDataCount += w;
            readAddressCount += ar;
            design->awvalid &= !aw;
            design->wvalid &= !w;
            design->arvalid &= !ar;
        }
        return traffic;
    }

    Word readRegister(Address address)
    {
        return runTransactions({}, {4 * address}).reads.at(0).first;
    }

    Simulation<AxiModel> design{50e6, {}};

private:
    /// Asserts `valid` at random on an idle channel. Returns true if it was idle, so that its
    /// payload may change.
    bool updateValid(CData& valid, bool hasMore)
    {
        if (valid)
            return false;
        valid = hasMore && random_.sampleBernoulli(readyProbability_);
        return true;
    }

    std::optional<int> getWriteResponse()
    {
        return design->bvalid ? std::optional<int>(design->bresp) : std::nullopt;
    }

    std::optional<std::pair<Word, int>> getReadResponse()
    {
        if (!design->rvalid)
            return std::nullopt;
        return std::pair(design->rdata, design->rresp);
    }

    std::array<Word, 8> getOutputs()
    {
        return {design->awready, design->wready, design->arready, design->bvalid,
                design->bresp,   design->rvalid, design->rresp,   design->rdata};
    }

    RandomGenerator random_;
    double readyProbability_;
};

class AxiTest : public QObject {
    Q_OBJECT

private slots:
    void obeysProtocolUnderStallsInEveryOrder()
    {
        std::array<int, 3> arrivalOrderCounts{};
        for (const double readyProbability : {0.05, 0.3, 0.7, 1.0}) {
            StallingAxiMaster master(1, readyProbability);
            RandomGenerator random(2);
            Word expectedScratch = 0;
            for (int iteration = 0; iteration < 300; ++iteration) {
                std::vector<AxiWrite> writes;
                std::vector<int> responses;
                std::vector<int> offsets;
                std::vector<std::pair<Word, int>> reads;
                for (int i = 0; i < 4; ++i) {
                    // An access beyond the register map must not alias SCRATCH.
                    const int unmappedOffset =
                        random.sampleBernoulli(0.3) ? 1024 * (1 + random.sampleIndex(3)) : 0;
                    writes.push_back({4 * reg::scratch + unmappedOffset,
                                      static_cast<Word>(random.nextUint64()),
                                      random.sampleBernoulli(0.5) ? 0xF : random.sampleIndex(16)});
                    responses.push_back(unmappedOffset ? slaveError : okay);
                    for (int byte = 0; byte < 4 && !unmappedOffset; ++byte)
                        if (writes.back().strobes >> byte & 1)
                            expectedScratch ^=
                                (expectedScratch ^ writes.back().data) & 0xFFU << 8 * byte;
                    offsets.push_back(4 * reg::identity + unmappedOffset);
                    reads.emplace_back(unmappedOffset ? 0 : reg::design, responses.back());
                }
                const AxiTrafficLog traffic = master.runTransactions(writes, offsets);
                QCOMPARE(traffic.violation, "");
                QCOMPARE(traffic.writeResponses, responses);
                QCOMPARE(traffic.reads, reads);
                QCOMPARE(master.readRegister(reg::scratch), expectedScratch);
                std::ranges::transform(arrivalOrderCounts, traffic.arrivalOrderCounts,
                                       arrivalOrderCounts.begin(), std::plus());
            }
        }
        QVERIFY(std::ranges::min(arrivalOrderCounts) > 100);
    }

    void transfersEachPortWordOnceUnderStalls()
    {
        const auto collectResponses = [](double readyProbability) {
            StallingAxiMaster master(3, readyProbability);
            RandomGenerator random(4);
            std::vector<AxiWrite> drives;
            while (drives.size() < reg::stnoPacketSamples)
                drives.push_back({4 * reg::stnoDrive, static_cast<Word>(random.nextUint64())});
            master.runTransactions(drives, std::vector(100, 4 * reg::stnoClocks));
            return master.runTransactions({}, std::vector(drives.size() + 1, 4 * reg::stnoResponse))
                .reads;
        };
        const auto unstalled = collectResponses(1);
        QCOMPARE(std::ranges::count(unstalled, okay, &std::pair<Word, int>::second), 256);
        QCOMPARE(collectResponses(0.1), unstalled);
    }

    void respondsAtEveryOffsetAndRejectsPartialPortWrites()
    {
        StallingAxiMaster master(5, 0.5);
        QCOMPARE(master.runTransactions({{4 * reg::stnoDrive, 0, 0x3}}, {}).writeResponses[0],
                 slaveError);
        QCOMPARE(master.runTransactions({}, {4 * reg::stnoResponse}).reads[0].second, slaveError);
        for (int offset = 0; offset < 4096; offset += 4) {
            const AxiTrafficLog traffic = master.runTransactions({{offset, 1}}, {offset}, 1000);
            QCOMPARE(traffic.violation, "");
            QCOMPARE(traffic.writeResponses.size() + traffic.reads.size(), 2U);
        }
    }

    void recoversFromResetOnAnyClock()
    {
        StallingAxiMaster master(6, 0.5);
        for (int maxClockCount = 0; maxClockCount < 60; ++maxClockCount) {
            master.runTransactions(
                {{4 * reg::scratch, 7}, {4 * reg::stnoDrive, 0}, {4 * reg::stnoGain, 1, 1}},
                std::vector(4, 4 * reg::identity), maxClockCount);
            master.design->awvalid = master.design->wvalid = master.design->arvalid = 0;
            master.design.resetModel();
            QVERIFY(!master.design->bvalid && !master.design->rvalid);
            QCOMPARE(master.readRegister(reg::scratch), 0U);
            QCOMPARE(master.runTransactions({}, {4 * reg::stnoResponse}).reads[0].second,
                     slaveError);
        }
    }

    void debouncesPanelButtons()
    {
        StallingAxiMaster master(7, 1);
        const auto holdButtons = [&](int buttons, double milliseconds) {
            master.design->buttons = buttons;
            master.design.advanceTime(std::llround(milliseconds * 1e9));
        };
        master.design->switches = 0b1010;
        for (int bounce = 0; bounce < 6; ++bounce)
            holdButtons(bounce % 2, 0.3);
        holdButtons(1, 8);
        holdButtons(0, 0.3);
        holdButtons(1, 8);
        const Word panel = master.readRegister(reg::panel);
        QCOMPARE(reg::panelSwitches.extractValue(panel), 0b1010U);
        QCOMPARE(reg::panelButtons.extractValue(panel), 1U);
        QCOMPARE(reg::panelLearnPresses.extractValue(panel), 1U);

        master.runTransactions({{4 * reg::leds, 0x35}}, {});
        QCOMPARE(master.design->leds, 0x35);
    }
};

OSCILAB_TEST(AxiTest)

} // namespace oscilab::testing

#include "axi_test.moc"
