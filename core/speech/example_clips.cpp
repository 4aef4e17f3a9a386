#include "core/speech/example_clips.h"

#include "core/assets/assets.h"
#include "core/io/file_descriptor.h"

namespace oscilab::speech {

ClipSource::ClipSource(const Path& source) : source_(source)
{
    if (!source.empty())
        return;
    source_ = extractionDirectory_.emplace().getPath();
    for (const auto& [name, bytes] : getResources())
        if (name.starts_with("examples/digits/") &&
            !(std::ofstream(source_ / Path(name).filename(), std::ios::binary)
              << bytes << std::flush))
            throw makeWriteError(source_, getErrnoMessage());
}

ClipListing ClipSource::listDataSet(const DataSetSettings& settings) const
{
    return listDataSets({&source_, 1}, extractionDirectory_ ? DataSetSettings() : settings);
}

} // namespace oscilab::speech
