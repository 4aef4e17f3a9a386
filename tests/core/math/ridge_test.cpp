#include "core/math/ridge.h"
#include "tests/support/testing.h"

#include <Eigen/Cholesky>

namespace oscilab::testing {
namespace {

/// The closed-form reference solution, in double precision, with an unpenalised bias.
Matrix computeReferencePrediction(const Matrix& features, const Matrix& targets, double penalty,
                                  const Matrix& testFeatures)
{
    const Eigen::RowVectorXd mean = features.cast<double>().colwise().mean();
    const Eigen::MatrixXd centred = features.cast<double>().rowwise() - mean;
    Eigen::MatrixXd gram = centred.transpose() * centred;
    gram.diagonal().array() += penalty * gram.trace() / gram.rows();
    const Eigen::MatrixXd weights = gram.llt().solve(centred.transpose() * targets.cast<double>());
    const Eigen::MatrixXd scores = (testFeatures.cast<double>().rowwise() - mean) * weights;
    return (scores.rowwise() + targets.cast<double>().colwise().mean()).cast<float>();
}

} // namespace

class RidgeTest : public QObject {
    Q_OBJECT

private slots:
    void matchesReferenceInPrimalAndDualForms()
    {
        for (const auto& [rowCount, featureCount] : {std::pair{420, 500}, {900, 410}}) {
            const Matrix features = makeRandomMatrix(rowCount, featureCount, 1).array() + 30;
            const Matrix targets = makeRandomMatrix(rowCount, 3, 2).array() + 1;
            const Matrix testFeatures = makeRandomMatrix(20, featureCount, 3).array() + 30;
            RidgeRegression ridge(rowCount, featureCount, 3);
            ridge.addBatch(features.topRows(300), targets.topRows(300));
            ridge.addBatch(features.bottomRows(rowCount - 300), targets.bottomRows(rowCount - 300));
            const LinearMap map = ridge.solveWeights(0.1).value();
            const Matrix predicted =
                computeProduct(testFeatures, map.weights).rowwise() + map.bias.row(0);
            QCOMPARE_LT(computeRelativeError(predicted, computeReferencePrediction(
                                                            features, targets, 0.1, testFeatures)),
                        2e-3);
        }
    }

    void returnsNulloptForSingularSystem()
    {
        RidgeRegression ridge(10, 4, 1);
        ridge.addBatch(Matrix::Zero(10, 4), Matrix::Ones(10, 1));
        QVERIFY(!ridge.solveWeights(1));
    }
};

OSCILAB_TEST(RidgeTest)

} // namespace oscilab::testing

#include "ridge_test.moc"
