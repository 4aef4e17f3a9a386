#include "core/data_lab/classify.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/data_lab/sequence_files.h"
#include "core/math/parallel.h"
#include "core/nn/network.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <map>
#include <numbers>
#include <numeric>
#include <ranges>
#include <set>

namespace oscilab {
namespace {

using Indices = std::vector<Index>;

struct SequenceSet {
    std::vector<data::SequenceFile> files;
    std::vector<data::Samples> sequences;
    std::vector<std::string> columnNames;
};

/// Noisy sine, square and sawtooth waves of random period and phase, which no linear readout
/// separates.
SequenceSet generateWaveforms()
{
    constexpr std::array labels{"sine", "square", "sawtooth"};
    RandomGenerator random(1);
    SequenceSet set{.columnNames = {"signal"}};
    for (int index = 0; index < 240; ++index) {
        set.files.push_back({.label = labels[index % 3]});
        const double period = random.sampleUniform(8, 20);
        double turns = random.sampleUniform();
        for (double& value : set.sequences.emplace_back(100, 1).reshaped()) {
            turns = std::fmod(turns + 1 / period, 1);
            const std::array waves{std::numbers::sqrt2 * std::sin(2 * std::numbers::pi * turns),
                                   turns < 0.5 ? 1.0 : -1.0, std::numbers::sqrt3 * (2 * turns - 1)};
            value = waves[index % 3] + 0.3 * random.sampleNormal();
        }
    }
    return set;
}

SequenceSet readSequenceSet(const ClassifyConfig& config, const Job& job)
{
    if (config.dataPath.empty())
        return generateWaveforms();
    SequenceSet set{data::listSequenceFiles(config.dataPath, config.table.encoding)};
    // The first file names the columns, so that every file gives the same ones.
    const TableReader first(set.files[0].path, config.table);
    const std::string& list =
        config.stateColumns.empty() ? config.inputColumns : config.stateColumns;
    set.columnNames = data::readColumnGroups(first,
                                             {list.empty() ? data::findSignalColumns(first)
                                                           : data::parseColumnList(first, list)},
                                             {})
                          .groups[0]
                          .names;
    set.sequences.resize(set.files.size());
    parallelFor(std::ssize(set.files), job, "Reading sequences", [&](Index index) {
        set.sequences[index] = data::readModelInputs({.inputNames = set.columnNames},
                                                     set.files[index].path, config.table, {})
                                   .groups[0]
                                   .values;
    });
    return set;
}

struct SequenceSplit {
    Indices training;
    Indices heldOut;
};

std::set<std::string> collectGroups(const SequenceSet& set, const Indices& indices)
{
    return indices | std::views::transform([&](Index index) { return set.files[index].group; }) |
           std::ranges::to<std::set>();
}

/// Holds out whole groups, or the last sequences of each class.
SequenceSplit splitSequences(const SequenceSet& set, const Indices& indices, bool isByGroup,
                             double fraction, int seed)
{
    const auto countHeldOut = [fraction](std::size_t count) {
        return std::min<Index>(
            std::max<Index>(std::lround(fraction * static_cast<double>(count)), 1),
            static_cast<Index>(count) - 1);
    };
    std::set<Index> heldOut;
    if (isByGroup) {
        auto groups = std::ranges::to<std::vector>(collectGroups(set, indices));
        RandomGenerator(seed).shuffleRange(groups);
        const std::set<std::string> heldOutGroups(groups.begin(),
                                                  groups.begin() + countHeldOut(groups.size()));
        for (const Index index : indices)
            if (heldOutGroups.contains(set.files[index].group))
                heldOut.insert(index);
    } else {
        std::map<std::string, Indices> classes;
        for (const Index index : indices)
            classes[set.files[index].label].push_back(index);
        for (const Indices& members : classes | std::views::values)
            heldOut.insert(members.end() - countHeldOut(members.size()), members.end());
    }
    SequenceSplit split;
    for (const Index index : indices)
        (heldOut.contains(index) ? split.heldOut : split.training).push_back(index);
    if (split.heldOut.empty())
        throw Error(
            "There are too few sequences to hold some out.",
            "Provide at least three of each class and, to split by group, at least two groups.");
    return split;
}

/// The mean of each feature over each of the model's segments of `sequence`.
RowVector poolFeatures(const data::TrainedReservoir& model, const data::Samples& sequence,
                       const Backend& backend, Index noiseStream)
{
    const Matrix inputs = model.inputScaling.scaleRows(sequence);
    const Index length = inputs.rows();
    data::ReservoirStream stream(model.reservoir, backend, noiseStream);
    Eigen::MatrixXd means =
        Eigen::MatrixXd::Zero(model.reservoir.getFeatureCount(), model.segmentCount);
    for (Index first = 0; first < length; first += stream.rowsPerChunk) {
        const Matrix features = stream.pushRows(
            inputs.middleRows(first, std::min(stream.rowsPerChunk, length - first)));
        for (Index segment = 0; segment < model.segmentCount; ++segment) {
            const Index begin = length * segment / model.segmentCount;
            const Index end = std::max(length * (segment + 1) / model.segmentCount, begin + 1);
            for (Index row = std::max(begin, first); row < std::min(end, first + features.rows());
                 ++row)
                means.col(segment) += features.row(row - first).cast<double>() *
                                      (1.0 / static_cast<double>(end - begin));
        }
    }
    return means.reshaped().cast<float>();
}

/// Fits and scores readouts for the sequences of one set.
class SequenceTrainer {
public:
    SequenceTrainer(const SequenceSet& set, const std::vector<std::string>& labels,
                    const Backend& backend, const Job& job)
        : set_(set),
          targets_(Matrix::Zero(std::ssize(set.files), std::ssize(labels))),
          backend_(backend),
          job_(job)
    {
        for (Index index = 0; index < targets_.rows(); ++index)
            targets_(index, std::ranges::find(labels, set.files[index].label) - labels.begin()) = 1;
    }

