#include "core/math/parallel.h"
#include "core/onn/capacity_studies.h"
#include "core/onn/software_engine.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

double measureSoftwareRecallRate(const onn::CapacitySettings& settings)
{
    onn::SoftwareEngine engine;
    return measureCapacity(settings, engine).recallRate;
}

} // namespace

class OnnExperimentsTest : public QObject {
    Q_OBJECT

private slots:
    void corruptsByRequestedAmount()
    {
        using Kind = onn::Corruption::Kind;
        const auto corruptUniformImage = [](Kind kind, double amount, onn::Phase colour) {
            RandomGenerator random(3);
            return onn::corruptPhases(onn::Phases(400, colour), {20, 20}, {kind, amount}, random);
        };
        QCOMPARE(std::ranges::count(corruptUniformImage(Kind::Flip, 0.1, 0), 8), 40);
        QCOMPARE(std::ranges::count(corruptUniformImage(Kind::Flip, 1, 6), 2), 400);
        QVERIFY(std::ranges::equal(corruptUniformImage(Kind::Flip, 0.1, 0),
                                   corruptUniformImage(Kind::Flip, 0.2, 0), std::less_equal()));
        QCOMPARE(std::ranges::count(corruptUniformImage(Kind::Erase, 0.25, 8), 4), 100);
        QCOMPARE(std::ranges::count(corruptUniformImage(Kind::Erase, 1, 8), 4), 400);

        // With a standard deviation of one grey level, 38 % of the pixels change by less than half
        // a level.
        QCOMPARE_LT(
            std::abs(std::ranges::count(corruptUniformImage(Kind::Grey, 0.125, 4), 4) - 153), 30);
        QCOMPARE(std::ranges::max(corruptUniformImage(Kind::Grey, 1, 8)), 8);
        for (const Kind kind : {Kind::Flip, Kind::Grey, Kind::Erase})
            QVERIFY(corruptUniformImage(kind, 0, 8) == onn::Phases(400, 8));
    }

    void reproducesPublishedScoreWithBothRules()
    {
        onn::SoftwareEngine engine;
        std::vector<int> scores;
        for (const onn::PaperExperiment::LearningStage& stage : runPaperExperiment(engine).stages)
            scores.push_back(stage.getCorrectCount());
        QVERIFY(scores == std::vector({5, 10, 15, 5, 10, 14}));
    }

    void reachesFiveTimesHebbianCapacityWithDefaultRule()
    {
        QCOMPARE_GE(measureSoftwareRecallRate({.patternCount = 45, .trialCount = 20'000}), 0.95);
        const onn::LearningSettings hebbian{onn::Rule::Hebbian};
        QCOMPARE_GE(
            measureSoftwareRecallRate(
                {.patternCount = 9, .trialCount = 20'000, .drawCount = 400, .learning = hebbian}),
            0.95);
        QCOMPARE_LT(
            measureSoftwareRecallRate(
                {.patternCount = 11, .trialCount = 20'000, .drawCount = 400, .learning = hebbian}),
            0.95);
    }

    void recallsCorrelatedGlyphsWithDefaultRule()
    {
        QCOMPARE_GE(measureSoftwareRecallRate({.patternSetName = "digits-10x6"}), 0.99);
        QCOMPARE_GE(measureSoftwareRecallRate({.patternSetName = "letters"}), 0.99);
        QCOMPARE_GE(measureSoftwareRecallRate({.trialCount = 200, .patternSetName = "icons"}),
                    0.99);
        QCOMPARE_LT(measureSoftwareRecallRate(
                        {.patternSetName = "letters", .learning = {onn::Rule::Hebbian}}),
                    0.1);
        OSCILAB_VERIFY_THROWS("The available sets are digits-5x3",
                              measureSoftwareRecallRate({.patternSetName = "runes"}));
    }

    void improvesGreyCueRecallWithSoftStart()
    {
        onn::CapacitySettings settings{.patternCount = 30,
                                       .corruption = {onn::Corruption::Kind::Grey, 0.5}};
        QCOMPARE_GT(measureSoftwareRecallRate(settings), 0.98);
        settings.recall.softStart = false;
        QCOMPARE_LT(measureSoftwareRecallRate(settings), 0.8);
    }

    void producesSameRateForAnyThreadCount()
    {
        const onn::CapacitySettings settings{.neuronCount = 40, .patternCount = 18};
        const double rate = measureSoftwareRecallRate(settings);
        QVERIFY(rate > 0.1 && rate < 0.99);
        setThreadLimit(1);
        QCOMPARE(measureSoftwareRecallRate(settings), rate);
        setThreadLimit(0);
    }

    void reducesRecallRateWithLoadAndCorruption()
    {
        onn::SoftwareEngine engine;
        const onn::CapacitySettings settings{
            .neuronCount = 50, .patternCount = 3, .trialCount = 100, .drawCount = 1};
        for (const onn::RecallCurves& curves : {measureRecallVersusLoad(settings, engine),
                                                measureRecallVersusCorruption(settings, engine)}) {
            for (const std::vector<float>& rates : curves.rates) {
                QCOMPARE(rates.size(), curves.parameterValues.size());
                QVERIFY(rates.front() == 1 && rates.back() < 0.3);
            }
        }
    }
};

OSCILAB_TEST(OnnExperimentsTest)

} // namespace oscilab::testing

#include "capacity_studies_test.moc"
