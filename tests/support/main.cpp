// Usage: PROGRAM <name>_test [Qt Test arguments]
#include "tests/support/testing.h"

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using TestApplication = QApplication;
#else
using TestApplication = QCoreApplication;
#endif

#include <map>

namespace oscilab::testing {
namespace {

std::map<std::string, TestFactory>& getTestRegistry()
{
    static std::map<std::string, TestFactory> tests;
    return tests;
}

} // namespace

bool registerTest(const char* sourceFile, TestFactory factory)
{
    return getTestRegistry().emplace(Path(sourceFile).stem(), std::move(factory)).second;
}

} // namespace oscilab::testing

int main(int argc, char** argv)
{
    using namespace oscilab::testing;
    const auto test = getTestRegistry().find(argc > 1 ? argv[1] : "");
    if (test == getTestRegistry().end()) {
        for (const auto& [name, factory] : getTestRegistry())
            qInfo("%s %s", argv[0], name.c_str());
        return 2;
    }

    // Isolates the tests from the display and from the user's settings and audio devices.
    const TemporaryDirectory homeDirectory;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* variable : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, homeDirectory.getPath().c_str());
    oscilab::writeFile(homeDirectory / "alsa.conf", "pcm.none { type hw; card 31 }\n");
    qputenv("ALSA_CONFIG_PATH", (homeDirectory / "alsa.conf").c_str());
    qputenv("JACK_DEFAULT_SERVER", "oscilab-test");

    const TestApplication application(argc, argv);
    return QTest::qExec(test->second().get(), argc - 1, argv + 1);
}
