#include "core/speech/training_settings.h"
#include "core/reservoir/measured_curve.h"
#include "core/settings/settings_json.h"

#include <format>
#include <nlohmann/json.hpp>

namespace oscilab::speech {
namespace {

Setting makeClassifierSetting(ClassifierKind& classifier)
{
    return {{"classifier", "Classifier", "",
             "The oscillator reservoir (stno), the same readout without a reservoir (linear), or "
             "one of the comparison networks of the thesis."},
            classifier,
            {"stno", "linear", "perceptron", "mlp", "m5"}};
}

} // namespace

TrainingSettings getPresetSettings(TrainingPreset preset)
{
    TrainingSettings settings{preset};
    if (preset == TrainingPreset::Thesis) {
        settings.fit = FitMethod::EachFrame;
        settings.nodeCount = 400;
        settings.contextFrameCount = 1;
        settings.segmentCount = 1;
        settings.penalty = 1e-5; // approximates the pseudo-inverse in single precision
        settings.device.stno.belowThreshold = BelowThreshold::Mirror;
        settings.device.driveLimitMv = 0;
        settings.frontEnd.normalisesLevel = false;
        settings.frontEnd.rateHz = 16000;
        settings.frontEnd.denoises = true;
        settings.rejects = false;
        settings.frontEnd.voice.marginMs =
            60; // no trimming here, and silent frames reduce accuracy
    } else if (preset == TrainingPreset::Best) {
        settings.fit = FitMethod::Gradient;
        settings.nodeCount = 128;
        settings.passCount = 3;
        settings.trainingSnrDb = 30;
        settings.epochCount = 36;
        settings.augments = true;
    } else if (preset == TrainingPreset::Continuous) {
        settings.fit = FitMethod::Ctc;
        settings.nodeCount = 128;
        settings.passCount = 4;
        settings.trainingSnrDb = 35;
        settings.augments = true;
        settings.frontEnd.mfcc.bandCount = 32;
        settings.frontEnd.mfcc.coefficientCount = 16;
    }
    return settings;
}

Setting makePresetSetting(TrainingPreset& preset)
{
    return {{"preset", "Preset", "",
             "The published method (thesis), fast training (quick), the highest accuracy on "
             "isolated words (best), or connected words in noise (continuous). It sets the "
             "defaults of the other settings."},
            preset,
            {"thesis", "quick", "best", "continuous"}};
}

Setting makeEpochsSetting(int& epochCount)
{
    return {{"epochs", "Epochs", "",
             "The number of passes over the training set in gradient descent.", true},
            epochCount,
            1,
            10000};
}

Settings describeLearningSettings(TrainingSettings& settings)
{
    return {
        makeClassifierSetting(settings.classifier),
        {{"nodes", "Virtual nodes", "", "Virtual nodes in each pass, or the MLP's hidden units."},
         settings.nodeCount,
         1,
         16384},
        {{"fit", "Fit", "",
          "Ridge regression on frames or on pooled words after a random mask, or gradient descent "
          "on the masks and the readout, for isolated words (gradient) or connected ones (ctc).",
          true},
         settings.fit,
         {"frames", "pooled", "gradient", "ctc"}},
        {{"passes", "Passes", "",
          "The number of passes through the oscillator, when fitted by gradient.", true},
         settings.passCount,
         1,
         8},
        {{"context", "Context frames", "",
          "The number of frames, 30 ms apart, in the input window of a random mask.", true},
         settings.contextFrameCount,
         1,
         15},
        {{"segments", "Segments", "",
          "The number of time segments of a word that are pooled separately; trained masks need "
          "only one.",
          true},
         settings.segmentCount,
         1,
         8},
        {{"penalty", "Ridge penalty", "",
          "The L2 regularisation strength; 0 selects it on a held-out subset of the training "
          "clips.",
          true},
         settings.penalty,
         0,
         1000},
        {{"reject", "Reject other sounds", "",
          "In ridge regression, also learn from generated noises and non-words, and report a word "
          "that resembles no label as not sure.",
          true},
         settings.rejects},
        makeEpochsSetting(settings.epochCount),
        {{"augment", "Augment", "",
          "In gradient descent on MFCC, randomise speed, vocal tract length, microphone response, "
          "reverberation and noise.",
          true},
         settings.augments},
        {{"training-snr", "Training SNR", "dB",
          "In gradient descent, add readout noise at this ratio if the device has less, so that "
          "the "
          "model tolerates it. 200 adds none.",
          true},
         settings.trainingSnrDb,
         -20,
         noiselessSnrDb},
        makeSeedSetting(settings.seed),
    };
}

Settings describeSettings(TrainingSettings& settings)
{
    using enum ClassifierKind;
    const TrainingSettings& s = settings;
    const auto applyPreset = [&settings] {
        Device device = std::move(settings.device);
        settings = getPresetSettings(settings.preset);
        device.stno.belowThreshold = settings.device.stno.belowThreshold;
        device.driveLimitMv = settings.device.driveLimitMv * computeAmplitudeScale(device);
        settings.device = std::move(device);
    };
    Settings all = concatSettings(
        {withGroup(concatSettings({{makePresetSetting(settings.preset).withDefaults(applyPreset)},
                                   describeLearningSettings(settings)}),
                   "Model"),
         withGroup(describeSettings(settings.frontEnd), "Front end"),
         withCondition(describeSettings(settings.device), "with the classifier stno",
                       [&s] { return s.classifier == Stno; })});

    // A reservoir's baseline is a linear model, even where its masks are fitted by gradient.
    const auto isRegressed = [&s] { return s.classifier == Stno || s.classifier == Linear; };
    addCondition(all, {"nodes"}, "with the classifier stno or mlp",
                 [&s] { return s.classifier == Stno || s.classifier == Mlp; });
    addCondition(all, {"fit", "penalty"}, "with the classifier stno or linear", isRegressed);
    addCondition(all, {"passes", "training-snr"}, "with the classifier stno",
                 [&s] { return s.classifier == Stno; });
    addCondition(all, {"segments"}, "when words are pooled, not with the fit frames",
                 [&s, isRegressed] { return !isRegressed() || s.fit != FitMethod::EachFrame; });
    addCondition(all, {"reject"}, "when training by ridge regression",
                 [&s] { return !usesGradientDescent(s); });
    addCondition(all, {"augment"}, "with a fit other than ctc, which always augments",
                 [&s] { return !isContinuous(s); });
    addCondition(all, {"epochs", "augment", "training-snr"}, "when training by gradient",
                 [&s] { return usesGradientDescent(s); });
    addCondition(all, {"augment", "window", "hop", "bands", "coefficients"},
                 "with the features mfcc",
                 [&s] { return s.frontEnd.features == FeatureKind::Mfcc; });
    addCondition(all, {"floor", "colour-removed"}, "when level is on",
                 [&s] { return s.frontEnd.normalisesLevel; });
    addCondition(all, {"wavelet", "levels", "rule", "threshold", "scale"}, "when denoise is on",
                 [&s] { return s.frontEnd.denoises; });
    addCondition(all,
                 {"context", "segments", "augment", "floor", "colour-removed", "denoise", "wavelet",
                  "levels", "rule", "threshold", "scale", "window", "hop", "bands", "coefficients"},
                 "with a classifier other than m5", [&s] { return s.classifier != M5; });
    addCondition(all, {"features"}, "with a classifier other than m5", [&s] {
        return s.classifier != M5 || s.frontEnd.features == FeatureKind::Waveform;
    });
    return all;
}

bool usesGradientDescent(const TrainingSettings& settings)
{
    return settings.classifier == ClassifierKind::Stno
               ? settings.fit == FitMethod::Gradient || settings.fit == FitMethod::Ctc
               : settings.classifier != ClassifierKind::Linear;
}

bool isContinuous(const TrainingSettings& settings)
{
    return settings.classifier == ClassifierKind::Stno && settings.fit == FitMethod::Ctc;
}

TrainingSettings replacePreset(TrainingSettings settings, TrainingPreset preset)
{
    TrainingSettings defaults;
    const Settings descriptors = omitSettings(describeSettings(settings), {"preset"});
    defaults = getPresetSettings(settings.preset);
    const Json previousValues = toJson(describeSettings(defaults));
    defaults = getPresetSettings(preset);
    const Settings newDefaults = describeSettings(defaults);
    const Json values = toJson(descriptors);
    for (const Setting& setting : descriptors)
        if (const std::string& key = setting.getMetadata().key; values[key] == previousValues[key])
            setting.parseValue(getSetting(newDefaults, key).formatValue());
    settings.preset = preset;
    return settings;
}

bool usesMirroredOscillator(const TrainingSettings& settings)
{
    return settings.classifier == ClassifierKind::Stno && settings.device.isMirrored();
}

std::string formatSettingsSummary(TrainingSettings settings)
{
    return std::format("{}, {}, {}", makePresetSetting(settings.preset).formatValue(),
                       makeClassifierSetting(settings.classifier).formatValue(),
                       describeSettings(settings.frontEnd).front().formatValue());
}

} // namespace oscilab::speech
