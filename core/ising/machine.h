#pragma once

#include "core/ising/kernels.h"
#include "core/onn/engine.h"

#include <memory>

namespace oscilab::ising {

/// The controls at one time in a run.
struct SchedulePoint {
    double noise = 0;   ///< in the unit that Machine::getNoiseTitle() gives
    double locking = 0; ///< the harmonic's peak pull, in radians per step; 0 if phases are discrete
};

/// A rule that advances batches of replicas on one graph, whose edges conflict if their ends have
/// the same label.
class Machine {
public:
    virtual ~Machine() = default;

    /// `fraction` of the run has passed.
    virtual SchedulePoint getSchedulePoint(double fraction) const = 0;
    virtual std::string getNoiseTitle() const = 0;

    /// Whether a phase can lie between the centres of the labels.
    virtual bool hasContinuousPhases() const { return false; }

    /// Advances at least the first `replicaCount` lanes. Thread-safe.
    virtual void runSteps(int stepCount, SchedulePoint controls, std::span<PhaseLanes> phases,
                          int replicaCount, std::uint64_t& randomState) const = 0;
};

std::unique_ptr<Machine> makeSoftwareMachine(const Graph& graph, UpdateRule rule, int labelCount);

/// The optimisation mode of the digital network, for two labels. Replaces the weights of `engine`,
/// which must outlive the result.
std::unique_ptr<Machine> makeDigitalMachine(const Graph& graph, onn::Engine& engine);

CouplingTable makeCouplingTable(const Graph& graph, UpdateRule rule);

/// The root mean square of the norms of the nonzero rows of the weight matrix: a typical input.
double computeTypicalInput(const Graph& graph);

} // namespace oscilab::ising
