#include "core/reservoir/software_node.h"
#include "tests/support/testing.h"

#include <bit>

namespace oscilab::testing {
namespace {

/// The thesis's equation 3.11, one sub-step at a time.
Matrix computeReferenceResponse(const StnoParameters& p, const Matrix& drive)
{
    const auto computeSteadyState = [&](double x) {
        const double current = (p.biasCurrentMa - p.criticalCurrentMa) / 1000 -
                               p.amplitudeMv / 1000 * x / p.resistanceOhm;
        const bool isMirrored = p.belowThreshold == BelowThreshold::Mirror;
        return p.prefactor * std::sqrt(isMirrored ? std::abs(current) : std::max(current, 0.0));
    };
    const double decay = std::exp(-p.subStepNs / p.relaxationTimeNs);
    Matrix response(1, drive.size());
    double y = computeSteadyState(drive(0) / static_cast<double>(p.subStepCount));
    for (Index i = 0; i < drive.size(); ++i) {
        const double previousDrive = i > 0 ? drive(i - 1) : 0;
        for (int k = 1; k <= p.subStepCount; ++k)
            y = computeSteadyState(previousDrive +
                                   (drive(i) - previousDrive) * k / p.subStepCount) *
                    (1 - decay) +
                decay * y;
        response(i) = static_cast<float>(y);
    }
    return response;
}

} // namespace

class StnoTest : public QObject {
    Q_OBJECT

private slots:
    void matchesPublishedThesisValues()
    {
        const std::array drive{std::bit_cast<float>(0xc0f9a4ec), std::bit_cast<float>(0xbe4d81a6)};
        QCOMPARE_LT(
            std::abs(Device().computeInitialResponse(drive[0]) / std::bit_cast<float>(0xbe0447e6) -
                     1),
            1e-6);
        forEachInstructionSet([&] {
            std::array<float, 2> response{};
            makeSoftwareNode({})->process(drive, response);
            QCOMPARE_LT(std::abs(response[0] / std::bit_cast<float>(0xbe318f95) - 1), 1e-6);
            QCOMPARE_LT(std::abs(response[1] / -0.20236245 - 1), 1e-6);
        });
    }

    void matchesScalarReferenceForAnyChunkSize()
    {
        const Matrix drive = 3 * makeRandomMatrix(1, 1003, 1);
        for (const StnoParameters& parameters : {StnoParameters{},
                                                 {7.5, 4, 90, 70, 1.5, 50, 2, 7},
                                                 {.subStepCount = 1},
                                                 {.belowThreshold = BelowThreshold::Mirror}}) {
            forEachInstructionSet([&] {
                const auto stno = makeSoftwareNode({parameters});
                Matrix response(1, drive.size());
                for (const std::size_t chunkSize : {1003, 1, 37}) {
                    stno->reset();
                    for (std::size_t first = 0; first < 1003; first += chunkSize) {
                        const std::size_t count = std::min(chunkSize, 1003 - first);
                        stno->process(asSpan(drive).subspan(first, count),
                                      asSpan(response).subspan(first, count));
                    }
                    QCOMPARE_LT(
                        computeRelativeError(response, computeReferenceResponse(parameters, drive)),
                        2e-5);
                }
            });
        }
    }

    void returnsZeroForZeroRadicand()
    {
        const Matrix drive = Matrix::Zero(1, 64);
        Matrix response(1, 64);
        makeSoftwareNode({{.biasCurrentMa = 4.9}})->process(asSpan(drive), asSpan(response));
        QVERIFY(response.isZero());
    }

    void stopsBelowCriticalCurrentByDefault()
    {
        const Matrix drive = Matrix::Ones(1, 64);
        Matrix response(1, 64);
        makeSoftwareNode({})->process(asSpan(drive), asSpan(response));
        QCOMPARE_LT(std::abs(response(63)), 1e-7);
        makeSoftwareNode({{.belowThreshold = BelowThreshold::Mirror}})
            ->process(asSpan(drive), asSpan(response));
        QCOMPARE_LT(std::abs(response(63) + 2.3754 * std::sqrt(0.25 / 52.5 - 1.1e-3)), 1e-6);
    }

    void matchesNodeResponsesInTransient()
    {
        const Matrix drive = makeRandomMatrix(1, 50, 2);
        const TransientResponse transient =
            integrateTransient({}, asSpan(drive), 0, Device().computeInitialResponse(drive(0)));
        QCOMPARE_LT(computeRelativeError(asRowVector(transient.response)(Eigen::seq(19, 999, 20)),
                                         computeReferenceResponse({}, drive)),
                    1e-6);
    }
};

OSCILAB_TEST(StnoTest)

} // namespace oscilab::testing

#include "stno_test.moc"
