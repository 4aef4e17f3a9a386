#include "hw/board/cores/onn_descriptor.h"

#include "core/onn/pattern_sets.h"
#include "hw/board/board_backend.h"
#include "hw/board/cores/board_onn.h"
#include "hw/board/cores/onn_selftest.h"
#include "hw/board/cores/selftest_support.h"

#include <format>

namespace oscilab {
namespace {

SelftestSection makeRecallSection(const OnnComparison& comparison, std::uint64_t clockCount)
{
    const auto [steadyCount, cycleCount, timeoutCount] = comparison.statusCounts;
    return {.key = "onn",
            .label = "ONN",
            .difference = comparison.difference,
            .summary = std::format(
                "{} recalls identical ({} steady, {} cycles, {} timeouts), in {} clocks",
                comparison.recallCount, steadyCount, cycleCount, timeoutCount, clockCount),
            .metrics = {{"recalls", comparison.recallCount},
                        {"steady", steadyCount},
                        {"cycle", cycleCount},
                        {"timeout", timeoutCount},
                        {"clocks", clockCount}}};
}

SelftestSection makeLearningSection(const LearningComparison& comparison)
{
    return {.key = "learning",
            .label = "Learning",
            .difference = comparison.difference,
            .summary = std::format(
                "{} steps identical; on 15 neurons {:.1f} us to compute, {:.1f} us to transfer",
                comparison.stepCount, comparison.computeSeconds * 1e6,
                comparison.transferSeconds * 1e6),
            .metrics = {{"steps", comparison.stepCount},
                        {"compute_seconds", comparison.computeSeconds},
                        {"transfer_seconds", comparison.transferSeconds}}};
}

class OnnSelftest final : public CoreSelftest {
public:
    Settings getSettings() override
    {
        return {{{"recalls", "Recalls", "", "Number of recalls for the ONN test; 0 skips it."},
                 settings_.recallCount,
                 0,
                 10'000'000},
                {{"neurons", "Neurons", "",
                  "Maximum neuron count of the test networks, limited to the board's capacity."},
                 settings_.maxNeuronCount,
                 1,
                 onn::maximumNeurons}};
    }

    std::vector<SelftestSection> runComparison(const std::shared_ptr<Board>& board, int seed,
                                               const Job& job) const override
    {
        if (settings_.recallCount == 0)
            return {};
        ClockCycleCounter cycleCounter(*board, reg::onnClocks);
        BoardOnn engine(board);
        OnnSelftestSettings settings = settings_;
        settings.testsModes = board->getInfo().hasCapability(reg::capabilitiesOnnModes);
        const OnnComparison comparison =
            compareOnn(engine, settings, seed, cycleCounter.wrapJob(job));
        std::vector sections{makeRecallSection(comparison, cycleCounter.updateTotal())};
        if (board->getInfo().hasCapability(reg::capabilitiesLearning))
            sections.push_back(makeLearningSection(compareLearning(engine, settings_, seed, job)));
        return sections;
    }

private:
    OnnSelftestSettings settings_;
};

/// Traces the recall of a corrupted digit from the ONN paper.
onn::Trace traceDigitRecall(const Backend& backend, const onn::PatternSet& digits, int seed)
{
    onn::IncrementalLearner learner(digits.grid.getNeuronCount(), onn::Rule::Storkey);
    for (const onn::NamedImage& digit : digits.images)
        learner.learnPattern(onn::toPattern(digit.phases));
    RandomGenerator random(seed);
    onn::Phases cue = digits.images[random.sampleIndex(std::ssize(digits.images))].phases;
    for (int corruptionIndex = 0; corruptionIndex < 5; ++corruptionIndex)
        cue[random.sampleIndex(std::ssize(cue))] = random.sampleIndex(onn::blackPhase + 1);

    const auto engine = backend.makeOnnEngine();
    engine->setWeights(learner.getWeights());
    return engine->traceRecall(cue, {.softStart = false});
}

/// Concatenates the neurons' phases of all periods, in period-major order.
std::vector<float> flattenPhases(const onn::Trace& recall)
{
    std::vector<float> values;
    for (const onn::Phases& period : recall.phases)
        values.append_range(period);
    return values;
}

class OnnDescriptor final : public CoreDescriptor {
public:
    std::string getLabel() const override { return "ONN"; }
    bool isPresent(const BoardInfo& info) const override { return info.onnNeuronCount > 0; }

    std::vector<BoardProperty> describeProperties(const BoardInfo& info) const override
    {
        std::vector<BoardProperty> properties{
            {getLabel(), std::format("{} neurons, {}", info.onnNeuronCount,
                                     formatCountWithNoun(info.onnLaneCount, "lane", "lanes"))}};
        if (info.hasCapability(reg::capabilitiesLearning))
            properties.push_back({"Learning", "Hebbian and Storkey, on the board"});
        return properties;
    }

    Json readInfoJson(Board& board) const override
    {
        const BoardInfo& info = board.getInfo();
        return {{"onn_neurons", info.onnNeuronCount},
                {"onn_lanes", info.onnLaneCount},
                {"learns_on_chip", info.hasCapability(reg::capabilitiesLearning)}};
    }

    std::unique_ptr<CoreSelftest> makeSelftest() const override
    {
        return std::make_unique<OnnSelftest>();
    }

    std::optional<TraceLayout> getTraceLayout() const override
    {
        return TraceLayout{.key = "onn",
                           .title = "ONN recall",
                           .xTitle = "Period, with its 15 neurons side by side",
                           .yTitle = "Phase (ticks)",
                           .differenceTitle = "Difference (ticks)",
                           .unsupportedNote = "This design has no ONN of 15 neurons",
                           .isDiscrete = true};
    }

    std::optional<TraceComparison> compareTraces(const std::shared_ptr<Board>& board,
                                                 int seed) const override
    {
        const onn::PatternSet digits = onn::loadPatternSet("digits-5x3");
        const int neuronCount = digits.grid.getNeuronCount();
        if (board->getInfo().onnNeuronCount < neuronCount)
            return std::nullopt;
        const onn::Trace actual = traceDigitRecall(makeBackend(board), digits, seed);
        const onn::Trace expected = traceDigitRecall({}, digits, seed);
        return TraceComparison{.boardValues = flattenPhases(actual),
                               .softwareValues = flattenPhases(expected),
                               .xStep = 1.0 / neuronCount,
                               .caption = actual == expected
                                              ? "a damaged digit; identical in every period"
                                              : "a damaged digit; the board differs"};
    }
};

} // namespace

const CoreDescriptor& getOnnDescriptor()
{
    static const OnnDescriptor descriptor;
    return descriptor;
}

} // namespace oscilab
