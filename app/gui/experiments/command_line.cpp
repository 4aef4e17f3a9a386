#include "app/gui/experiments/command_line.h"

#include "core/base/text.h"
#include "core/catalog/catalog.h"
#include "core/experiment/experiment_runner.h"
#include "core/experiment/sweep/sweep_plan.h"

#include <algorithm>
#include <format>

namespace oscilab::gui {

std::string quoteShellArgument(const std::string& argument)
{
    constexpr std::string_view safePunctuation = "-_./=,:+";
    if (!argument.empty() && std::ranges::all_of(argument, [&](unsigned char c) {
            return (c < 128 && std::isalnum(c)) ||
                   safePunctuation.find(static_cast<char>(c)) != safePunctuation.npos;
        }))
        return argument;
    std::string quoted = "'";
    for (const char c : argument)
        quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return quoted + "'";
}

std::string formatCommandLine(const Experiment& experiment, const std::string& board)
{
    std::string line =
        std::format("oscilab-cli {} {}", experiment.sweep.axes.empty() ? "run" : "sweep",
                    quoteShellArgument(experiment.kind));
    const auto appendOption = [&line](std::string_view option, const std::string& value) {
        line += std::format(" --{} {}", option, quoteShellArgument(value));
    };
    // Some defaults differ on a board, and the command will resolve the options against those.
    const std::string engineName = board.empty() ? Backend::softwareName : board;
    const RunnerFactory factory = getRunnerFactory(experiment.kind, engineName);
    // An option with no effect would be a usage error.
    const std::optional plan = experiment.sweep.axes.empty()
                                   ? std::nullopt
                                   : std::optional(makeSweepPlan(experiment, engineName));
    const auto runner = loadRunner(factory, experiment);
    const auto hasEffect = [&](const std::string& key) {
        return plan ? plan->isActive(key) &&
                          !std::ranges::contains(plan->getAxes(), key, &SweepAxis::key)
                    : getSetting(runner->getSettings(), key).isActive();
    };
    for (const auto& [role, paths] : experiment.files)
        for (const Path& path : hasEffect(role) ? paths : Setting::Paths())
            appendOption("file", role + "=" + std::filesystem::absolute(path).string());
    const Experiment overrides = reduceToOverrides(factory, experiment);
    for (const auto& item : overrides.settings.items())
        if (hasEffect(item.key()))
            appendOption("set", item.key() + "=" + formatJsonValue(item.value()));
    for (const SweepAxis& axis : experiment.sweep.axes)
        appendOption("axis", std::format("{}={}", axis.key, joinText(axis.values, ",")));
    if (!experiment.sweep.axes.empty())
        appendOption("seeds", std::to_string(experiment.sweep.seedCount));
    if (!experiment.sweep.metricKey.empty())
        appendOption("measure", experiment.sweep.metricKey);
    if (!experiment.content.empty())
        appendOption("content", serialiseJson(experiment.content));
    if (!board.empty())
        appendOption("board", board);
    return line;
}

} // namespace oscilab::gui
