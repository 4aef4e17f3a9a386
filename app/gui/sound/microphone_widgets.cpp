#include "app/gui/sound/microphone_widgets.h"

#include "app/gui/sound/microphone_capture.h"
#include "widgets/controls.h"
#include "widgets/level_meter.h"
#include "widgets/theme.h"

#include <QApplication>
#include <QComboBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>

namespace oscilab::gui {
namespace {

class MicrophoneSelector : public QComboBox {
public:
    explicit MicrophoneSelector(MicrophoneCapture& microphone) : microphone_(microphone)
    {
        setObjectName("microphone");
        setToolTip(QObject::tr("The microphone to record from"));
        setFixedWidth(160);
        populateItems();
        connect(&microphone, &MicrophoneCapture::deviceChanged, this,
                &MicrophoneSelector::populateItems);
        connect(&microphone, &MicrophoneCapture::devicesListed, this,
                [this](const QStringList& names) {
                    names_ = names;
                    populateItems();
                    if (std::exchange(isPopupPending_, false))
                        QComboBox::showPopup();
                });
        connect(this, &QComboBox::activated, this, [this](int index) {
            if (index == 0)
                microphone_.closeDevice();
            else
                microphone_.openDevice(itemData(index).toString());
        });
    }

    void showPopup() override
    {
        isPopupPending_ = true;
        microphone_.scanDevices();
    }

private:
    void populateItems()
    {
        // A scan may omit a device that is in use.
        QStringList names = names_;
        if (!microphone_.getDeviceName().isEmpty() && !names.contains(microphone_.getDeviceName()))
            names.prepend(microphone_.getDeviceName());
        clear();
        addItem(QObject::tr("Microphone off"));
        for (const QString& name : names)
            addItem(name, name);
        if (names.isEmpty())
            addItem(QObject::tr("System default"));
        setCurrentIndex(static_cast<int>(names.indexOf(microphone_.getDeviceName()) + 1));
    }

    MicrophoneCapture& microphone_;
    QStringList names_;
    bool isPopupPending_ = false;
};

class PushToTalkButton : public QPushButton {
public:
    explicit PushToTalkButton(MicrophoneCapture& microphone)
        : QPushButton(oscilab::loadIcon("microphone", Qt::white), QObject::tr("Hold to talk"))
    {
        setObjectName("talk");
        setToolTip(QObject::tr("Hold this or the space bar, and speak"));
        setFocusPolicy(Qt::NoFocus);
        setRole(this, "primary");
        connect(this, &QPushButton::pressed, &microphone, &MicrophoneCapture::startRecording);
        connect(this, &QPushButton::released, &microphone, &MicrophoneCapture::stopRecording);
        qApp->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* receiver, QEvent* event) override
    {
        if (event->type() == QEvent::WindowDeactivate && receiver == window())
            setPressed(false); // this window will not receive the key release
        if (event->type() != QEvent::KeyPress && event->type() != QEvent::KeyRelease)
            return false;
        const auto* key = static_cast<QKeyEvent*>(event);
        const auto* widget = qobject_cast<QWidget*>(receiver);
        if (key->key() != Qt::Key_Space || !widget || widget->window() != window() ||
            !isVisible() || !isEnabled() || qobject_cast<const QAbstractButton*>(widget) ||
            qobject_cast<const QLineEdit*>(widget))
            return false;
        if (!key->isAutoRepeat())
            setPressed(event->type() == QEvent::KeyPress);
        return true;
    }

private:
    void setPressed(bool down)
    {
        if (down == isDown())
            return;
        setDown(down);
        if (down)
            emit pressed();
        else
            emit released();
    }
};

} // namespace

QWidget* makeMicrophoneStatus(MicrophoneCapture& microphone)
{
    auto* status = new QWidget;
    auto* meter = new LevelMeter;
    QLabel* name = makeLabel({}, "caption");
    auto* layout = new QHBoxLayout(status);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(meter);
    layout->addWidget(name);

    const auto updateDeviceLabel = [name, &microphone] {
        name->setText(QObject::tr("Microphone: %1")
                          .arg(microphone.getDeviceName().isEmpty() ? QObject::tr("off")
                                                                    : microphone.getDeviceName()));
    };
    updateDeviceLabel();
    QObject::connect(&microphone, &MicrophoneCapture::deviceChanged, status, updateDeviceLabel);
    QObject::connect(&microphone, &MicrophoneCapture::levelChanged, meter, &LevelMeter::setLevel);
    return status;
}

QComboBox* makeMicrophoneSelector(MicrophoneCapture& microphone)
{
    return new MicrophoneSelector(microphone);
}

QPushButton* makePushToTalkButton(MicrophoneCapture& microphone)
{
    return new PushToTalkButton(microphone);
}

} // namespace oscilab::gui
