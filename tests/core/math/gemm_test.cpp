#include "core/math/matrix.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

Matrix computeReferenceProduct(const MatrixView& left, const MatrixView& right)
{
    Matrix result = Matrix::Zero(left.rowCount, right.columnCount);
    for (Index r = 0; r < left.rowCount; ++r)
        for (Index c = 0; c < right.columnCount; ++c)
            for (Index k = 0; k < left.columnCount; ++k)
                result(r, c) += left.data[r * left.rowStride + k * left.columnStride] *
                                right.data[k * right.rowStride + c * right.columnStride];
    return result;
}

} // namespace

class GemmTest : public QObject {
    Q_OBJECT

private slots:
    void matchesScalarReferenceForAllShapesAndLayouts()
    {
        forEachInstructionSet([] {
            for (const auto& [rowCount, depth, columnCount] :
                 {std::array{1, 1, 1}, {7, 13, 10}, {9, 300, 64}, {45, 65, 150}, {27, 513, 33}}) {
                const Matrix left = makeRandomMatrix(rowCount, depth, 1);
                const Matrix right = makeRandomMatrix(depth, columnCount, 2);
                const Matrix expected =
                    computeReferenceProduct(asMatrixView(left), asMatrixView(right));
                QCOMPARE_LT(computeRelativeError(computeProduct(left, right), expected), 1e-5);
                QCOMPARE_LT(
                    computeRelativeError(computeProduct(right.transpose(), left.transpose()),
                                         expected.transpose()),
                    1e-5);

                Matrix sum = 3 * expected;
                multiplyMatrices(asMatrixView(left), asMatrixView(right), sum.data(), columnCount,
                                 AccumulateMode::Subtract);
                QCOMPARE_LT(computeRelativeError(sum, 2 * expected), 1e-5);
                multiplyMatrices(asMatrixView(left), asMatrixView(right), sum.data(), columnCount,
                                 AccumulateMode::Add);
                QCOMPARE_LT(computeRelativeError(sum, 3 * expected), 1e-5);
            }
        });
    }

    void producesIdenticalBitsWhenSplitByRows()
    {
        const Matrix left = makeRandomMatrix(41, 300, 5);
        const Matrix right = makeRandomMatrix(300, 80, 6);
        QVERIFY(computeProduct(left, right).bottomRows(3) ==
                computeProduct(left.bottomRows(3), right));
    }
};

OSCILAB_TEST(GemmTest)

} // namespace oscilab::testing

#include "gemm_test.moc"
