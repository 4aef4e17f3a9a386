#include "core/speech/dataset.h"
#include "core/speech/manifest.h"
#include "tests/support/testing.h"

namespace oscilab::testing {
namespace {

/// Returns "label/speaker" for each clip in `source`.
QStringList listClipLabels(const Path& source, const speech::DataSetSettings& settings = {})
{
    QStringList clips;
    for (const speech::Clip& clip : speech::findClips({&source, 1}, settings))
        clips << QString::fromStdString(clip.label + "/" + clip.speaker);
    return clips;
}

void createEmptyFiles(const Path& directory, const QStringList& files)
{
    for (const QString& file : files) {
        create_directories((directory / file.toStdString()).parent_path());
        writeFile(directory / file.toStdString(), "");
    }
}

/// Creates two takes of each of `words` by three speakers. In `layout`, %w is the word, %d its
/// index, %s the speaker, %n the speaker's number and %t the take. Returns the clips as sorted
/// "label/speaker" strings, with `speakerLayout` as the speaker.
QStringList createDataSet(const Path& directory, const QString& layout, const QStringList& words,
                          const QString& speakerLayout = "%s")
{
    QStringList clips;
    for (int i = 0; i < 6 * words.size(); ++i) {
        const auto expandFields = [&](QString text) {
            return text.replace("%w", words[i / 6])
                .replace("%d", QString::number(i / 6))
                .replace("%s", QStringList{"ines", "omar", "paul"}[i % 3])
                .replace("%n", QString::number(i % 3 + 1))
                .replace("%t", QString::number(i % 2));
        };
        createEmptyFiles(directory, {expandFields(layout) + ".wav"});
        clips << expandFields("%w/" + speakerLayout);
    }
    clips.sort();
    return clips;
}

QStringList listSortedClipLabels(const Path& source, const speech::DataSetSettings& settings = {})
{
    QStringList clips = listClipLabels(source, settings);
    clips.sort();
    return clips;
}

const QStringList englishDigits{"zero", "one", "two", "three"};
const QStringList germanWords{"ja", "nein", "halt"};

} // namespace

class DatasetTest : public QObject {
    Q_OBJECT

private slots:
    void parsesEachLayout_data()
    {
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<QStringList>("clips");
        QTest::newRow("fsdd") << QStringList{"0_ann_1.wav", "7_bo_b_12.wav"}
                              << QStringList{"zero/ann", "seven/bo_b"};
        QTest::newRow("fsdd in a subdirectory")
            << QStringList{"recordings/0_ann_1.wav", "recordings/1_ann_1.wav"}
            << QStringList{"zero/ann", "one/ann"};
        QTest::newRow("speech commands")
            << QStringList{"_background_noise_/tap.wav", "go/1f_nohash_0.flac", "README.md"}
            << QStringList{"go/1f"};
        QTest::newRow("ti-46") << QStringList{"TRAIN/F1/03F1SET0.WAV", "TRAIN/F1/YSF1SET1.WAV"}
                               << QStringList{"three/f1", "yes/f1"};
        QTest::newRow("custom vocabulary") << QStringList{".git/a.wav", "3/x.MP3", "zéro/._a.wav",
                                                          "zéro/léa_2.wav", "zéro/zéro_3.wav"}
                                           << QStringList{"three/", "zéro/léa", "zéro/"};
        QTest::newRow("numbered in another language")
            << QStringList{"cero/0_ana_1.wav", "uno/1_ana_1.wav"}
            << QStringList{"cero/ana", "uno/ana"};
        QTest::newRow("unlabelled file")
            << QStringList{"go/a.wav", "memo.wav"} << QStringList{"go/", "/"};
    }

    void parsesEachLayout()
    {
        QFETCH(QStringList, files);
        QFETCH(QStringList, clips);
        const TemporaryDirectory temporaryDirectory;
        createEmptyFiles(temporaryDirectory.getPath(), files);
        QCOMPARE(listClipLabels(temporaryDirectory.getPath()), clips);
    }

    void infersCommonLayouts_data()
    {
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<QString>("speaker");
        for (const char* layout :
             {"%w/%s_%t", "%s/%w_%t", "%w/%s/take%t", "%s/%w/%t", "%w/%s/rec_%t", "%w/%n_%s_%t",
              "%w/%s_%w_%t", "%s/%d_%s_%t", "%s/%s_%w_%t", "%s_%w_%t", "%w/%s%d_%t", "%d/%s%d_%t",
              "%s/%w%t", "%w/%w_%s_%t", "session%t/%w_%s_%t", "%s/%d/%t", "%w/wav/%s_%t",
              "%s/%w/%s_%t"})
            QTest::newRow(layout) << englishDigits << "%s";
        QTest::newRow("data/0%n/%d_0%n_%t") << englishDigits << "0%n";
        QTest::newRow("%n/%d_%n_%t") << englishDigits << "%n";
        QTest::newRow("%d/%n_%t") << englishDigits << "%n";
        QTest::newRow("train/%w/take%n%t") << englishDigits << "";
        for (const char* layout :
             {"%w/%s_%t", "%w_%s_%t", "recordings/%w_%s_%t", "%w/%n_%s_%t", "%w/%s%d_%t"})
            QTest::addRow("german %s", layout) << germanWords << "%s";
        for (const char* layout : {"s%n/%w_%t", "s%n/%w/%t", "%w/s%n_%t"})
            QTest::addRow("german %s", layout) << germanWords << "s%n";
    }

