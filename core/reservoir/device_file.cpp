#include "core/reservoir/device_file.h"

#include "core/io/document_reader.h"
#include "core/io/json_file.h"
#include "core/reservoir/measured_curve.h"
#include "core/settings/resolver.h"

namespace oscilab {

Json describeDeviceParameters(Device device)
{
    Settings settings = omitSettings(describeSettings(device),
                                     {"feedback", "feedback-offset", "device-noise", "adc-bits"});
    std::erase_if(settings, [](const Setting& setting) {
        return !setting.isActive() && setting.getMetadata().key != "relaxation-time";
    });
    return toJson(settings);
}

void saveDeviceFile(const Path& path, const Device& device)
{
    Json object = makeVersionedJson(formats::device);
    object["settings"] = describeDeviceParameters(device);
    if (!device.curve.relaxationNs.empty())
        object["curve"] = {{"input-mv", device.curve.inputMv},
                           {"response", device.curve.response},
                           {"relaxation-ns", device.curve.relaxationNs}};
    writeFile(path, formatIndentedJson(object));
}

void applyDeviceFile(const Path& path, Device& device)
{
    const Json object = parseJson(readFile(path, 16 << 20), path.string());
    withFileContext(path.string(), [&] {
        checkJsonFormat(object, formats::device);
        const DocumentReader reader(object, "device file",
                                    {"format", "version", "settings", "curve"});
        resolveSettings(describeSettings(device), reader.getObject("settings"));
        if (!reader.hasKey("curve"))
            return;
        const DocumentReader curve(reader.getObject("curve"), "curve",
                                   {"input-mv", "response", "relaxation-ns"});
        const MeasuredCurve columns{curve.getValue<std::vector<float>>("input-mv"),
                                    curve.getValue<std::vector<float>>("response"),
                                    curve.getValue<std::vector<float>>("relaxation-ns")};
        if (columns.response.size() != columns.inputMv.size() ||
            columns.relaxationNs.size() != columns.inputMv.size())
            reader.throwKeyError("curve", "must have three lists of equal length");
        device.curve = decodeCurve(encodeCurve(columns)); // which validates it
    });
}

} // namespace oscilab
