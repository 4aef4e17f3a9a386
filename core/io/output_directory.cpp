#include "core/io/output_directory.h"

#include "core/base/hash.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

namespace fs = std::filesystem;

/// Lists the files that commitFiles() is moving, one name per line.
constexpr auto commitListName = ".commit";

/// Returns the absolute path with symbolic links resolved and no trailing slash.
Path normaliseDirectoryPath(const Path& directory)
{
    std::error_code errorCode;
    Path path = fs::absolute(directory, errorCode);
    if (!errorCode)
        path = fs::weakly_canonical(path, errorCode);
    if (errorCode)
        throw makeWriteError(directory, errorCode.message());
    return path.has_filename() ? path : path.parent_path();
}

/// Returns `directory` and its parents that do not exist, innermost first.
std::vector<Path> listMissingDirectories(const Path& directory)
{
    std::vector<Path> missingDirectories;
    std::error_code ignoredError;
    for (Path path = normaliseDirectoryPath(directory);
         path.has_relative_path() && !exists(fs::symlink_status(path, ignoredError));
         path = path.parent_path())
        missingDirectories.push_back(path);
    return missingDirectories;
}

Path makeStagingPath(const Path& target)
{
    checkOutputDirectory(target);
    return (exists(target) ? target : target.parent_path()) /
           std::format(".oscilab-{:016x}.part", computeStableHash(target.filename().string()));
}

bool isTemporaryEntry(const fs::directory_entry& entry)
{
    const std::string name = entry.path().filename();
    return name.starts_with(".oscilab-") && name.ends_with(".part");
}

} // namespace

void checkOutputDirectory(const Path& directory)
{
    const std::vector<Path> missingDirectories = listMissingDirectories(directory);
    const Path ancestor =
        missingDirectories.empty() ? directory : missingDirectories.back().parent_path();
    // The trailing dot makes access() fail for anything but a directory.
    if (::access((ancestor / ".").c_str(), W_OK | X_OK) != 0)
        throw makeWriteError(directory, getErrnoMessage());
}

OutputDirectory::OutputDirectory(const Path& directory)
    : createdDirectories_(listMissingDirectories(directory))
{
    createOutputDirectory(directory);
}

OutputDirectory::~OutputDirectory()
{
    for (const Path& directory : createdDirectories_)
        ::rmdir(directory.c_str());
}

StagingDirectory::StagingDirectory(const Path& target, const std::string& nonEmptyRemedy)
    : target_(normaliseDirectoryPath(target)),
      path_(makeStagingPath(target_)),
      directory_(path_),
      lock_(::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC))
{
    if (!lock_.isOpen())
        throw makeWriteError(target, getErrnoMessage());
    // Some cluster file systems do not support flock, so other errors are ignored.
    if (::flock(lock_.getFd(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw Error(std::format("Another process is writing \"{}\".", target.string()),
                    "Wait for that process to exit, or specify another directory.");
    removeUncommittedFiles();
    if (exists(target_) && !std::ranges::all_of(fs::directory_iterator(target_), isTemporaryEntry))
        throw Error(std::format("\"{}\" is not an empty directory.", target.string()),
                    nonEmptyRemedy);
}

StagingDirectory::~StagingDirectory()
{
    if (isCommitted_)
        return;
    removeUncommittedFiles();
    ::rmdir(path_.c_str());
}

void StagingDirectory::removeUncommittedFiles() const noexcept
{
    std::error_code errorCode;
    std::ifstream commitList(path_ / commitListName);
    for (std::string name; std::getline(commitList, name);)
        ::unlink((target_ / Path(name).filename()).c_str());
    for (fs::directory_iterator entry(path_, errorCode), end; entry != end;
         entry.increment(errorCode))
        ::unlink(entry->path().c_str());
}

void StagingDirectory::commitFiles(const Path& lastFileName)
{
    const auto movePath = [this](const Path& source, const Path& destination) {
        if (::rename(source.c_str(), destination.c_str()) != 0)
            throw makeWriteError(target_, getErrnoMessage());
    };
    if (path_.parent_path() != target_) {
        movePath(path_, target_);
        isCommitted_ = true;
        return;
    }
    std::vector<Path> names;
    std::string commitList;
    for (const auto& entry : fs::directory_iterator(path_))
        commitList += names.emplace_back(entry.path().filename()).string() + '\n';
    std::ranges::partition(names, [&](const Path& name) { return name != lastFileName; });
    replaceFile(path_ / commitListName, commitList);
    for (const Path& name : names)
        movePath(path_ / name, target_ / name);
    isCommitted_ = true;
    std::error_code ignoredError;
    fs::remove_all(path_, ignoredError);
}

} // namespace oscilab
