#include "widgets/colour_map.h"

#include <QList>

#include <algorithm>
#include <array>

namespace oscilab {
namespace {

constexpr int tableSize = 256;

QList<QRgb> interpolateStops(const QList<QRgb>& stops)
{
    QList<QRgb> table;
    for (int i = 0; i < tableSize; ++i) {
        const double position = i * static_cast<double>(stops.size() - 1) / (tableSize - 1);
        const auto lowerIndex = std::min(static_cast<qsizetype>(position), stops.size() - 2);
        const auto blendChannel = [&](int (*channel)(QRgb)) {
            return qRound(std::lerp(channel(stops[lowerIndex]), channel(stops[lowerIndex + 1]),
                                    position - static_cast<double>(lowerIndex)));
        };
        table << qRgb(blendChannel(qRed), blendChannel(qGreen), blendChannel(qBlue));
    }
    return table;
}

} // namespace

const QList<QRgb>& getColourTable(ColourMap map)
{
    // Viridis and magma are by N. Smith and S. van der Walt (CC0), sampled at nine points.
    static const std::array tables{
        interpolateStops({0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962,
                          0xaddc30, 0xfde725}),
        interpolateStops({0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961,
                          0xfec488, 0xfcfdbf}),
        interpolateStops({0x1c4f8f, 0x4a8fc4, 0xa9cde3, 0xf4f4f2, 0xf3bb9c, 0xd4664f, 0x96202b}),
        interpolateStops({0xf1edf1, 0x9db9cd, 0x6079bc, 0x553390, 0x221029, 0x7a2452, 0xb3574f,
                          0xd0a58b, 0xf1edf1})};
    return tables[static_cast<std::size_t>(map)];
}

QColor sampleColourMap(ColourMap map, double position)
{
    return getColourTable(
        map)[position > 0 ? qRound(std::min(position, 1.0) * (tableSize - 1)) : 0];
}

} // namespace oscilab
