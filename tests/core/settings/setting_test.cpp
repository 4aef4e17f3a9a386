#include "core/settings/resolver.h"
#include "core/settings/setting.h"
#include "core/settings/settings_json.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

namespace oscilab::testing {
namespace {

struct LampSettings {
    enum class ColourTemperature { Warm, Cool };
    bool lit = false;
    int bulbCount = 3;
    double powerW = 0.1;
    ColourTemperature tint = ColourTemperature::Warm;

    bool operator==(const LampSettings&) const = default;
};

Settings describeSettings(LampSettings& lamp)
{
    return {{{"lit"}, lamp.lit},
            {{"bulbs"}, lamp.bulbCount, 1, 8},
            {{"power", "Power", "W"}, lamp.powerW, 0, 60},
            {{"tint"}, lamp.tint, {"warm", "cool"}}};
}

} // namespace

class SettingTest : public QObject {
    Q_OBJECT

private slots:
    void roundTripsThroughJson()
    {
        LampSettings saved{true, 8, 1.0 / 3, LampSettings::ColourTemperature::Cool};
        LampSettings loaded;
        resolveSettings(describeSettings(loaded),
                        Json::parse(serialiseJson(toJson(describeSettings(saved)))));
        QVERIFY(loaded == saved);
    }

    void reportsKeyOfInvalidValue()
    {
        LampSettings lamp;
        const Settings settings = describeSettings(lamp);
        OSCILAB_VERIFY_THROWS("Invalid value 2.5 for \"bulbs\"", settings[1].parseValue("2.5"));
        OSCILAB_VERIFY_THROWS("0 to 60 W", settings[2].parseValue("61"));
        OSCILAB_VERIFY_THROWS("Invalid value nan for \"power\"", settings[2].parseValue("nan"));
        OSCILAB_VERIFY_THROWS("warm|cool", resolveSettings(settings, {{"tint", 1}}));
        OSCILAB_VERIFY_THROWS("Unknown setting \"bulb\"", resolveSettings(settings, {{"bulb", 1}}));
        QVERIFY(lamp == LampSettings());
    }
};

OSCILAB_TEST(SettingTest)

} // namespace oscilab::testing

#include "setting_test.moc"
