#include "core/onn/corruption.h"
#include "core/onn/software_engine.h"
#include "tests/core/onn/reference_model.h"
#include "tests/support/testing.h"

#include <set>

namespace oscilab::testing {
namespace {

/// Compares recallCue(), traceRecall() and recallBatch() with the reference model on every
/// instruction set, and adds each status to `observedStatuses`.
void compareWithReferenceModel(const onn::Weights& weights, const onn::Phases& cues,
                               std::set<onn::Status>& observedStatuses)
{
    const int n = weights.getNeuronCount();
    onn::SoftwareEngine engine;
    engine.setWeights(weights);
    onn::SoftwareEngine fullPrecisionEngine;
    fullPrecisionEngine.setWeights(onn::Weights::fromFullPrecision(
        n, std::vector<double>(weights.getValues().begin(), weights.getValues().end())));
    for (const onn::RecallSettings settings :
         {onn::RecallSettings{false}, {true}, {n % 2 == 0, 1 + n % 7}}) {
        if (n > 150 && settings.phaseStep < onn::maxPhaseStep) // the reference is slow
            break;
        std::vector<onn::Trace> expected;
        for (auto cue = cues.begin(); cue != cues.end(); cue += n) {
            expected.push_back(computeReferenceTrace(weights, {cue, cue + n}, settings));
            QVERIFY(n > 150 ||
                    fullPrecisionEngine.traceRecall({cue, cue + n}, settings) == expected.back());
            observedStatuses.insert(expected.back().status);
        }
        forEachInstructionSet([&] {
            const onn::RecallBatch batch = engine.recallBatch(cues, settings);
            for (std::size_t k = 0; k < expected.size(); ++k) {
                const onn::PhaseView cue(&cues[k * n], n);
                const onn::Phases batched(&batch.phases[k * n], &batch.phases[k * n] + n);
                QVERIFY(onn::RecallResult(batched, batch.terminations[k]) ==
                        expected[k].toRecallResult());
                QVERIFY(engine.recallCue(cue, settings) == expected[k].toRecallResult());
                QVERIFY(engine.traceRecall(cue, settings) == expected[k]);
            }
        });
    }
}

onn::Phases generateMixedCues(int neuronCount, int count, RandomGenerator& random)
{
    onn::Phases cues;
    for (int k = 0; k < count; ++k)
        std::ranges::copy(
            generateRandomPhases(neuronCount, std::array{16, 2, 16, 4}[k % 4], random),
            std::back_inserter(cues));
    return cues;
}

} // namespace

class OnnEngineTest : public QObject {
    Q_OBJECT

private slots:
    void matchesReferenceModel_data()
    {
        QTest::addColumn<int>("neuronCount");
        QTest::addColumn<int>("cueCount");
        for (const auto& [neuronCount, cueCount] : {std::pair{1, 20},
                                                    {7, 200},
                                                    {15, 800},
                                                    {16, 100},
                                                    {17, 100},
                                                    {60, 40},
                                                    {100, 12},
                                                    {128, 4},
                                                    {129, 4},
                                                    {200, 4},
                                                    {1025, 1}})
            QTest::addRow("%d neurons", neuronCount) << neuronCount << cueCount;
    }

    void matchesReferenceModel()
    {
        QFETCH(int, neuronCount);
        QFETCH(int, cueCount);
        RandomGenerator random(neuronCount);
        std::vector<onn::Pattern> patterns(neuronCount / 6 + 1);
        for (onn::Pattern& pattern : patterns)
            pattern = onn::toPattern(generateRandomPhases(neuronCount, 2, random));

        // Learned weights converge, small weights produce ties, and asymmetric weights may not
        // converge.
        std::set<onn::Status> observedStatuses;
        std::vector weightMatrices{
            onn::learnWeights(neuronCount, patterns, {onn::Rule::Storkey}),
            onn::learnWeights(neuronCount, patterns, {onn::Rule::Hebbian, 2}),
            generateRandomWeights(neuronCount, 1, random),
            generateRandomWeights(neuronCount, 15, random)};
        if (neuronCount > 1000)
            weightMatrices.resize(1); // a timeout is too slow in the reference model
        for (const onn::Weights& weights : weightMatrices)
            compareWithReferenceModel(weights, generateMixedCues(neuronCount, cueCount, random),
                                      observedStatuses);
        if (neuronCount == 15)
            QCOMPARE(observedStatuses.size(), 3U);
    }

    void recallsBatchedCuesIndependently()
    {
        // Corrupted copies of a few patterns exercise the engine's state caches.
        for (const int neuronCount : {15, 100, 150}) {
            RandomGenerator random(neuronCount);
            std::vector<onn::Pattern> patterns(3);
            for (onn::Pattern& pattern : patterns)
                pattern = onn::generateRandomPattern(neuronCount, random);
            onn::Phases cues;
            for (int k = 0; k < 24; ++k) {
                const onn::Corruption corruption{static_cast<onn::Corruption::Kind>(k % 2),
                                                 0.015 * k};
                std::ranges::copy(corruptPhases(onn::toPhases(patterns[k % 3]), {neuronCount, 1},
                                                corruption, random),
                                  std::back_inserter(cues));
            }
            std::set<onn::Status> observedStatuses;
            compareWithReferenceModel(onn::learnWeights(neuronCount, patterns, {}), cues,
                                      observedStatuses);
        }
    }

    void avoidsOverflowAtMaximumNeuronCount()
    {
        constexpr int n = onn::maximumNeurons;
        RandomGenerator random(1);
        for (const int weight : {15, -15}) {
            onn::SoftwareEngine engine;
            engine.setWeights({n, std::vector<std::int8_t>(n * n, weight)});
            for (const int colour : {0, 8}) {
                onn::Phases cue(n, colour);
                cue[random.sampleIndex(n)] = 3;
                for (const bool softStart : {false, true}) {
                    const onn::Trace trace = engine.traceRecall(cue, {softStart});
                    QVERIFY(trace.phases[softStart ? 0 : 1] ==
                            onn::Phases(n, weight > 0 ? colour : 8 - colour));
                    QVERIFY(trace.status ==
                            (weight > 0 ? onn::Status::Steady : onn::Status::Cycle));
                }
            }
        }
    }

    void rejectsInvalidWeightsAndCues()
    {
        onn::SoftwareEngine engine;
        OSCILAB_VERIFY_THROWS("no weights", engine.recallCue(onn::Phases(2), {}));
        OSCILAB_VERIFY_THROWS("between -15 and 15", onn::Weights(1, {-16}));
        OSCILAB_VERIFY_THROWS("limit is 4096", onn::Weights(4097, {}));
        engine.setWeights({2, {0, 1, 1, 0}});
        OSCILAB_VERIFY_THROWS("one phase for each neuron", engine.recallCue(onn::Phases(4), {}));
        OSCILAB_VERIFY_THROWS("one phase for each neuron", engine.recallBatch(onn::Phases(3), {}));
        OSCILAB_VERIFY_THROWS("0 to 15", engine.traceRecall(onn::Phases{0, 16}, {}));
        onn::Phases cueBatch(200);
        cueBatch[70] = 255;
        OSCILAB_VERIFY_THROWS("0 to 15", engine.recallBatch(cueBatch, {}));
    }
};

OSCILAB_TEST(OnnEngineTest)

} // namespace oscilab::testing

#include "engine_test.moc"
