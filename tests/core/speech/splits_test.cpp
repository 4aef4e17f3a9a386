#include "core/speech/splits.h"
#include "core/speech/training.h"
#include "tests/support/audio_fixtures.h"
#include "tests/support/testing.h"

#include <array>

namespace oscilab::testing {

class SplitsTest : public QObject {
    Q_OBJECT

    static speech::Corpus loadDirectory(const Path& directory)
    {
        return speech::loadTrainingData({speech::findClips({&directory, 1})}, {}, {}).corpus;
    }

    static void verifyNoSharedSpectrum(const speech::DataSplit& split)
    {
        QVERIFY(!split.heldOut.empty());
        for (const speech::TrainingExample* heldOut : split.heldOut)
            for (const speech::TrainingExample* training : split.training)
                QVERIFY(computeRelativeError(heldOut->spectrum, training->spectrum) > 0);
    }

private slots:
    void keepsDuplicateClipsInOneFold()
    {
        const TemporaryDirectory directory;
        writeSyntheticDataset(directory.getPath(), 0, 4, 1);
        for (const speech::Clip& clip : speech::findClips(std::array{directory.getPath()}))
            copy_file(clip.file, clip.file.parent_path() / (clip.speaker + "_9.wav"));
        const speech::Corpus corpus = loadDirectory(directory.getPath());
        const speech::ExampleRefs examples = corpus.getExampleRefs();
        for (const speech::DataSplit& split : makeFolds(examples, {4, speech::SplitStrategy::Clip}))
            verifyNoSharedSpectrum(split);
        verifyNoSharedSpectrum(makeValidationSplit(examples, 5));
        OSCILAB_VERIFY_CONTAINS(describeSplit(examples, {4}).c_str(), "s0_9.wav\" = \"");
    }

    void mergesSpeakersThatShareClip()
    {
        const TemporaryDirectory directory;
        writeSyntheticDataset(directory.getPath(), 0, 3, 1);
        copy_file(directory / "ai/s0_0.wav", directory / "ai/s2_5.wav");
        const speech::Corpus corpus = loadDirectory(directory.getPath());
        const speech::ExampleRefs examples = corpus.getExampleRefs();
        const std::vector<int> folds = assignFolds(examples, {2});
        for (std::size_t i = 0; i < examples.size(); ++i)
            QCOMPARE(folds[i] == folds[0], examples[i]->clip.speaker != "s1");
        OSCILAB_VERIFY_THROWS("independent speakers is 2", assignFolds(examples, {3}));
    }

    void describesFallBackToClips()
    {
        const TemporaryDirectory directory;
        writeSyntheticDataset(directory.getPath(), 0, 2, 2);
        const speech::Corpus corpus = loadDirectory(directory.getPath());
        const speech::ExampleRefs examples = corpus.getExampleRefs();
        QCOMPARE(describeSplit(examples, {2, speech::chooseSplitStrategy(examples, 2)}),
                 "Split by speaker into 2 folds.");
        OSCILAB_VERIFY_CONTAINS(
            describeSplit(examples, {3, speech::chooseSplitStrategy(examples, 3)}).c_str(),
            "Split by clip into 3 folds, because there are too few speakers");
    }
};

OSCILAB_TEST(SplitsTest)

} // namespace oscilab::testing

#include "splits_test.moc"
