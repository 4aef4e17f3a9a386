#include "core/experiment/sweep/input_snapshot.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <format>
#include <ranges>

#include <sys/stat.h>

namespace oscilab {
namespace {

Error makeChangedInputError(const std::string& detail)
{
    return {"The sweep was stopped, because its input files changed. " + detail,
            "Its table has results for the original files only. Restore them to resume it, or "
            "specify a different table."};
}

} // namespace

InputSnapshot::InputSnapshot(const SweepPlan& plan, const Job& job, std::uintmax_t maxCopyBytes)
    : runner_(plan.makePointRunner(0)), files_(plan.getActiveFiles())
{
    const std::vector<InputRecord>& expectedInputs = plan.getInputs(job);
    if (files_.empty() || copyFiles(plan, job, maxCopyBytes))
        return;
    copyDirectory_.reset();
    fileStatuses_ = readFileStatuses();
    const std::vector<std::string> changes =
        describeInputChanges(expectedInputs, recordInputs(*runner_, files_, job));
    if (!changes.empty())
        throw makeChangedInputError(joinText(changes, " "));
}

std::vector<Path> InputSnapshot::listFiles(const InputPaths& inputs) const
{
    std::vector<Path> files;
    for (const auto& [role, paths] : inputs) {
        for (const Path& path : paths) {
            if (!is_directory(path))
                files.push_back(path);
            if (const auto dataSetFiles = runner_->listDataSetFiles(role, path))
                files.append_range(*dataSetFiles | std::views::transform(&DataSetFile::path));
        }
    }
    return files;
}

/// The copy of /a/b is DIRECTORY/a/b, which preserves the names and relative paths that labels and
/// manifests depend on. Returns false if the copies cannot be used.
bool InputSnapshot::copyFiles(const SweepPlan& plan, const Job& job, std::uintmax_t maxCopyBytes)
try {
    const std::vector<Path> originals = listFiles(files_);
    std::uintmax_t byteCount = 0;
    for (const Path& original : originals)
        byteCount += file_size(original);
    if (byteCount > maxCopyBytes)
        return false;

    const Path& directory = copyDirectory_.emplace().getPath();
    const auto toCopyPath = [&](const Path& original) {
        return directory / absolute(original).lexically_normal().relative_path();
    };
    for (const Path& original : originals) {
        job.throwIfCancelled();
        create_directories(toCopyPath(original).parent_path());
        copy_file(original, toCopyPath(original), std::filesystem::copy_options::skip_existing);
    }
    InputPaths copies = files_;
    for (Path& path : copies | std::views::values | std::views::join)
        path = toCopyPath(path);

    // A manifest with absolute paths still refers to the originals.
    const auto isCopy = [&](const Path& path) {
        return path.native().starts_with(directory.native());
    };
    if (!std::ranges::all_of(listFiles(copies), isCopy) ||
        !describeInputChanges(plan.getInputs(), recordInputs(*runner_, copies, job)).empty())
        return false;
    files_ = std::move(copies);
    return true;
} catch (const std::runtime_error&) { // such as a full disk, or a clip that is missing
    return false;
}

std::string InputSnapshot::readFileStatuses() const
{
    std::string text;
    for (const Path& file : listFiles(files_)) {
        // The change time also reveals a file that was moved away and back.
        struct stat status{};
        const bool isPresent = ::stat(file.c_str(), &status) == 0;
        text += std::format("{} {} {} {} {}\n", file.native(), isPresent, status.st_size,
                            status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    }
    return text;
}

void InputSnapshot::requireUnchanged() const
{
    if (!fileStatuses_)
        return;
    std::string detail = "A file was added, removed or written.";
    try {
        if (readFileStatuses() == *fileStatuses_)
            return;
    } catch (const Error& error) {
        detail = error.getCause();
    }
    throw makeChangedInputError(detail);
}

std::string InputSnapshot::restorePaths(std::string message) const
{
    if (!copyDirectory_)
        return message;
    const std::string& prefix = copyDirectory_->getPath().native();
    for (auto offset = message.find(prefix); offset != message.npos; offset = message.find(prefix))
        message.erase(offset, prefix.size());
    return message;
}

} // namespace oscilab
