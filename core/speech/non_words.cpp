#include "core/speech/non_words.h"

#include "core/math/parallel.h"
#include "core/speech/augmentation.h"

#include <optional>

namespace oscilab::speech {
namespace {

/// The frame at which the running sum of `spectrum` reaches `fraction` of the total.
Index findEnergyQuantile(const Matrix& spectrum, double fraction)
{
    double remaining = fraction * spectrum.sum();
    Index frame = 0;
    for (; frame + 1 < spectrum.rows() && remaining > 0; ++frame)
        remaining -= spectrum.row(frame).sum();
    return frame;
}

Matrix spliceWords(const Matrix& first, const Matrix& second, RandomGenerator& random)
{
    const Index headCount = findEnergyQuantile(first, random.sampleUniform(0.2, 0.7));
    const Index tailCount =
        second.rows() - findEnergyQuantile(second, random.sampleUniform(0.2, 0.7));
    Matrix spliced(headCount + tailCount, first.cols());
    spliced << first.topRows(headCount) / first.maxCoeff(),
        second.bottomRows(tailCount) / second.maxCoeff();
    return spliced * first.maxCoeff();
}

} // namespace

Corpus generateNonWords(const FittingTask& task, std::size_t count)
{
    std::optional<SpectrumAugmenter> augmenter;
    if (task.settings.frontEnd.features == FeatureKind::Mfcc)
        augmenter.emplace(task.frontEnd, task.examples, task.backgrounds);
    Corpus corpus{std::vector<TrainingExample>(count)};
    parallelFor(static_cast<Index>(count), [&](Index index) {
        RandomGenerator random(task.settings.seed, 3 + index);
        const TrainingExample& first =
            *task.examples[random.sampleIndex(std::ssize(task.examples))];
        const TrainingExample& second =
            *task.examples[random.sampleIndex(std::ssize(task.examples))];
        Matrix& spectrum = corpus.examples[index].spectrum;
        if (augmenter && random.sampleBernoulli(0.4))
            spectrum = augmenter->generateNonSpeech(random);
        else if (first.clip.label == second.clip.label || random.sampleBernoulli(0.4))
            spectrum = first.spectrum.colwise().reverse();
        else
            spectrum = spliceWords(first.spectrum, second.spectrum, random);
    });
    return corpus;
}

} // namespace oscilab::speech
