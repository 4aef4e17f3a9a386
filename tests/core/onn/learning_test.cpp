#include "core/onn/corruption.h"
#include "core/onn/network_file.h"
#include "core/onn/perceptron_rule.h"
#include "core/onn/software_engine.h"
#include "tests/core/onn/reference_model.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class OnnLearningTest : public QObject {
    Q_OBJECT

private slots:
    void givesLargeSetNineTenthsOfMargin()
    {
        constexpr Index neuronCount = 4096;
        const Matrix s = makeRandomMatrix(370, neuronCount, 1).unaryExpr([](float value) {
            return value < 0 ? -1.0F : 1.0F;
        });
        std::vector<onn::Pattern> patterns;
        for (const auto row : s.rowwise())
            patterns.emplace_back(row.begin(), row.end());
        const Matrix a =
            onn::learnPerceptronFactors(patterns, true, {}).topLeftCorner(s.rows(), neuronCount);
        const RowVector diagonal = 2 * a.cwiseProduct(s).colwise().sum();
        for (const Index k : {0, 185, 369}) {
            const RowVector field = s.row(k) * s.transpose() * a + s.row(k) * a.transpose() * s;
            QCOMPARE_GE((field.cwiseProduct(s.row(k)) - diagonal).minCoeff(), 9 * neuronCount);
        }
    }
    void matchesReferenceForEveryRule()
    {
        for (const auto& [neuronCount, patternCount] : {std::pair{15, 1},
                                                        {15, 3},
                                                        {15, 15},
                                                        {15, 24},
                                                        {33, 9},
                                                        {60, 14},
                                                        {131, 6},
                                                        {130, 70}}) {
            RandomGenerator random(neuronCount, patternCount);
            std::vector<onn::Pattern> patterns(patternCount);
            for (onn::Pattern& pattern : patterns)
                pattern = onn::toPattern(generateRandomPhases(neuronCount, 2, random));
            if (patternCount > 5)
                patterns[4] = patterns[1]; // makes the set linearly dependent

            for (const onn::Rule rule : onn::allRules) {
                const onn::Weights expected = learnReferenceWeights(patterns, rule);
                forEachInstructionSet([&, n = neuronCount] {
                    QVERIFY2(onn::learnWeights(n, patterns,
                                               {rule, 5, onn::WeightScaling::Global}) == expected,
                             toString(rule).data());
                });
                QVERIFY2(std::ranges::equal(
                             onn::learnWeights(neuronCount, patterns, {rule}).getValues(),
                             learnReferenceWeights(patterns, rule, !onn::isIncremental(rule))
                                 .getValues()),
                         toString(rule).data());
                if (onn::isIncremental(rule)) {
                    onn::IncrementalLearner learner(neuronCount, rule);
                    for (const onn::Pattern& pattern : patterns)
                        learner.learnPattern(pattern);
                    QVERIFY(learner.getWeights() == expected);
                }
            }
        }
    }

    void quantisesToEachPrecision()
    {
        const std::array exact{0.0, -2.0, 1.0, 0.2};
        QVERIFY(onn::quantiseWeights(2, exact, 5) == onn::Weights(2, {0, -15, 8, 2}));
        QVERIFY(onn::quantiseWeights(2, exact, 3) == onn::Weights(2, {0, -3, 2, 0}));
        QVERIFY(onn::quantiseWeights(2, exact, 2) == onn::Weights(2, {0, -1, 1, 0}));
        QVERIFY(onn::quantiseRows(2, exact, 5) == onn::Weights(2, {0, -15, 15, 3}, {1, 0.5F}));
        QVERIFY(onn::learnWeights(2, {}, {}) == onn::Weights(2, {0, 0, 0, 0}, {0, 0}));
    }

    void recallsPatternsWithSharedBackground()
    {
        constexpr int neuronCount = 600;
        RandomGenerator random(1);
        std::vector patterns(10, onn::Pattern(neuronCount, 1));
        for (onn::Pattern& pattern : patterns)
            std::ranges::copy(onn::generateRandomPattern(neuronCount / 4, random), pattern.begin());
        const auto countRecalled = [&](const onn::LearningSettings& settings) {
            onn::SoftwareEngine engine;
            engine.setWeights(onn::learnWeights(neuronCount, patterns, settings));
            return std::ranges::count_if(patterns, [&](const onn::Pattern& pattern) {
                const onn::Phases cue =
                    onn::corruptPhases(onn::toPhases(pattern), {neuronCount, 1}, {}, random);
                return engine.recallCue(cue, {}).phases == onn::toPhases(pattern);
            });
        };
        QCOMPARE(countRecalled({}), 10);
        QCOMPARE(countRecalled({.rule = onn::Rule::PseudoInverse}), 10);
        QCOMPARE(countRecalled({.isFullPrecision = true}), 10);
        QCOMPARE(countRecalled(
                     {.rule = onn::Rule::PseudoInverse, .scaling = onn::WeightScaling::Global}),
                 0);
    }

    void keepsCouplingsSymmetricAndSavesThem()
    {
        const TemporaryDirectory directory;
        const onn::PatternSet set = onn::loadPatternSet("letters");
        for (const bool isFullPrecision : {false, true}) {
            const onn::Network network = onn::learnNetwork(set.grid, toStoredPatterns(set),
                                                           {.isFullPrecision = isFullPrecision});
            for (int to = 0; to < 100; ++to)
                for (int from = 0; from < to; ++from)
                    QCOMPARE_LE(std::abs(network.weights.getCoupling(to, from) -
                                         network.weights.getCoupling(from, to)),
                                isFullPrecision ? 0 : 2);
            onn::saveNetwork(directory / "network", network);
            QVERIFY(onn::loadNetwork(directory / "network") == network);
        }
    }

    void rejectsInvalidPatternsAndSupportsCancellation()
    {
        OSCILAB_VERIFY_THROWS("one pixel for each neuron",
                              onn::learnWeights(3, {{onn::Pattern{1, 1}}}, {}));
        OSCILAB_VERIFY_THROWS("not binary", onn::learnWeights(2, {{onn::Pattern{1, 0}}}, {}));
        OSCILAB_VERIFY_THROWS("limit is 1000",
                              onn::learnWeights(1, std::vector(1001, onn::Pattern{1}), {}));
        OSCILAB_VERIFY_THROWS("Hebbian or Storkey",
                              onn::IncrementalLearner(4, onn::Rule::Perceptron));

        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(
            CancellationError,
            onn::learnWeights(2, {{onn::Pattern{1, 1}}}, {}, {.stopToken = stop.get_token()}));
    }
};

OSCILAB_TEST(OnnLearningTest)

} // namespace oscilab::testing

#include "learning_test.moc"
