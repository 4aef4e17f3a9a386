#include "app/gui/shell/curve_preview.h"

#include "app/gui/shell/import_preview.h"
#include "core/reservoir/measured_curve.h"
#include "core/settings/resolver.h"

#include <nlohmann/json.hpp>

#include <format>

namespace oscilab::gui {
namespace {

const std::vector<std::string> curveKeys{
    "curve-input",     "curve-input-unit", "curve-response", "curve-response-unit",
    "relaxation-time", "encoding",         "curve-sheet"};

struct CurveSource {
    Path path;
    CurveImport curveImport;
    TableOptions table;
    std::string relaxationTime; ///< empty to take it from the file
    Device device;

    Settings getSettings()
    {
        return addFileSettings({{{"relaxation-time", "Time constant", "ns",
                                  "The device's relaxation time, if the file does not give it."},
                                 relaxationTime}});
    }

    Settings addFileSettings(const Settings& settings)
    {
        return addCurveSettings(concatSettings({settings, describeSettings(table)}), path,
                                curveImport, table.encoding, device);
    }

    Json getValues()
    {
        Json values = Json::object();
        for (const std::string& key : curveKeys)
            values[key] = getSetting(getSettings(), key).formatValue();
        if (relaxationTime.empty())
            values.erase("relaxation-time");
        return values;
    }
};

} // namespace

void showCurvePreview(QWidget* parent, const Path& path,
                      const std::function<void(const Json&)>& onAccepted)
{
    showImportPreview<CurveSource>(
        parent,
        {.path = path,
         .config = {path},
         .keys = curveKeys,
         .readPreview =
             [](const CurveSource& source) {
                 return PreviewTable::fromReader(TableReader(
                     source.path, {source.table.encoding, source.curveImport.options.sheet, true}));
             },
         .importFile =
             [path](CurveSource& source) {
                 resolveSettings(source.addFileSettings(describeSettings(source.device.stno)),
                                 source.getValues(), {{"curve", {path}}});
                 return std::format("{}\nThe relaxation time is {:g} ns.",
                                    formatImportReport(source.curveImport.report),
                                    source.device.stno.relaxationTimeNs);
             },
         .onAccepted = [onAccepted](CurveSource source) { onAccepted(source.getValues()); }});
}

} // namespace oscilab::gui
