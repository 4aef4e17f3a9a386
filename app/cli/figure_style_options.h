#pragma once

#include "app/cli/command.h"
#include "core/plot/figure.h"
#include "core/plot/figure_style.h"

#include <span>

namespace oscilab::cli {

/// The values of `--figure-style`.
class FigureStyleOptions {
public:
    void addOptionTo(Command& command);

    bool isGiven() const { return !overrides_.empty(); }

    /// Returns `styles` with the options applied. Throws a UsageError for one that names none of
    /// `figures`, or has no effect on its figure.
    FigureStyles applyOverrides(FigureStyles styles, std::span<const Figure> figures) const;

private:
    struct StyleOverride {
        std::string figureName; ///< empty for the first figure
        std::string key;
        std::string text;
    };

    std::vector<StyleOverride> overrides_;
};

/// Prints a warning for each figure from which a logarithmic scale omits values.
void warnAboutOmittedValues(const FigureStyles& styles, std::span<const Figure> figures);

} // namespace oscilab::cli
