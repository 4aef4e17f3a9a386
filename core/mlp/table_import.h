#pragma once

#include "core/mlp/perceptron.h"
#include "core/mlp/table_schema.h"

namespace oscilab::mlp {

/// The encoded examples of a table, in its row order.
struct ImportedExamples {
    Matrix inputs;
    Matrix targets;
    std::shared_ptr<const TableSchema> schema;
    std::vector<ImportReport> reports; ///< one per file
};

/// Reads the table of `settings`, and its targets file if any. Rows with a missing value are left
/// out and reported. If `initialNetwork` is given, its columns and encodings are used.
ImportedExamples importExamples(const TrainingSettings& settings, const Perceptron* initialNetwork);

struct ImportedInputs {
    Matrix inputs;
    ImportReport report;
};

/// Reads the inputs of `network` from `path`: the columns `selectors` if it is not empty, otherwise
/// by name if both have names, otherwise by position.
ImportedInputs importInputs(const Path& path, const TableOptions& options,
                            const std::string& selectors, const Perceptron& network);

} // namespace oscilab::mlp
