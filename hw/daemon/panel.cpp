#include "hw/daemon/panel.h"

#include "hw/board/cores/onn_registers.h"
#include "hw/protocol/frame_server.h"

#include <utility>

namespace oscilab {
namespace {

constexpr Word noDigitLed = 1 << 3;

Word readRegister(RegisterBus& bus, Address address)
{
    RegisterTransaction transaction(Frame::largestPayload);
    transaction.addRead(address);
    return runTransaction(bus, std::move(transaction)).front();
}

} // namespace

PanelController::PanelController(RegisterBus& cores, onn::Rule rule)
    : cores_(cores),
      rule_(rule),
      images_(onn::loadPatternSet("paper-tests")),
      digits_(onn::loadPatternSet("digits-5x3")),
      learner_(images_.grid.getNeuronCount(), rule),
      isSupported_(
          reg::capabilitiesPanel.extractValue(readRegister(cores, reg::capabilities)) != 0 &&
          static_cast<int>(reg::onnSizeNeurons.extractValue(readRegister(cores, reg::onnSize))) >=
              learner_.getNeuronCount())
{
}

void PanelController::pollInputs()
{
    if (!isSupported_)
        return;
    const Word current = readRegister(cores_, reg::panel);
    const auto previous = std::exchange(lastPanelWord_, current);
    if (previous == current)
        return;

    const Word imageIndex = reg::panelSwitches.extractValue(current);
    const bool isImage = imageIndex < images_.images.size();
    if (previous && reg::panelLearnPresses.extractValue(*previous) !=
                        reg::panelLearnPresses.extractValue(current)) {
        if (!isImage)
            learner_ = {learner_.getNeuronCount(), rule_};
        else if (learner_.getPatternCount() < onn::maximumPatterns)
            learner_.learnPattern(onn::toPattern(images_.images[imageIndex].phases));
    }
    RegisterTransaction transaction(Frame::largestPayload);
    transaction.addWrite(reg::leds,
                         isImage ? computeLedMask(images_.images[imageIndex].phases) : 0);
    runTransaction(cores_, std::move(transaction));
}

Word PanelController::computeLedMask(const onn::Phases& image)
{
    RegisterTransaction transaction(Frame::largestPayload);
    prepareOnn(transaction);
    writeWeights(transaction, learner_.getWeights());
    writeCue(transaction, image);
    runPeriods(transaction, onn::maximumPeriods, {.softStart = false});
    readRecallState(transaction, image.size());
    const std::vector<Word> words = runTransaction(cores_, std::move(transaction));
    std::span<const Word> remaining = words;
    onn::Phases recalled(image.size());
    const auto termination = consumeRecallState(remaining, recalled);
    if (!termination || termination->status != onn::Status::Steady)
        return noDigitLed;
    for (std::size_t digit = 0; digit < digits_.images.size(); ++digit)
        if (onn::toPattern(recalled) == onn::toPattern(digits_.images[digit].phases))
            return Word{1} << digit;
    return noDigitLed;
}

} // namespace oscilab
