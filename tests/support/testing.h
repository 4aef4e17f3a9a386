#pragma once

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/math/matrix.h"

#include <QTemporaryDir>
#include <QTest>

#include <functional>
#include <memory>

namespace oscilab::testing {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool isSanitized = true;
#else
constexpr bool isSanitized = false;
#endif

using TestFactory = std::function<std::unique_ptr<QObject>()>;
bool registerTest(const char* sourceFile, TestFactory factory);

/// Resolves `relativePath` against the source tree.
Path getSourcePath(const Path& relativePath);

/// Resolves `relativePath` against the optional `mergedFigure` directory next to the source tree;
/// see OSCILAB_SKIP_IF_MISSING.
Path getSharedPath(const Path& relativePath);

/// A temporary directory, removed by the destructor.
class TemporaryDirectory {
public:
    Path getPath() const { return directory_.path().toStdString(); }
    Path operator/(const Path& name) const { return getPath() / name; }

private:
    QTemporaryDir directory_;
};

struct ProcessResult {
    int exitCode = -1;
    QString standardOutput;
    QString standardError;
};

/// Resolves an Oscilab `program` to its path in the build tree. Other names are returned unchanged,
/// for lookup in PATH.
std::string getProgramPath(const std::string& program);

/// Runs `program` with `arguments` and waits for it to exit.
ProcessResult runProcess(const std::string& program, const std::vector<std::string>& arguments);

/// Returns the message of the Error that `action` throws, or an empty string if it throws none.
QString captureErrorMessage(const std::function<void()>& action);

/// Calls `check` once for each SIMD instruction set that this CPU supports.
void forEachInstructionSet(const std::function<void()>& check);

/// Returns a matrix of standard normal values.
Matrix makeRandomMatrix(Index rowCount, Index columnCount, int seed);

/// Returns max|actual - expected| / max|expected|, or infinity if the shapes differ or a value is
/// not finite.
double computeRelativeError(const Matrix& actual, const Matrix& expected);

} // namespace oscilab::testing

/// Registers `Class` as the test named after the current source file.
#define OSCILAB_TEST(Class)                                                                        \
    const bool registered##Class =                                                                 \
        oscilab::testing::registerTest(__FILE__, [] { return std::make_unique<Class>(); });

#define OSCILAB_SKIP_IF_MISSING(path)                                                              \
    if (!std::filesystem::exists(path))                                                            \
    QSKIP("requires the shared directory")

#define OSCILAB_VERIFY_CONTAINS(text, expected)                                                    \
    do {                                                                                           \
        const auto searched = QString(text);                                                       \
        QVERIFY2(searched.contains(expected), qPrintable("actual text: " + searched));             \
    } while (false)

/// Verifies that the statement throws an Error whose message contains `expected`.
#define OSCILAB_VERIFY_THROWS(expected, ...)                                                       \
    OSCILAB_VERIFY_CONTAINS(oscilab::testing::captureErrorMessage([&] { __VA_ARGS__; }), expected)
