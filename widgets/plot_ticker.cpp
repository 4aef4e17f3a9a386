#include "widgets/plot_ticker.h"

namespace oscilab {
namespace {

QVector<double> listLogTicks(const QCPRange& range, std::initializer_list<double> mantissas,
                             int decadeStride)
{
    QVector<double> ticks;
    for (int exponent = qFloor(std::log10(range.lower)); exponent <= qCeil(std::log10(range.upper));
         ++exponent)
        for (const double mantissa : mantissas)
            if (const double tick = mantissa * std::pow(10.0, exponent);
                exponent % decadeStride == 0 && range.contains(tick))
                ticks << tick;
    return ticks;
}

} // namespace

PlotTicker::PlotTicker(Scale scale, int tickCount) : scale_(scale)
{
    setTickCount(tickCount);
}

double PlotTicker::getTickStep(const QCPRange& range)
{
    const double step = QCPAxisTicker::getTickStep(range);
    return scale_ == Scale::Integer ? std::max(1.0, std::floor(step)) : step;
}

QVector<double> PlotTicker::createTickVector(double tickStep, const QCPRange& range)
{
    if (scale_ != Scale::Logarithmic || range.lower <= 0)
        return QCPAxisTicker::createTickVector(tickStep, range);
    const int maxTickCount = std::max(4, tickCount() * 3 / 2);
    QVector<double> ticks = listLogTicks(range, {1, 2, 5}, 1);
    if (ticks.size() < 3) // less than a decade, where the scale is nearly linear
        return QCPAxisTicker::createTickVector(tickStep, range);
    if (ticks.size() > maxTickCount)
        ticks = listLogTicks(range, {1, 3}, 1);
    for (int decadeStride = 1; ticks.size() > maxTickCount; ++decadeStride)
        ticks = listLogTicks(range, {1}, decadeStride);
    return ticks;
}

} // namespace oscilab
