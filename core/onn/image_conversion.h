#pragma once

#include "core/onn/network.h"

namespace oscilab::onn {

struct ImageSettings {
    enum class Conversion { Threshold, Average };

    Conversion conversion = Conversion::Threshold;
    double threshold = 0; ///< a fraction of the paper's luminance; 0 chooses it
};

Settings describeSettings(ImageSettings& settings);

/// Whether convertImage() separates the ink from the paper. Otherwise it only resamples.
bool separatesInk(Grid from, Grid to, const ImageSettings& settings);

/// Converts a photo, a scan or a graphic of size `from` to the grid `to`.
Phases convertImage(Grid from, Grid to, const RowReader& readRow, const ImageSettings& settings);

} // namespace oscilab::onn
