#include "app/gui/shell/data_set_preview.h"

#include "app/gui/shell/import_preview.h"
#include "core/speech/manifest.h"

namespace oscilab::gui {
namespace {

struct DataSetImport {
    Path path;
    speech::DataSetSettings settings;

    Settings getSettings()
    {
        return describeSettings(settings, [this] { return std::vector{path}; });
    }
};

PreviewTable readManifestPreview(const DataSetImport& source)
{
    return PreviewTable::fromReader(
        TableReader(source.path, makeManifestOptions(source.path, source.settings)));
}

/// Samples the clips evenly, so that the rows show several words and speakers.
PreviewTable readDirectoryPreview(const DataSetImport& source)
{
    const std::vector<speech::Clip> clips = speech::findClips({&source.path, 1}, source.settings);
    PreviewTable table;
    for (const char* header : {"File", "Word", "Speaker"})
        table.columns.push_back(
            {.index = table.columns.size(), .header = header, .type = ColumnType::Text});
    for (std::size_t i = 0; i < clips.size(); i += clips.size() / PreviewTable::maxRowCount + 1)
        table.rows.push_back(
            {clips[i].file.lexically_relative(source.path), clips[i].label, clips[i].speaker});
    return table;
}

} // namespace

void showDataSetPreview(QWidget* parent, const Path& path, bool isDirectory,
                        const std::function<void(const speech::DataSetSettings&)>& onAccepted)
{
    using Keys = std::vector<std::string>;
    showImportPreview<DataSetImport>(
        parent,
        {.path = path,
         .config = {path},
         .keys = isDirectory
                     ? Keys{"pattern"}
                     : Keys{"file-column", "label-column", "speaker-column", "encoding", "sheet"},
         .readPreview = isDirectory ? readDirectoryPreview : readManifestPreview,
         .importFile =
             [](const DataSetImport& source) {
                 return formatDataSetReport(listDataSets({&source.path, 1}, source.settings).report,
                                            "\n");
             },
         .onAccepted = [onAccepted](const DataSetImport& source) { onAccepted(source.settings); }});
}

} // namespace oscilab::gui
