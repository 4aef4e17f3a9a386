#pragma once

#include "core/base/job.h"
#include "core/math/matrix.h"

#include <array>

namespace oscilab::data {

struct Capacities {
    static constexpr int maxDegree = 5;

    /// The memory capacity: the sum of `memoryCurve` from the delay 1.
    double getMemory() const;
    /// The information processing capacity: the sum of `byDegree`, which is at most `rank`.
    double getTotal() const;

    std::vector<float> memoryCurve;           ///< from the delay 0
    std::array<double, maxDegree> byDegree{}; ///< from the degree 1
    std::vector<float> singularValues;        ///< of the states, descending, relative to the first
    int rank = 0;                             ///< those above the rounding of single precision
};

/// The capacities of Dambre and others (Scientific Reports 2, 514, 2012): the squared multiple
/// correlation of the states with each product of Legendre polynomials of past inputs. The products
/// are made orthonormal on the data, so the input may have any distribution and autocorrelation. A
/// term that chance could explain counts as 0, and the mean chance level is subtracted from the
/// rest.
///
/// `readStates(first, count)` returns those rows of the states; it is called for consecutive rows
/// from 0.
Capacities computeCapacities(const Eigen::VectorXd& input, Index stateCount,
                             const std::function<Matrix(Index, Index)>& readStates, const Job& job);

} // namespace oscilab::data
