#pragma once

#include "core/experiment/saved_run.h"

namespace oscilab {

/// How a repeated run differs from the saved one. Each entry is a sentence.
struct RepeatComparison {
    std::vector<std::string> resultChanges;
    std::vector<std::string> inputChanges;
    std::vector<std::string> settingChanges; ///< including the engine and the Oscilab version
    bool lacksInputHashes = false; ///< the saved run has input files, but predates their hashes

    /// The outcome, then one line per change.
    std::string formatReport() const;
};

/// Results that agree to one part in a million are equal. Two sweeps over the same grid are
/// compared by the means in their first figure.
RepeatComparison compareRepeat(const SavedRun& stored, const SavedRun& repeated);

} // namespace oscilab
