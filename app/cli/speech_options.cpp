#include "app/cli/speech_options.h"
#include "app/cli/console.h"
#include "core/reservoir/measured_curve.h"

#include <nlohmann/json.hpp>

namespace oscilab::cli {

speech::Model ModelOption::loadSelectedModel() const
{
    return path.empty() ? speech::starterModel() : speech::loadModel(path);
}

const ModelOption& addModelOption(Command& command)
{
    auto& option = command.createState<ModelOption>();
    command.addOption("--model", option.path, "FILE",
                      "A trained model file; the default is the starter model.");
    return option;
}

speech::Model OverridableModel::getSelectedModel() const
{
    printImportReport(curveImport.report);
    if (!modelFile.empty())
        return model;
    speech::Model starter = speech::starterModel();
    starter.settings.device = model.settings.device;
    return starter;
}

const OverridableModel& addOverridableModel(Command& command, const std::vector<Path>* dataSets)
{
    auto& option = command.createState<OverridableModel>();
    speech::TrainingSettings& training = option.model.settings;
    const auto hasReservoir = [&training] {
        return training.classifier == speech::ClassifierKind::Stno;
    };
    const std::string condition = "with a model that has a reservoir";
    Settings settings = addCurveSettings(
        concatSettings(
            {dataSets ? describeSettings(option.dataImport, [dataSets] { return *dataSets; })
                      : Settings(),
             {Setting(
                  {"model", "Model", "", "A trained model file; the default is the starter model."},
                  option.modelFile)
                  .withDefaults([&option] { option.model = speech::loadModel(option.modelFile); })},
             withCondition(describeSettings(training.device), condition, hasReservoir),
             {makeSeedSetting(training.device.noiseSeed)}}),
        option.curveFile, option.curveImport, option.dataImport.table.encoding, training.device);
    addCondition(settings, {"curve", "device-file"}, condition, hasReservoir);
    command.addSettings(settings);
    return option;
}

Command::Result addOscillatorNotice(const speech::TrainingSettings& settings,
                                    Command::Result result)
{
    if (usesMirroredOscillator(settings)) {
        (*result.json)["notice"] = mirrorNotice;
        result.text += std::string(mirrorNotice) + "\n";
    }
    return result;
}

} // namespace oscilab::cli
