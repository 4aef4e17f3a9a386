#include "core/io/output_directory.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class OutputDirectoryTest : public QObject {
    Q_OBJECT

private slots:
    void removesOnlyEmptyDirectoriesThatItCreated()
    {
        const TemporaryDirectory root;
        create_directory(root / "existing");
        {
            const OutputDirectory unused(root / "existing/a/b/");
            const OutputDirectory used(root / "c/d");
            QVERIFY(exists(root / "existing/a/b"));
            writeFile(root / "c/d/file", "text");
        }
        QVERIFY(is_empty(root / "existing"));
        QVERIFY(exists(root / "c/d/file"));
        OSCILAB_VERIFY_THROWS("Not a directory", checkOutputDirectory(root / "c/d/file/e"));
    }

    void hidesFilesUntilCommit()
    {
        const TemporaryDirectory root;
        create_directory(root / "existing");
        for (const Path& target : {root / "existing", root / "new/nested/"}) {
            {
                StagingDirectory staging(target, "Remedy.");
                writeFile(staging.getPath() / "file", "text");
                OSCILAB_VERIFY_THROWS("Another process", StagingDirectory(target, "Remedy."));
                QVERIFY(!exists(target / "file"));
                staging.commitFiles("file");
            }
            OSCILAB_VERIFY_THROWS("not an empty directory", StagingDirectory(target, "Remedy."));
            QCOMPARE(readFile(target / "file"), "text");
            QCOMPARE(std::distance(std::filesystem::directory_iterator(target), {}), 1);
        }
    }

    void rollsBackFailedCommit()
    {
        const TemporaryDirectory target;
        {
            StagingDirectory staging(target.getPath(), "Remedy.");
            writeFile(staging.getPath() / "first", "text");
            writeFile(staging.getPath() / "last", "text");
            create_directory(target / "last");
            OSCILAB_VERIFY_THROWS("Cannot write", staging.commitFiles("last"));
            QVERIFY(exists(target / "first"));
            remove(target / "last");
        }
        QVERIFY(is_empty(target.getPath()));
    }
};

OSCILAB_TEST(OutputDirectoryTest)

} // namespace oscilab::testing

#include "output_directory_test.moc"
