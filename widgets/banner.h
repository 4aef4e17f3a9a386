#pragma once

#include "core/base/error.h"

#include <QFrame>

class QLabel;

namespace oscilab {

/// An inline message with a cause and a remedy. Hidden while there is no message.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner();

    void showError(const QString& cause, const QString& remedy);
    void showException(const Error& error);
    void showNotice(const QString& cause, const QString& remedy);

    /// Returns the displayed text; empty while hidden.
    QString getText() const;

private:
    void showMessage(const char* role, const QString& cause, const QString& remedy);

    QLabel* messageLabel_;
};

} // namespace oscilab
