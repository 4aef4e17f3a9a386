#include "core/io/files.h"
#include "tests/support/testing.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace oscilab::testing {

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void preservesExistingFileOnWriteFailure()
    {
        const TemporaryDirectory temporaryDirectory;
        writeFile(temporaryDirectory / "kept", "old");

        rlimit originalLimit{};
        getrlimit(RLIMIT_FSIZE, &originalLimit);
        const rlimit reducedLimit{8, originalLimit.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &reducedLimit);
        const QString message = captureErrorMessage(
            [&] { writeFile(temporaryDirectory / "kept", "far more than fits"); });
        setrlimit(RLIMIT_FSIZE, &originalLimit);

        OSCILAB_VERIFY_CONTAINS(message, "Cannot write");
        QCOMPARE(readFile(temporaryDirectory / "kept"), "old");
        QCOMPARE(
            std::distance(std::filesystem::directory_iterator(temporaryDirectory.getPath()), {}),
            1);
    }

    void preservesWriteProtectedFile()
    {
        const TemporaryDirectory temporaryDirectory;
        writeFile(temporaryDirectory / "kept", "old");
        std::filesystem::permissions(temporaryDirectory / "kept", std::filesystem::perms(0444));
        std::filesystem::permissions(temporaryDirectory.getPath(), std::filesystem::perms::all);
        const bool isRoot = getuid() == 0; // root bypasses permission checks
        QVERIFY(!isRoot || setreuid(65534, 0) == 0);
        const QString message =
            captureErrorMessage([&] { writeFile(temporaryDirectory / "kept", "new"); });
        QVERIFY(!isRoot || setreuid(0, 0) == 0);
        OSCILAB_VERIFY_CONTAINS(message, "is write-protected");
        QCOMPARE(readFile(temporaryDirectory / "kept"), "old");
    }

    void reportsFileAccessErrors()
    {
        const TemporaryDirectory temporaryDirectory;
        writeFile(temporaryDirectory / "empty", "");
        writeFile(temporaryDirectory / "input", "12345");
        const std::vector inputs{temporaryDirectory / "input"};
        OSCILAB_VERIFY_THROWS("No such file", readFile(temporaryDirectory / "missing"));
        OSCILAB_VERIFY_THROWS("is empty", readFile(temporaryDirectory / "empty"));
        OSCILAB_VERIFY_THROWS("is a directory", readFile(temporaryDirectory.getPath()));
        OSCILAB_VERIFY_THROWS("larger than the limit", readFile(temporaryDirectory / "input", 4));
        OSCILAB_VERIFY_THROWS("both an input",
                              checkOutputPath(temporaryDirectory / "./input", inputs));
        OSCILAB_VERIFY_THROWS("Cannot write",
                              checkOutputPath(temporaryDirectory / "missing/output", inputs));
    }
};

OSCILAB_TEST(FilesTest)

} // namespace oscilab::testing

#include "files_test.moc"
