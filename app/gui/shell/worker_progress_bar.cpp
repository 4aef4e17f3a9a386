#include "app/gui/shell/worker_progress_bar.h"

#include "app/gui/shell/worker.h"
#include "widgets/controls.h"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QTimer>

namespace oscilab::gui {

WorkerProgressBar::WorkerProgressBar(Worker& worker)
{
    QLabel* stageLabel = makeLabel();
    auto* progressBar = new QProgressBar;
    progressBar->setTextVisible(false);
    QPushButton* cancelButton =
        makeButton("cancel", QObject::tr("Cancel"), QObject::tr("Stop (Esc)"));
    cancelButton->setShortcut(Qt::Key_Escape);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(stageLabel);
    layout->addWidget(progressBar, 1);
    layout->addWidget(cancelButton);

    hide();

    // Shown only for jobs that report progress, so that a long slider drag does not trigger it.
    auto* showDelayTimer = new QTimer(this);
    showDelayTimer->setSingleShot(true);
    showDelayTimer->setInterval(400);
    connect(showDelayTimer, &QTimer::timeout, this, &QWidget::show);
    connect(cancelButton, &QPushButton::clicked, &worker, &Worker::cancelOnUserRequest);
    connect(&worker, &Worker::progressChanged, this,
            [=, this](const QString& name, double fraction) {
                stageLabel->setText(name);
                progressBar->setValue(qRound(fraction * progressBar->maximum()));
                if (isHidden() && !showDelayTimer->isActive())
                    showDelayTimer->start();
            });
    connect(&worker, &Worker::busyChanged, this, [=, this] {
        showDelayTimer->stop();
        hide();
    });
}

} // namespace oscilab::gui