    struct Trial {
        float squaredError = HUGE_VALF;
        double penalty = 0;
        Matrix outputs; ///< for the held-out sequences
    };

    /// Sets the readout of `model` to the one of `penalties` with the least held-out error.
    Trial fitReadout(data::TrainedReservoir& model, const SequenceSplit& split,
                     const std::vector<double>& penalties) const
    {
        data::Readout readout;
        const Matrix features = computeFeatures(model, split.training);
        readout.fitScaling(features);
        RidgeRegression ridge(features.rows(), features.cols(), targets_.cols());
        ridge.addBatch(readout.scaleFeatures(features), targets_(split.training, Eigen::all));
        const Matrix heldOutFeatures = readout.scaleFeatures(computeFeatures(model, split.heldOut));
        Trial best{.penalty = penalties[0]};
        for (const double penalty : penalties) {
            std::optional<LinearMap> map = ridge.solveWeights(penalty);
            if (!map)
                continue;
            readout.map = std::move(*map);
            const Matrix outputs = readout.computeOutputs(heldOutFeatures);
            if (const float error = (outputs - targets_(split.heldOut, Eigen::all)).squaredNorm();
                error < best.squaredError) {
                best = {error, penalty, outputs};
                model.readout = readout;
            }
        }
        return best;
    }

    Matrix countConfusions(const Trial& trial, const Indices& heldOut) const
    {
        if (trial.outputs.size() == 0)
            throw Error("The readout cannot be solved.",
                        "Increase \"penalty\", and check that the sequences vary.");
        Matrix counts = Matrix::Zero(targets_.cols(), targets_.cols());
        for (Index row = 0; row < trial.outputs.rows(); ++row)
            ++counts(nn::findArgmax(targets_.row(heldOut[row])),
                     nn::findArgmax(trial.outputs.row(row)));
        return counts;
    }

private:
    Matrix computeFeatures(const data::TrainedReservoir& model, const Indices& indices) const
    {
        Matrix features(std::ssize(indices),
                        model.reservoir.getFeatureCount() * model.segmentCount);
        if (std::min(features.rows(), features.cols()) > maxReadoutDimension)
            throw Error(std::format("A readout is limited to {} sequences or features.",
                                    maxReadoutDimension),
                        "Use fewer \"nodes\" or \"segments\".");
        parallelFor(features.rows(), [&](Index row) {
            job_.throwIfCancelled();
            features.row(row) =
                poolFeatures(model, set_.sequences[indices[row]], backend_, indices[row]);
        });
        return features;
    }

