#include "tests/support/testing.h"

#include "core/base/random.h"

#include <QProcess>
#include <hwy/targets.h>

namespace oscilab::testing {

Path getSourcePath(const Path& relativePath)
{
    return OSCILAB_SOURCE_DIR / relativePath;
}

Path getSharedPath(const Path& relativePath)
{
    return getSourcePath("../shared") / relativePath;
}

std::string getProgramPath(const std::string& program)
{
    return program.starts_with("oscilab") ? OSCILAB_BIN_DIR "/" + program : program;
}

ProcessResult runProcess(const std::string& program, const std::vector<std::string>& arguments)
{
    QStringList argumentList;
    for (const std::string& argument : arguments)
        argumentList << QString::fromStdString(argument);

    QProcess process;
    process.start(QString::fromStdString(getProgramPath(program)), argumentList);
    const bool exitedNormally =
        process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {exitedNormally ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

QString captureErrorMessage(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

void forEachInstructionSet(const std::function<void()>& check)
{
    // Lower bits are preferred targets, so each iteration disables all targets preferred to
    // `target`.
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::DisableTargets(target - 1);
        check();
    }
    hwy::DisableTargets(0);
}

Matrix makeRandomMatrix(Index rowCount, Index columnCount, int seed)
{
    RandomGenerator random(seed);
    Matrix values(rowCount, columnCount);
    for (float& value : asSpan(values))
        value = static_cast<float>(random.sampleNormal());
    return values;
}

double computeRelativeError(const Matrix& actual, const Matrix& expected)
{
    if (actual.rows() != expected.rows() || actual.cols() != expected.cols() ||
        !actual.allFinite() || !expected.allFinite())
        return std::numeric_limits<double>::infinity();
    return (actual - expected).cwiseAbs().maxCoeff() /
           std::max(expected.cwiseAbs().maxCoeff(), std::numeric_limits<float>::min());
}

} // namespace oscilab::testing
