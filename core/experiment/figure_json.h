#pragma once

#include "core/plot/figure.h"
#include "core/settings/settings_json.h"

// A figure as a saved run stores it.
namespace oscilab {

Json serialiseFigure(const Figure& figure);

/// Throws an Error that names any invalid key.
Figure parseFigureJson(const Json& object);

} // namespace oscilab