    void infersCommonLayouts()
    {
        QFETCH(QStringList, words);
        QFETCH(QString, speaker);
        const TemporaryDirectory directory;
        const QStringList expected =
            createDataSet(directory.getPath(), QString(QTest::currentDataTag()).remove("german "),
                          words, speaker);
        QCOMPARE(listSortedClipLabels(directory.getPath()), expected);
    }

    void rejectsAmbiguousLayoutUnlessPatternIsGiven_data()
    {
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<QString>("pattern");
        QTest::newRow("%w/%s/%t") << germanWords << "{label}/{speaker}/*";
        QTest::newRow("%s/%w/%t") << germanWords << "{speaker}/{label}/*";
        QTest::newRow("%w/%s_%w_%t") << germanWords << "{label}/{speaker}_*_{take}";
        QTest::newRow("%s/%d_%t") << englishDigits << "{speaker}/{label}_{take}";
        QTest::newRow("%s_%d_%t") << englishDigits << "{speaker}_{label}_{take}";
        QTest::newRow("%w/%s%t_1") << englishDigits << "{label}/{speaker}{take}_{take}";
    }

    void rejectsAmbiguousLayoutUnlessPatternIsGiven()
    {
        QFETCH(QStringList, words);
        QFETCH(QString, pattern);
        const TemporaryDirectory directory;
        const QStringList expected =
            createDataSet(directory.getPath(), QTest::currentDataTag(), words);
        OSCILAB_VERIFY_THROWS("--pattern '" + pattern + "'", listClipLabels(directory.getPath()));
        QCOMPARE(listSortedClipLabels(directory.getPath(), {pattern.toStdString()}), expected);
    }

    void appliesNamePatterns()
    {
        const TemporaryDirectory directory;
        const QStringList expected =
            createDataSet(directory.getPath(), "%s/P%n/%s.P%nT%tD%d", englishDigits, "%s-%n");
        OSCILAB_VERIFY_THROWS("may be a word or a speaker", listClipLabels(directory.getPath()));
        QCOMPARE(
            listSortedClipLabels(directory.getPath(), {"{speaker}.P{speaker}T{take}D{label}.wav"}),
            expected);
        OSCILAB_VERIFY_THROWS("matches no clip",
                              listClipLabels(directory.getPath(), {"{label}_{take}"}));
        OSCILAB_VERIFY_THROWS("unknown field",
                              listClipLabels(directory.getPath(), {"{label}/{who}"}));
        OSCILAB_VERIFY_THROWS("no {label}", listClipLabels(directory.getPath(), {"{speaker}"}));
        OSCILAB_VERIFY_THROWS("has both the labels",
                              listClipLabels(directory.getPath(), {"{label}/*D{label}"}));
    }

    void rejectsMisfiledClip()
    {
        for (const auto& [layout, misfiled] : {std::pair{"%w/%w_%s_%t", "one/two_ines_7.wav"},
                                               {"%w/%d_%s_%t", "one/2_ines_7.wav"},
                                               {"%w/%w_%n%t", "one/two_7.wav"}}) {
            const TemporaryDirectory directory;
            createDataSet(directory.getPath(), layout, englishDigits);
            createEmptyFiles(directory.getPath(), {misfiled});
            OSCILAB_VERIFY_THROWS(QString(misfiled) +
                                      "\" gives the label \"one\", but its name gives",
                                  listClipLabels(directory.getPath()));
        }
    }

    void namesEveryIgnoredPath()
    {
        const TemporaryDirectory directory;
        createEmptyFiles(directory.getPath(), {"go/a_1.wave", "go/b_1.xyz", "up/a_1.AMR",
                                               "up/.c_1.wav", "_old/a_1.wav"});
        const auto [clips, report, background] =
            speech::listDataSets(std::array{directory.getPath()});
        QCOMPARE(clips.size(), 2);
        QVERIFY(report.ignoredPaths == (std::vector{directory / "_old", directory / "go/b_1.xyz",
                                                    directory / "up/.c_1.wav"}));
        OSCILAB_VERIFY_CONTAINS(formatDataSetReport(report, " ").c_str(),
                                "Words: go, up. Speakers: a.");
        OSCILAB_VERIFY_CONTAINS(formatDataSetReport(report, " ").c_str(), "b_1.xyz");
    }

