#pragma once

#include "app/booth/glow.h"
#include "core/math/matrix.h"

namespace oscilab::gui {

/// Concentric rings that move outwards. Each ring is one frame; its thickness and colour in each
/// direction encode the response of one virtual node.
class RadialResponsePlot {
public:
    static constexpr int ringCount = 20;

    RadialResponsePlot();

    /// Animates `responses`, indexed [frame][node] with values in [0, 1], until they fill the disc.
    void playResponses(const Matrix& responses);
    /// Returns to the idle animation, which follows the `level` passed to advanceTime().
    void resetToIdle();
    void advanceTime(double seconds, double level);

    /// Fraction of the response animation that has played, in [0, 1].
    double getProgress() const { return 1 - (std::ssize(pendingRings_) - phase_) / ringCount; }

    void drawPlot(QPainter& painter, const QRectF& area);

private:
    static constexpr int directionCount = 1024;
    using Ring = std::array<std::uint8_t, directionCount>;

    struct PolarCoordinate {
        std::uint16_t radius; ///< from the hub, in 1/256 of the ring spacing
        std::uint16_t direction;
    };

    Ring makeLevelRing(double level) const;
    void buildPolarLookup(int side);

    std::vector<Ring> displayedRings_; ///< from the centre outwards
    std::vector<Ring> pendingRings_;   ///< consumed from the back
    bool playing_ = false;
    double phase_ = 0; ///< ring offset, as a fraction of the ring spacing
    double time_ = 0;
    std::vector<PolarCoordinate> polarLookup_;
    GlowLayer layer_;
};

} // namespace oscilab::gui
