#pragma once

#include "core/base/error.h"
#include "hw/sim/vcd_writer.h"

#include <verilated.h>

#include <memory>
#include <mutex>

namespace oscilab {

/// Guards the unsynchronised global in which Verilator stores the most recently created or selected
/// context.
inline std::mutex lastContextMutex;

/// A Verilated model with inputs `clk` and `rst`, and its simulation time. `operator->` accesses
/// the ports, which are initially zero.
template <class Model>
class Simulation {
public:
    /// An empty `waveformPath` disables tracing.
    Simulation(double clockHz, const Path& waveformPath)
        : halfPeriodPs_(std::llround(0.5e12 / clockHz)),
          context_(makeContext(!waveformPath.empty())),
          model_(context_.get())
    {
        if (!waveformPath.empty())
            vcdWriter_ = std::make_unique<VcdWriter>(model_, waveformPath);
    }

    // Verilator finds a model's context through a thread-local pointer.
    ~Simulation()
    {
        const std::scoped_lock lock(lastContextMutex);
        Verilated::threadContextp(context_.get());
    }

    Model* operator->() { return &model_; }
    std::uint64_t getTimePs() const { return nowPs_; }

    /// Evaluates the model with its current inputs.
    void evaluateModel()
    {
        model_.eval();
        if (vcdWriter_)
            vcdWriter_->dumpSignals(nowPs_);
    }

    /// Advances to the next edge of `clk`.
    void toggleClock()
    {
        nowPs_ = lastEdgePs_ += halfPeriodPs_;
        model_.clk = !model_.clk;
        evaluateModel();
    }

    /// One falling edge and one rising edge.
    void runClockCycle()
    {
        toggleClock();
        toggleClock();
    }

    /// Runs `clk` for `durationPs`, and stops between edges.
    void advanceTime(std::uint64_t durationPs)
    {
        const std::uint64_t endPs = nowPs_ + durationPs;
        while (lastEdgePs_ + halfPeriodPs_ <= endPs)
            toggleClock();
        nowPs_ = std::max(endPs, lastEdgePs_ + 1);
    }

    /// Ends on a rising edge.
    void resetModel()
    {
        model_.rst = 1;
        for (int edgeCount = 0; edgeCount < 8 || !model_.clk; ++edgeCount)
            toggleClock();
        model_.rst = 0;
    }

    /// Runs the clock until `isDone()`, which is evaluated just before each rising edge, returns
    /// true; then applies that edge.
    template <class Condition>
    void runClockUntil(Condition isDone)
    {
        for (int cycleCount = 0; cycleCount < maxStallCycles; ++cycleCount) {
            toggleClock();
            const bool finished = isDone();
            toggleClock();
            if (finished)
                return;
        }
        throw Error("The simulated design did not respond on its bus within " +
                        std::to_string(maxStallCycles) + " clock cycles.",
                    "Run `oscilab-cli board selftest --waveform FILE` to locate the stall.");
    }

private:
    static constexpr int maxStallCycles = 10'000;

    static std::unique_ptr<VerilatedContext> makeContext(bool enableTracing)
    {
        const std::scoped_lock lock(lastContextMutex);
        auto context = std::make_unique<VerilatedContext>();
        context->threads(1);
        context->traceEverOn(enableTracing);
        return context;
    }

    std::uint64_t halfPeriodPs_;
    std::uint64_t lastEdgePs_ = 0;
    std::uint64_t nowPs_ = 0;
    std::unique_ptr<VerilatedContext> context_;
    Model model_;
    std::unique_ptr<VcdWriter> vcdWriter_;
};

} // namespace oscilab
