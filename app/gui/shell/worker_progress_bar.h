#pragma once

#include <QWidget>

namespace oscilab::gui {

class Worker;

/// Shows a worker's stage, its progress and a Cancel button, starting 400 ms after its first
/// progress report.
class WorkerProgressBar : public QWidget {
public:
    explicit WorkerProgressBar(Worker& worker);
};

} // namespace oscilab::gui