    void mergesCaseAndNormalisationVariants()
    {
        const TemporaryDirectory directory;
        writeFile(
            directory / "clips.csv",
            "file,label,speaker\na.wav,Arre\u0302t,Zoé\nb.wav,ARRÊT,ZOE\u0301\nc.wav,arret,zoe\n");
        QCOMPARE(listClipLabels(directory / "clips.csv"),
                 (QStringList{"Arrêt/Zoé", "Arrêt/Zoé", "arret/zoe"}));
        std::vector<speech::Clip> clips{{"a.wav", "ARRÊT"}, {"b.wav", "go"}};
        speech::unifySpellings(clips, std::vector<std::string>{"arre\u0302t", "Go", "go"});
        QCOMPARE(clips[0].label, "arre\u0302t");
        QCOMPARE(clips[1].label, "go");
    }

    void selectsManifestColumnsAndEncoding()
    {
        const TemporaryDirectory directory;
        const Path manifest = directory / "clips.csv";
        const QStringList expected{"seven/ann", "two/bob"};
        writeFile(manifest, "Speaker ID,digit,file_name\nann,7,a.wav\nbob,2,b.wav\n");
        QCOMPARE(listClipLabels(manifest), expected);
        writeFile(manifest, "Datei;Sprecher;Ziffer\na.wav;ann;7\nb.wav;bob;2\n");
        OSCILAB_VERIFY_THROWS("no recognised label column", listClipLabels(manifest));
        QCOMPARE(listClipLabels(manifest, {.labelColumn = "ziffer", .speakerColumn = "2"}),
                 expected);
        writeFile(manifest, "a.wav,ann,7\nb.wav,bob,2\n");
        OSCILAB_VERIFY_THROWS("in column 2 or in column 3", listClipLabels(manifest));
        QCOMPARE(listClipLabels(manifest, {.labelColumn = "3"}), expected);
        writeFile(manifest, "file,label\na.wav,z\xE9ro\n");
        OSCILAB_VERIFY_THROWS("UTF-8", listClipLabels(manifest));
        QCOMPARE(listClipLabels(manifest, {.table = {"windows-1252"}}), QStringList{"zéro/"});
        writeFile(manifest, "file,label\na.wav,go\na.wav,up\n");
        OSCILAB_VERIFY_THROWS("both as \"go\" and as \"up\"", listClipLabels(manifest));
    }

    void parsesSpreadsheetManifests()
    {
        const TemporaryDirectory temporaryDirectory;
        for (const char* text :
             {"a.wav,7,ann\nb.wav,go\n", "\xEF\xBB\xBFMy clips\r\n\r\nSpeaker;Label;File\r\nann; "
                                         "Seven ;a.wav\r\n;;\r\n;go;b.wav\r\n"}) {
            writeFile(temporaryDirectory / "clips.csv", text);
            QCOMPARE(listClipLabels(temporaryDirectory / "clips.csv"),
                     (QStringList{"seven/ann", "go/"}));
        }
        writeFile(temporaryDirectory / "clips.csv", "file,label\na.wav,go\nb.wav\n");
        OSCILAB_VERIFY_THROWS("line 3 has no label",
                              listClipLabels(temporaryDirectory / "clips.csv"));
    }

    void roundTripsManifestAndEscapesFormulas()
    {
        const TemporaryDirectory temporaryDirectory;
        const Path manifest = temporaryDirectory / "clips.csv";
        const std::vector<speech::Clip> clips{
            {temporaryDirectory / "-a, b.wav", "=1+1", "o\"neil"}};
        speech::writeManifest(manifest, clips);
        QVERIFY(speech::findClips({&manifest, 1}) == clips);
        OSCILAB_VERIFY_CONTAINS(readFile(manifest).c_str(), ",'=1+1,");
    }

    void deduplicatesClips()
    {
        const TemporaryDirectory temporaryDirectory;
        writeFile(temporaryDirectory / "clips.csv", "file,label\na.wav,go\nb.wav,up\n./a.wav,go\n");
        QCOMPARE(listClipLabels(temporaryDirectory / "clips.csv"), (QStringList{"go/", "up/"}));
        const Path digits = getSourcePath("resources/examples/digits");
        QCOMPARE(speech::findClips(std::array{digits, digits / "."}).size(), 100);
    }

    void rejectsEmptyDataSet()
    {
        const TemporaryDirectory temporaryDirectory;
        OSCILAB_VERIFY_THROWS("contains no clips", listClipLabels(temporaryDirectory.getPath()));
        OSCILAB_VERIFY_THROWS("No such file", listClipLabels(temporaryDirectory / "missing"));
    }
};

OSCILAB_TEST(DatasetTest)

} // namespace oscilab::testing

#include "dataset_test.moc"
