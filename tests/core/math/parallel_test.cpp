#include "core/math/parallel.h"
#include "tests/support/testing.h"

#include <atomic>

namespace oscilab::testing {

class ParallelTest : public QObject {
    Q_OBJECT

private slots:
    void completesInnerLoopWhenOuterLoopThrows()
    {
        if (getThreadCount() < 2)
            QSKIP("requires at least two threads");
        std::atomic<int> completedCount = 0;
        const auto runOuterIteration = [&](std::ptrdiff_t index) {
            if (index == 1)
                return parallelFor(100, [&](std::ptrdiff_t) {
                    ++completedCount;
                    QTest::qSleep(1);
                });
            while (completedCount == 0)
                QTest::qSleep(1);
            throw Error("It failed.", "Try again.");
        };
        OSCILAB_VERIFY_THROWS("It failed", parallelFor(2, runOuterIteration));
        QCOMPARE(completedCount, 100);
    }
};

OSCILAB_TEST(ParallelTest)

} // namespace oscilab::testing

#include "parallel_test.moc"