    const SequenceSet& set_;
    Matrix targets_;
    const Backend& backend_;
    const Job& job_;
};

data::ColumnScaling fitSequenceScaling(const SequenceSet& set, const Indices& indices)
{
    Index rowCount = 0;
    for (const Index index : indices)
        rowCount += set.sequences[index].rows();
    data::Samples rows(rowCount, std::ssize(set.columnNames));
    for (const Index index : indices)
        rows.middleRows(rowCount -= set.sequences[index].rows(), set.sequences[index].rows()) =
            set.sequences[index];
    return data::ColumnScaling::fitToRows(rows);
}

} // namespace

Settings ClassifyConfig::getSettings()
{
    const Settings tableSettings =
        withCondition(concatSettings({{{{"columns", "Columns", "",
                                         "The columns that drive the device. By default, every "
                                         "column of numbers but the time."},
                                        inputColumns},
                                       {{"states", "Measured states", "",
                                         "Columns that hold a physical system's states, which then "
                                         "replace the simulated device."},
                                        stateColumns}},
                                      describeSettings(table)}),
                      "with a data set", [this] { return !dataPath.empty(); });
    Settings all = concatSettings(
        {{{{"data", "Data set", "",
            "A directory of labelled tables, or a manifest; without it, generated waveforms."},
           dataPath},
          {{"split", "Split", "",
            "Hold out whole groups, or the last sequences of each class (time). auto uses groups "
            "if there are several."},
           split,
           {"auto", "group", "time"}},
          {{"segments", "Segments", "",
            "The number of parts of a sequence over which the states are averaged."},
           segmentCount,
           1,
           32},
          {{"test-fraction", "Test fraction", "",
            "The part of the groups or the sequences that is held out.", true},
           testFraction,
           0.01,
           0.9}},
         reservoir.getSettings(tableSettings, table.encoding)});
    addCondition(all, {"nodes", "tune", "device", "node-length", "columns"},
                 "without measured states", [this] { return stateColumns.empty(); });
    return all;
}

std::vector<MetricDescriptor> ClassifyConfig::getMetrics() const
{
    return {{"accuracy", "Accuracy", true},
            {"baseline", "Accuracy with no reservoir", true},
            {"linear_baseline", "Accuracy of a linear readout of 32 rows", true}};
}

std::optional<std::vector<DataSetFile>> ClassifyConfig::listDataSetFiles(const std::string& role,
                                                                         const Path& path) const
{
    if (role != "data")
        return std::nullopt;
    std::vector<DataSetFile> files;
    for (const auto& [file, label, group] : data::listSequenceFiles(path, table.encoding))
        files.push_back({file, std::format("{}\n{}", label, group)});
    return files;
}

ClassifyResult run(const ClassifyConfig& config, const Backend& backend, const Job& job,
                   const RunOptions& options)
{
    const auto set = options.cache->getOrCompute(
        "sequences",
        makeCacheKey(selectSettings(ClassifyConfig(config).getSettings(),
                                    {"columns", "states", "encoding", "sheet"}),
                     {config.dataPath}),
        [&] { return readSequenceSet(config, job); });
    const auto labels = set->files | std::views::transform(&data::SequenceFile::label) |
                        std::ranges::to<std::set>() | std::ranges::to<std::vector>();
    if (labels.size() < 2 || labels.size() > 1000)
        throw Error(std::format("The number of classes is {}.", labels.size()),
                    "Provide 2 to 1000.");
    Indices all(set->files.size());
    std::ranges::iota(all, 0);
    const bool isByGroup =
        config.split == ClassifyConfig::Split::Group ||
        (config.split == ClassifyConfig::Split::Automatic && collectGroups(*set, all).size() > 1);
    const int seed = config.reservoir.seed;
    const SequenceSplit test = splitSequences(*set, all, isByGroup, config.testFraction, seed);
    Indices tuningIndices = test.training;
    constexpr std::size_t maxTuningCount = 2000;
    RandomGenerator(seed).shuffleRange(tuningIndices);
    tuningIndices.resize(std::min(tuningIndices.size(), maxTuningCount));
    std::ranges::sort(tuningIndices);
    const SequenceSplit validation =
        splitSequences(*set, tuningIndices,
                       isByGroup && collectGroups(*set, tuningIndices).size() > 1, 0.25, seed);

    ClassifyResult result{.model = {.inputNames = set->columnNames,
                                    .inputScaling = fitSequenceScaling(*set, test.training),
                                    .outputNames = labels,
                                    .segmentCount = config.segmentCount}};
    result.splitDescription =
        isByGroup
            ? std::format("The {} test sequences are those of {} of the {} groups.",
                          test.heldOut.size(), collectGroups(*set, test.heldOut).size(),
                          collectGroups(*set, all).size())
            : std::format("The {} test sequences are the last of each class.", test.heldOut.size());
    const SequenceTrainer trainer(*set, labels, backend, job);
    const std::vector allPenalties{10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4};
    const auto testModel = [&](data::TrainedReservoir& model, double penalty) {
        return trainer.countConfusions(trainer.fitReadout(model, test, {penalty}), test.heldOut);
    };
    const auto toAccuracy = [](const Matrix& counts) {
        return double{counts.trace()} / counts.sum();
    };
    const Index inputCount = std::ssize(set->columnNames);
    const auto testLinearModel = [&](int segmentCount) {
        data::TrainedReservoir model = result.model;
        model.reservoir = data::makeDelayLine(inputCount, 1);
        model.segmentCount = segmentCount;
        return toAccuracy(
            testModel(model, trainer.fitReadout(model, validation, allPenalties).penalty));
    };
    result.baseline = testLinearModel(config.segmentCount);
    result.linearBaseline = testLinearModel(32);

    const bool hasMeasuredStates = !config.stateColumns.empty();
    const std::vector<data::Drive> drives =
        hasMeasuredStates ? std::vector<data::Drive>(1) : config.reservoir.listDrives();
    const std::vector penalties =
        config.reservoir.penalty > 0 ? std::vector{config.reservoir.penalty} : allPenalties;
    const auto selectDrive = [&](const data::Drive& drive) {
        result.model.reservoir = hasMeasuredStates
                                     ? data::makeDelayLine(inputCount, 1)
                                     : config.reservoir.makeReservoir(inputCount, drive);
    };
    float minError = HUGE_VALF;
    result.penalty = penalties[0];
    for (std::size_t index = 0; index < drives.size(); ++index) {
        job.reportProgress("Tuning",
                           static_cast<double>(index) / static_cast<double>(drives.size()));
        selectDrive(drives[index]);
        if (const auto trial = trainer.fitReadout(result.model, validation, penalties);
            trial.squaredError <= minError) {
            minError = trial.squaredError;
            result.drive = drives[index];
            result.penalty = trial.penalty;
        }
    }
    selectDrive(result.drive);
    result.confusion = testModel(result.model, result.penalty);
    result.accuracy = toAccuracy(result.confusion);
    return result;
}

ExperimentResult summariseResult(const ClassifyConfig& config, const ClassifyResult& classification,
                                 const RunOptions& options)
{
    const data::TrainedReservoir& model = classification.model;
    ExperimentResult result{
        {{"accuracy", classification.accuracy},
         {"baseline", classification.baseline},
         {"linear_baseline", classification.linearBaseline}},
        std::format("Accuracy {:.1f} %, against {:.1f} % with no reservoir and {:.1f} % with a "
                    "linear readout of 32 "
                    "rows. {}",
                    100 * classification.accuracy, 100 * classification.baseline,
                    100 * classification.linearBaseline, classification.splitDescription)};
    if (model.reservoir.getNodeCount() > 0)
        result.summary += std::format(
            " It used {}.", formatChosenSettings(classification.drive, classification.penalty));
    if (model.reservoir.device.isMirrored())
        result.summary += std::string(" ") + mirrorNotice;
    result.summary += config.dataPath.empty()
                          ? " The sequences are generated waveforms."
                          : std::format(" The columns are {}.", joinText(model.inputNames, ", "));
    if (options.includesModel)
        result.saveModel = [model](const Path& path) { saveTrainedReservoir(path, model); };
    if (!options.includesDetails)
        return result;
    result.figures = {{.title = "Confusion",
                       .xTitle = "Label",
                       .yTitle = "Prediction",
                       .heatMap = classification.confusion,
                       .heatMapTitle = "Sequences",
                       .xTickLabels = model.outputNames,
                       .yTickLabels = model.outputNames}};
    result.arrays["confusion"] = classification.confusion;
    result.labelLists["classes"] = model.outputNames;
    return result;
}

std::string classifySequence(const data::TrainedReservoir& model, const data::Samples& sequence,
                             const Backend& backend)
{
    const Matrix features = model.readout.scaleFeatures(poolFeatures(model, sequence, backend, 0));
    return model.outputNames[nn::findArgmax(model.readout.computeOutputs(features).row(0))];
}

} // namespace oscilab
