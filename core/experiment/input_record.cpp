#include "core/experiment/input_record.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

extern "C" {
#include <libavutil/hash.h>
}

namespace oscilab {
namespace {

constexpr std::size_t clipHashDigitCount = 16;

class Sha256 {
public:
    Sha256()
    {
        if (av_hash_alloc(&context_, "SHA256") < 0)
            throw std::bad_alloc();
        av_hash_init(context_);
    }
    ~Sha256() { av_hash_freep(&context_); }
    Sha256(const Sha256&) = delete;
    Sha256& operator=(const Sha256&) = delete;

    void addBytes(std::string_view bytes)
    {
        av_hash_update(context_, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    }

    std::string finishAsHex()
    {
        std::array<char, 65> digits{};
        av_hash_final_hex(context_, reinterpret_cast<std::uint8_t*>(digits.data()), digits.size());
        return digits.data();
    }

private:
    AVHashContext* context_ = nullptr;
};

std::string hashStream(std::ifstream stream, const Job& job)
{
    Sha256 hash;
    std::string buffer(1 << 16, '\0');
    while (stream.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
        hash.addBytes({buffer.data(), static_cast<std::size_t>(stream.gcount())});
        job.throwIfCancelled();
    }
    return hash.finishAsHex();
}

InputRecord recordDataSet(const std::string& role, const Path& path,
                          const std::vector<DataSetFile>& files, const Job& job)
{
    InputRecord record{role, path, {}, std::vector<ClipRecord>(files.size())};
    const Path root = is_directory(path) ? path : path.parent_path();
    parallelFor(std::ssize(files), job, "Hashing inputs", [&](std::ptrdiff_t i) {
        const Path name = files[i].path.lexically_proximate(root);
        // A lab skips and reports an unreadable clip, which hashes like an empty one.
        std::error_code ignored;
        record.clips[i] = {name.generic_string(), files[i].annotation,
                           hashStream(is_regular_file(files[i].path, ignored)
                                          ? std::ifstream(files[i].path, std::ios::binary)
                                          : std::ifstream(),
                                      job)};
    });
    Sha256 hash;
    for (ClipRecord& clip : record.clips) {
        hash.addBytes(std::format("{} {}\n", clip.hash, clip.annotation));
        clip.hash.resize(clipHashDigitCount);
    }
    record.hash = hash.finishAsHex();
    if (record.clips.size() > maxClipRecordCount)
        record.clips.clear();
    return record;
}

/// Such as: 2 clips added ("a.wav", "b.wav"). Empty if either record lists no clips.
std::string describeClipChanges(const InputRecord& stored, const InputRecord& current)
{
    if (stored.clips.empty() || current.clips.empty())
        return {};
    std::map<std::string, const ClipRecord*> unmatchedClips;
    for (const ClipRecord& clip : stored.clips)
        unmatchedClips[clip.name] = &clip;
    std::map<std::string_view, std::vector<std::string>> namesByChange;
    for (const ClipRecord& clip : current.clips) {
        const auto match = unmatchedClips.extract(clip.name);
        if (!match)
            namesByChange["added"].push_back(clip.name);
        else if (match.mapped()->hash != clip.hash)
            namesByChange["modified"].push_back(clip.name);
        else if (match.mapped()->annotation != clip.annotation)
            namesByChange["relabelled"].push_back(clip.name);
    }
    for (const std::string& name : unmatchedClips | std::views::keys)
        namesByChange["removed"].push_back(name);

    constexpr std::size_t maxNameCount = 3;
    std::vector<std::string> parts;
    parts.reserve(namesByChange.size());
    for (const auto& [change, names] : namesByChange)
        parts.push_back(std::format("{} {} {} (\"{}\"{})", names.size(),
                                    names.size() == 1 ? "clip" : "clips", change,
                                    joinText(names | std::views::take(maxNameCount), "\", \""),
                                    names.size() > maxNameCount ? ", ..." : ""));
    return ": " + (parts.empty() ? "the clips are in another order" : joinText(parts, "; "));
}

} // namespace

InputRecord recordInputFile(const std::string& role, const Path& path, const Job& job)
{
    std::error_code ignored;
    return {role, absolute(path),
            is_other(status(path, ignored)) ? "" : hashStream(openInputFile(path), job)};
}

std::vector<InputRecord> recordInputs(const ExperimentRunner& runner, const InputPaths& files,
                                      const Job& job)
{
    std::vector<InputRecord> records;
    for (const auto& [role, paths] : files) {
        for (const Path& path : paths) {
            const auto dataSetFiles = runner.listDataSetFiles(role, path);
            records.push_back(dataSetFiles ? recordDataSet(role, path, *dataSetFiles, job)
                                           : recordInputFile(role, path, job));
        }
    }
    return records;
}

InputPaths listActiveFiles(ExperimentRunner& runner)
{
    InputPaths files = runner.toExperiment().files;
    for (const std::string& key : getInactiveKeys(runner.getSettings()))
        files.erase(key);
    return files;
}

std::vector<std::string> describeInputChanges(std::span<const InputRecord> stored,
                                              std::span<const InputRecord> current)
{
    const auto formatName = [](const InputRecord& record) {
        return std::format("The input {}, \"{}\",", record.role,
                           record.path.lexically_normal().string());
    };
    std::vector<std::string> changes;
    std::vector<InputRecord> unmatched(stored.begin(), stored.end());
    for (const InputRecord& record : current) {
        const auto match = std::ranges::find(unmatched, record.role, &InputRecord::role);
        if (match == unmatched.end()) {
            changes.push_back(formatName(record) + " is new.");
            continue;
        }
        if (record.hash.empty() || match->hash.empty())
            changes.push_back(formatName(record) + " is or was a pipe, so it has no hash.");
        else if (record.hash != match->hash)
            changes.push_back(std::format("{} has changed{}.", formatName(record),
                                          describeClipChanges(*match, record)));
        unmatched.erase(match);
    }
    for (const InputRecord& record : unmatched)
        changes.push_back(formatName(record) + " is no longer used.");
    return changes;
}

} // namespace oscilab
