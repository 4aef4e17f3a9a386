#include "hw/board/cores/mlp_descriptor.h"

#include "hw/board/cores/board_mlp.h"
#include "hw/board/cores/mlp_selftest.h"
#include "hw/board/cores/selftest_support.h"

#include <format>

namespace oscilab {
namespace {

class MlpSelftest final : public CoreSelftest {
public:
    Settings getSettings() override
    {
        return {{{"examples", "Examples", "",
                  "Number of examples for the perceptron test; 0 skips it."},
                 exampleCount_,
                 0,
                 1'000'000'000}};
    }

    std::vector<SelftestSection> runComparison(const std::shared_ptr<Board>& board, int seed,
                                               const Job& job) const override
    {
        if (exampleCount_ == 0)
            return {};
        ClockCycleCounter cycleCounter(*board, reg::mlpClocks);
        const MlpComparison comparison =
            compareMlp(board, exampleCount_, seed, cycleCounter.wrapJob(job));
        const std::uint64_t clockCount = cycleCounter.updateTotal();
        return {{.key = "mlp",
                 .label = "MLP",
                 .difference = comparison.difference,
                 .summary = std::format("{} examples identical, in {} clocks",
                                        comparison.exampleCount, clockCount),
                 .metrics = {{"examples", comparison.exampleCount}, {"clocks", clockCount}}}};
    }

private:
    int exampleCount_ = 1000;
};

class MlpDescriptor final : public CoreDescriptor {
public:
    std::string getLabel() const override { return "MLP"; }

    bool isPresent(const BoardInfo& info) const override
    {
        return info.hasCapability(reg::capabilitiesMlp);
    }

    std::vector<BoardProperty> describeProperties(const BoardInfo& /*info*/) const override
    {
        return {{getLabel(), "the perceptron core"}};
    }

    Json readInfoJson(Board& board) const override
    {
        const std::optional<MlpCoreInfo> core = readMlpCoreInfo(board);
        return {{"mlp_shape", core ? Json(core->shape) : Json()}};
    }

    std::unique_ptr<CoreSelftest> makeSelftest() const override
    {
        return std::make_unique<MlpSelftest>();
    }
};

} // namespace

const CoreDescriptor& getMlpDescriptor()
{
    static const MlpDescriptor descriptor;
    return descriptor;
}

} // namespace oscilab
