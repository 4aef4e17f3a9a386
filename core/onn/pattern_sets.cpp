#include "core/onn/pattern_sets.h"

#include "core/assets/assets.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <format>
#include <sstream>

namespace oscilab::onn {

PatternSet loadPatternSet(std::string_view name)
{
    const auto file = getResources().find(std::format("patterns/{}.txt", name));
    if (file == getResources().end())
        throw Error(std::format("Unknown pattern set \"{}\".", name),
                    std::format("The available sets are {}.", joinText(patternSetNames, ", ")));

    // A line "= name" starts an image.
    PatternSet set;
    std::istringstream lines{std::string(file->second)};
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("= ")) {
            set.images.push_back({line.substr(2)});
            set.grid.rowCount = 0;
        } else if (!set.images.empty() && !line.empty()) {
            set.grid = {set.grid.rowCount + 1, static_cast<int>(line.size())};
            for (const char symbol : line)
                set.images.back().phases.push_back(greySymbols.find(symbol));
        }
    }
    return set;
}

} // namespace oscilab::onn
