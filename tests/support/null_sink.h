#pragma once

#include "tests/support/testing.h"

#include <QProcess>

namespace oscilab::testing {

/// A private PulseAudio server with one null sink, whose monitor is the default microphone of this
/// process and its children. Start it before any audio device is used.
class NullSink {
public:
    ~NullSink() { stopServer(); }

    /// Returns false if the server does not start.
    [[nodiscard]] bool startServer();
    void stopServer();
    /// Adds an ALSA input device `name` that captures the same monitor.
    void addMicrophone(const std::string& name) const;

    /// Plays `file` and processes Qt events until playback ends.
    [[nodiscard]] bool playFile(const Path& file) const;

private:
    TemporaryDirectory directory_;
    QProcess server_;
};

} // namespace oscilab::testing
