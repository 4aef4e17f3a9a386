// Interposers for synchronisation in Debian's Qt that ThreadSanitizer does not detect.
#include <QObject>
#include <sanitizer/tsan_interface.h>

#include <dlfcn.h>
#include <sched.h>

#include <cstdarg>

// QProcess starts its child with CLONE_VM. ThreadSanitizer treats that as a fork, and would stop
// checking the parent.
extern "C" int clone(int (*start)(void*), void* stack, int flags, void* argument, ...) noexcept
{
    static const auto next = reinterpret_cast<decltype(&clone)>(dlsym(RTLD_NEXT, "clone"));
    va_list variadicArguments;
    va_start(variadicArguments, argument);
    int* const descriptor = va_arg(variadicArguments, int*);
    va_end(variadicArguments);
    return next(start, stack, flags & ~CLONE_VM, argument, descriptor, nullptr, nullptr);
}

namespace {

/// Annotates the happens-before order of a queued call's construction, invocation and destruction
/// across threads.
class OrderedCall : public QtPrivate::QSlotObjectBase {
public:
    explicit OrderedCall(QSlotObjectBase* call) : QSlotObjectBase(dispatchOperation), call_(call)
    {
        __tsan_release(this);
    }

private:
    static void dispatchOperation(int action, QSlotObjectBase* base, QObject* receiver,
                                  void** arguments, bool*)
    {
        auto* self = static_cast<OrderedCall*>(base);
        __tsan_acquire(self);
        if (action == Call) {
            self->call_->call(receiver, arguments);
            __tsan_release(self);
        } else if (action == Destroy) {
            self->call_->destroyIfLastRef();
            delete self;
        }
    }

    QSlotObjectBase* call_;
};

} // namespace

bool QMetaObject::invokeMethodImpl(QObject* receiver, QtPrivate::QSlotObjectBase* call,
                                   Qt::ConnectionType type, void* result)
{
    using Invoke = bool (*)(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*);
    static const auto next = reinterpret_cast<Invoke>(
        dlsym(RTLD_NEXT, "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate"
                         "15QSlotObjectBaseEN2Qt14ConnectionTypeEPv"));
    return next(receiver, new OrderedCall(call), type, result);
}
