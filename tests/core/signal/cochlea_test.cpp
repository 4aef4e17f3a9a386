#include "core/audio/audio_reader.h"
#include "core/io/numeric_table.h"
#include "core/signal/cochlea.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/reference_cochlea.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class CochleaTest : public QObject {
    Q_OBJECT

private slots:
    void matchesScalarReference()
    {
        for (const auto& [rate, decimation] :
             {std::pair{8000, 1}, {12500, 250}, {16000, 7}, {44100, 882}}) {
            const AudioBuffer word = synthesiseWord("ia", 1, 0, rate);
            const Matrix expected = computeReferenceCochlea(word.samples, rate, decimation);
            const Cochlea cochlea(rate, decimation);
            forEachInstructionSet(
                [&] { QCOMPARE_LT(computeRelativeError(cochlea(word.samples), expected), 5e-4); });
        }
    }

    void matchesSlaneyReference()
    {
        OSCILAB_SKIP_IF_MISSING(getSharedPath("reference"));
        for (const auto& [name, decimation] :
             {std::pair{"cochlea-12500", 250}, {"cochlea-16000", 160}}) {
            const Path stem = getSharedPath("reference") / name;
            const AudioBuffer audio = readAudioFile(stem.string() + ".wav");
            const double error =
                computeRelativeError(Cochlea(audio.rateHz, decimation)(audio.samples),
                                     readNumericTable(stem.string() + ".csv"));
            qInfo("%s: %.1e of full scale", name, error);
            QCOMPARE_LT(error, 2e-4);
        }
    }

    void outputs78ZeroChannelsForSilence()
    {
        const Matrix frames = Cochlea(12500)(std::vector<float>(1100));
        QCOMPARE(frames.rows(), 4);
        QCOMPARE(frames.cols(), 78);
        QVERIFY(frames.isZero(0));
    }
};

OSCILAB_TEST(CochleaTest)

} // namespace oscilab::testing

#include "cochlea_test.moc"
