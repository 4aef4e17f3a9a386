#include "core/nn/ctc.h"

#include <cmath>

namespace oscilab::nn {

// State 2 i + 1 is symbol i, and the even states are the blanks around the symbols.
CtcAlignment alignCtcTarget(const Matrix& probabilities, std::span<const CtcSymbol> target)
{
    using StateTable = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    constexpr double minProbability = 1e-12; // keeps every permitted alignment representable
    const Index frameCount = probabilities.rows();
    const Index stateCount = 2 * std::ssize(target) + 1;
    const auto getClass = [&](Index state) {
        return state % 2 == 0 ? probabilities.cols() - 1 : target[state / 2].classIndex;
    };
    const auto skipsBlankBefore = [&](Index state) {
        return state >= 2 && state < stateCount && getClass(state) != getClass(state - 2);
    };
    const auto getEmission = [&](Index frame, Index state) {
        const bool isPermitted = state % 2 == 0 || (frame >= target[state / 2].firstFrame &&
                                                    frame <= target[state / 2].lastFrame);
        return isPermitted ? probabilities(frame, getClass(state)) + minProbability : 0;
    };

    // Row t + 1 is frame t, normalised to a sum of 1.
    StateTable forward = StateTable::Zero(frameCount + 1, stateCount);
    forward(0, 0) = 1;
    double logLikelihood = 0;
    for (Index frame = 0; frame < frameCount; ++frame) {
        for (Index state = 0; state < stateCount; ++state)
            forward(frame + 1, state) =
                getEmission(frame, state) *
                (forward(frame, state) + (state > 0 ? forward(frame, state - 1) : 0) +
                 (skipsBlankBefore(state) ? forward(frame, state - 2) : 0));
        const double sum = forward.row(frame + 1).sum();
        forward.row(frame + 1) /= sum;
        logLikelihood += std::log(sum);
    }
    Eigen::ArrayXd backward = Eigen::ArrayXd::Zero(stateCount);
    backward.tail(std::min<Index>(2, stateCount)) = 1;
    logLikelihood += std::log((forward.row(frameCount).transpose() * backward).sum());

    Matrix occupancy = Matrix::Zero(frameCount, probabilities.cols());
    for (Index frame = frameCount - 1; frame >= 0; --frame) {
        const Eigen::ArrayXd posterior = forward.row(frame + 1).transpose() * backward;
        const double sum = posterior.sum();
        if (!(sum > 0))
            return {-HUGE_VAL, probabilities};
        for (Index state = 0; state < stateCount; ++state) {
            occupancy(frame, getClass(state)) += static_cast<float>(posterior[state] / sum);
            backward[state] *= getEmission(frame, state);
        }
        for (Index state = 0; state + 1 < stateCount; ++state)
            backward[state] +=
                backward[state + 1] + (skipsBlankBefore(state + 2) ? backward[state + 2] : 0);
        backward /= backward.sum();
    }
    return {logLikelihood, std::move(occupancy)};
}

} // namespace oscilab::nn
