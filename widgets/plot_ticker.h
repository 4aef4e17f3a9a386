#pragma once

#include <qcustomplot.h>

namespace oscilab {

/// Places ticks at round numbers.
class PlotTicker : public QCPAxisTicker {
public:
    enum class Scale {
        Linear,
        Integer,
        Logarithmic, ///< 1, 2 and 5 times a power of ten, or fewer if those would crowd the axis
    };

    PlotTicker(Scale scale, int tickCount);

protected:
    double getTickStep(const QCPRange& range) override;
    QVector<double> createTickVector(double tickStep, const QCPRange& range) override;

private:
    Scale scale_;
};

} // namespace oscilab
