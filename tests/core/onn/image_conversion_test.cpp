#include "core/base/random.h"
#include "core/onn/image_conversion.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace oscilab::testing {
namespace {

/// Converts a 400 x 400 image to a 20 x 20 pattern. `getLuminance` takes a row and a column.
onn::Pattern convertPhoto(const std::function<double(int, int)>& getLuminance,
                          const onn::ImageSettings& settings = {})
{
    RandomGenerator random(1);
    const auto readRow = [&](int row, std::span<std::uint8_t> bytes) {
        for (int column = 0; column < std::ssize(bytes); ++column)
            bytes[column] = static_cast<std::uint8_t>(
                std::clamp(getLuminance(row, column) + 2 * random.sampleNormal(), 0.0, 255.0));
    };
    return onn::toPattern(onn::convertImage({400, 400}, {20, 20}, readRow, settings));
}

/// A "T" whose strokes are two pixels wide.
bool isOnThinStroke(int row, int column)
{
    return (row / 2 == 45 && column >= 80 && column < 320) ||
           (column / 2 == 105 && row >= 90 && row < 340);
}

onn::Pattern makeLetterPattern(std::int8_t ink)
{
    onn::Pattern pattern(400, static_cast<std::int8_t>(-ink));
    std::fill_n(&pattern[4 * 20 + 4], 12, ink);
    for (int row = 4; row < 17; ++row)
        pattern[row * 20 + 10] = ink;
    return pattern;
}

} // namespace

class ImageConversionTest : public QObject {
    Q_OBJECT

private slots:
    void keepsThinStrokesInUnevenLight()
    {
        const auto getPencilLuminance = [](int row, int column) {
            const double light = 190 - 0.2 * row - 0.05 * column;
            return light * (isOnThinStroke(row, column) ? 0.65 : 1);
        };
        QCOMPARE(convertPhoto(getPencilLuminance), makeLetterPattern(-1));
        QCOMPARE(convertPhoto(getPencilLuminance, {.threshold = 0.5}), onn::Pattern(400, 1));
        QCOMPARE(convertPhoto(
                     [](int row, int column) { return isOnThinStroke(row, column) ? 220 : 40; }),
                 makeLetterPattern(1));
    }

    void findsNoInkOnBlankPaper()
    {
        QCOMPARE(convertPhoto([](int row, int) { return 170 - 0.2 * row; }), onn::Pattern(400, 1));
    }

    void keepsLargeShapes()
    {
        const onn::Pattern pattern =
            convertPhoto([](int row, int) { return row < 180 ? 20 : 200; });
        QCOMPARE(std::ranges::count(pattern, -1), 180);
    }

    void keepsGreyLevelsOfEnlargedPattern()
    {
        const onn::Phases phases{0, 8, 0, 4, 0, 2, 0, 6, 0};
        const onn::Phases enlarged = onn::rescalePhases(phases, {3, 3}, {30, 30});
        const auto readRow = [&](int row, std::span<std::uint8_t> bytes) {
            std::ranges::transform(std::span(enlarged).subspan(30 * row, 30), bytes.begin(),
                                   onn::toLuminance);
        };
        QVERIFY(onn::convertImage({30, 30}, {3, 3}, readRow, {}) == phases);
    }
};

OSCILAB_TEST(ImageConversionTest)

} // namespace oscilab::testing

#include "image_conversion_test.moc"
