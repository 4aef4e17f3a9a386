#include "core/reservoir/normal_table.h"

#include "core/base/random.h"
#include "core/math/matrix.h"

namespace oscilab {

const NormalTable& getNormalTable()
{
    static const NormalTable table = [] {
        alignas(16) NormalTable values; // Eigen's order of summation depends on the alignment
        RandomGenerator random(1);
        for (std::size_t i = 0; i < values.size(); i += 2)
            values[i + 1] = -(values[i] = static_cast<float>(random.sampleNormal()));
        Eigen::Map<RowVector> valueVector(values.data(), std::ssize(values));
        valueVector *= std::sqrt(static_cast<float>(values.size())) / valueVector.norm();
        return values;
    }();
    return table;
}

} // namespace oscilab
