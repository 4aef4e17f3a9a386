#include "core/nn/ctc.h"
#include "core/nn/network.h"
#include "tests/support/testing.h"

#include <cmath>

namespace oscilab::testing {
namespace {

/// The reference: enumerates every path through the frames.
nn::CtcAlignment enumerateAlignments(const Matrix& probabilities,
                                     const std::vector<nn::CtcSymbol>& target)
{
    const Index classCount = probabilities.cols();
    Eigen::MatrixXd occupancy = Eigen::MatrixXd::Zero(probabilities.rows(), classCount);
    double likelihood = 0;
    for (Index code = 0; code < std::lround(std::pow(classCount, probabilities.rows())); ++code) {
        Eigen::MatrixXd path = Eigen::MatrixXd::Zero(probabilities.rows(), classCount);
        double probability = 1;
        std::size_t symbolCount = 0;
        for (Index frame = 0, digits = code, previous = -1; frame < path.rows();
             ++frame, digits /= classCount) {
            const Index classIndex = digits % classCount;
            path(frame, classIndex) = 1;
            probability *= probabilities(frame, classIndex);
            if (classIndex + 1 < classCount) {
                symbolCount += classIndex != previous ? 1 : 0;
                if (symbolCount > target.size() ||
                    target[symbolCount - 1].classIndex != classIndex ||
                    frame < target[symbolCount - 1].firstFrame ||
                    frame > target[symbolCount - 1].lastFrame)
                    probability = 0;
            }
            previous = classIndex;
        }
        if (symbolCount == target.size()) {
            likelihood += probability;
            occupancy += probability * path;
        }
    }
    return {std::log(likelihood), (occupancy / likelihood).cast<float>()};
}

} // namespace

class CtcTest : public QObject {
    Q_OBJECT

    const Matrix probabilities_ = nn::computeSoftmax(2 * makeRandomMatrix(7, 3, 1));

private slots:
    void matchesEnumerationOfAllPaths()
    {
        for (const auto& target : std::vector<std::vector<nn::CtcSymbol>>{
                 {}, {{0}}, {{1}, {0}}, {{0}, {0}, {1}}, {{1, 2, 3}, {1, 3, 6}}}) {
            const nn::CtcAlignment expected = enumerateAlignments(probabilities_, target);
            const nn::CtcAlignment actual = nn::alignCtcTarget(probabilities_, target);
            QCOMPARE_LT(std::abs(actual.logLikelihood - expected.logLikelihood), 1e-5);
            QCOMPARE_LT((actual.occupancy - expected.occupancy).cwiseAbs().maxCoeff(), 1e-5);
        }
    }

    void givesNoGradientForImpossibleTarget()
    {
        const nn::CtcAlignment alignment =
            nn::alignCtcTarget(probabilities_, std::vector<nn::CtcSymbol>(5));
        QCOMPARE(alignment.logLikelihood, -HUGE_VAL);
        QVERIFY(alignment.occupancy == probabilities_);
    }
};

OSCILAB_TEST(CtcTest)

} // namespace oscilab::testing

#include "ctc_test.moc"
