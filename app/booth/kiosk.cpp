#include "app/booth/kiosk.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QGuiApplication>
#include <QTimer>
#include <sys/resource.h>

#ifdef __linux__
#include <sys/prctl.h>
#include <xcb/xcb.h>
#endif

namespace oscilab::gui {

void inhibitScreenSaver([[maybe_unused]] QObject* owner)
{
    // Desktop environments keep the inhibition until the process disconnects from the bus.
    if (qEnvironmentVariableIsSet("DBUS_SESSION_BUS_ADDRESS"))
        QDBusConnection::sessionBus().send(
            QDBusMessage::createMethodCall("org.freedesktop.ScreenSaver",
                                           "/org/freedesktop/ScreenSaver",
                                           "org.freedesktop.ScreenSaver", "Inhibit")
            << QGuiApplication::applicationName() << QObject::tr("The booth is running"));

#ifdef __linux__
    // An X server without a desktop has only its own idle timer, whose timeout is typically at
    // least 60 s.
    const auto* x11 = qGuiApp->nativeInterface<QNativeInterface::QX11Application>();
    if (!x11)
        return;
    auto* timer = new QTimer(owner);
    QObject::connect(timer, &QTimer::timeout, [connection = x11->connection()] {
        xcb_force_screen_saver(connection, XCB_SCREEN_SAVER_RESET);
        xcb_flush(connection);
    });
    timer->start(std::chrono::seconds(10));
#endif
}

void disableCoreDumps()
{
    const rlimit zeroLimit{};
    setrlimit(RLIMIT_CORE, &zeroLimit);
#ifdef __linux__
    prctl(PR_SET_DUMPABLE, 0); // RLIMIT_CORE does not apply to piped core dumps
#endif
}

} // namespace oscilab::gui
