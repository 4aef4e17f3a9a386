#include "core/data_lab/online_readout.h"

#include "core/base/error.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>

namespace oscilab::data {

OnlineReadout::OnlineReadout(const RidgeRegressionDouble& batch, Index outputCount, double penalty,
                             double forgetting)
    : forgetting_(forgetting)
{
    const Index size = batch.getGram().rows() - outputCount;
    const double batchRowCount = batch.getGram()(size - 1, size - 1);
    const Eigen::MatrixXd gram = batch.getGram() / std::max((1 - forgetting) * batchRowCount, 1.0);
    Eigen::MatrixXd system = gram.topLeftCorner(size, size);
    ridge_ = penalty * std::max(system.diagonal().head(size - 1).mean(), 1.0);
    system.diagonal().head(size - 1).array() += ridge_;
    const Eigen::LLT<Eigen::MatrixXd> cholesky(system);
    if (cholesky.info() != Eigen::Success)
        throw Error("The online readout cannot be initialised.", "Increase \"penalty\".");
    factor_.resize(size, size + outputCount);
    factor_ << Eigen::MatrixXd(cholesky.matrixU()),
        cholesky.matrixL().solve(gram.bottomLeftCorner(outputCount, size).transpose());
}

void OnlineReadout::addRow(const Eigen::Ref<const RowVector>& features,
                           const Eigen::Ref<const RowVector>& targets)
{
    Eigen::RowVectorXd row(factor_.cols());
    row << features.cast<double>(), 1, targets.cast<double>();
    rotateIntoFactor(row, 0, std::sqrt(forgetting_));
    // Forgetting also shrinks the ridge, which is restored for one feature at a time.
    const Index feature = rowCount_++ % features.size();
    row.setZero();
    row[feature] = std::sqrt(ridge_ * (1 - std::pow(forgetting_, features.size())));
    rotateIntoFactor(row, feature, 1);
}

void OnlineReadout::rotateIntoFactor(Eigen::RowVectorXd& row, Index firstColumn, double decay)
{
    for (Index k = firstColumn; k < factor_.rows(); ++k) {
        const double pivot = decay * factor_(k, k);
        const double norm = std::sqrt(pivot * pivot + row[k] * row[k]);
        const double cosine = pivot / norm;
        const double sine = row[k] / norm;
        double* factorRow = &factor_(k, 0);
        double* values = row.data();
        for (Index column = k; column < factor_.cols(); ++column) {
            const double previous = decay * factorRow[column];
            factorRow[column] = cosine * previous + sine * values[column];
            values[column] = cosine * values[column] - sine * previous;
        }
    }
}

LinearMap OnlineReadout::computeMap() const
{
    const Index size = factor_.rows();
    Eigen::MatrixXd solution = factor_.rightCols(factor_.cols() - size);
    for (auto column : solution.colwise())
        factor_.leftCols(size).triangularView<Eigen::Upper>().solveInPlace(column);
    return {solution.topRows(size - 1).cast<float>(), solution.bottomRows(1).cast<float>()};
}

} // namespace oscilab::data
