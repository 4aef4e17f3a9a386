#include "tests/support/null_sink.h"

#include <format>

namespace oscilab::testing {

bool NullSink::startServer()
{
    const std::string socket = (directory_ / "socket").string();
    writeFile(qgetenv("ALSA_CONFIG_PATH").toStdString(),
              std::format("pcm.!default {{ type pulse; server \"unix:{}\" }}\n", socket));
    qputenv("PULSE_SERVER", ("unix:" + socket).c_str());
    std::filesystem::remove(socket);
    // Without norewinds, the monitor has seconds of latency and drops the start of each clip.
    server_.start(
        "pulseaudio",
        {"-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes",
         "-L", "module-null-sink sink_name=room rate=44100 channels=1 format=s16le norewinds=1",
         "-L", QString("module-native-protocol-unix auth-anonymous=1 socket=") + socket.c_str()});
    return QTest::qWaitFor([&] { return std::filesystem::exists(socket); }, 20000);
}

void NullSink::stopServer()
{
    server_.kill();
    server_.waitForFinished();
}

void NullSink::addMicrophone(const std::string& name) const
{
    const Path config = qgetenv("ALSA_CONFIG_PATH").toStdString();
    writeFile(config,
              readFile(config) + std::format("pcm.{} {{ type pulse; server \"unix:{}\" }}\n", name,
                                             (directory_ / "socket").string()));
}

bool NullSink::playFile(const Path& file) const
{
    QProcess player;
    player.start("paplay",
                 {"--server", QString("unix:") + (directory_ / "socket").c_str(), file.c_str()});
    return QTest::qWaitFor([&] { return player.state() == QProcess::NotRunning; }, 20000) &&
           player.error() == QProcess::UnknownError && player.exitCode() == 0;
}

} // namespace oscilab::testing
