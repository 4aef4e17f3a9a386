#pragma once

#include "core/reservoir/device.h"
#include "core/speech/front_end.h"

namespace oscilab::speech {

enum class TrainingPreset { Thesis, Quick, Best, Continuous };
enum class ClassifierKind { Stno, Linear, Perceptron, Mlp, M5 };

/// The method of fitting a reservoir model.
enum class FitMethod {
    EachFrame, ///< random mask; ridge readout on every frame
    Pooled,    ///< random mask; ridge readout on each word's pooled state
    Gradient,  ///< masks and readout jointly, by backpropagation through the oscillator
    Ctc,       ///< likewise, on connected words, for a model that needs no pauses
};

/// All parameters needed to reproduce a training run. The defaults are the preset `quick`.
struct TrainingSettings {
    TrainingPreset preset = TrainingPreset::Quick;
    ClassifierKind classifier = ClassifierKind::Stno;
    FitMethod fit = FitMethod::Pooled;
    int nodeCount = 1600;
    int passCount = 1;
    int contextFrameCount = 5;
    int segmentCount = 3;
    double penalty = 0;
    int epochCount = 30;
    bool augments = false;
    int seed = 1;
    FrontEndSettings frontEnd;
    Device device{.driveLimitMv = thesisPeakDriveMv};
    double trainingSnrDb = noiselessSnrDb; ///< the highest readout SNR in gradient descent
    bool rejects = true;                   ///< a ridge readout also learns to reject other sounds

    bool operator==(const TrainingSettings&) const = default;
};

TrainingSettings getPresetSettings(TrainingPreset preset);

/// Only names the preset, as in a stored model.
Setting makePresetSetting(TrainingPreset& preset);

Setting makeEpochsSetting(int& epochCount);

/// All settings except the preset, the front end and the device.
Settings describeLearningSettings(TrainingSettings& settings);

/// The preset first; it sets the defaults of all others, and of the device's only its drive limit
/// and its response below the threshold.
Settings describeSettings(TrainingSettings& settings);

bool usesGradientDescent(const TrainingSettings& settings);

/// True for a model that recognises a stream frame by frame, rather than word by word.
bool isContinuous(const TrainingSettings& settings);

/// Changes the preset to `preset`, and keeps the settings that differ from their defaults.
TrainingSettings replacePreset(TrainingSettings settings, TrainingPreset preset);

/// If so, every result must carry mirrorNotice.
bool usesMirroredOscillator(const TrainingSettings& settings);

/// Returns a summary such as "quick, stno, mfcc".
std::string formatSettingsSummary(TrainingSettings settings);

} // namespace oscilab::speech
