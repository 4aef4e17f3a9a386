#pragma once

#include "core/experiment/experiment_runner.h"

namespace oscilab {

/// A lab is a Config, a Result, and two functions found by argument-dependent lookup. Its page, its
/// commands, the booth, sweeps and lessons all call run(). A Config may also define these, as
/// ExperimentRunner describes them: getContent() with setContent(), getStageKeys(),
/// listDataSetFiles(), computeInputIdentity() and `modelFormat`; and applyBoardDefaults(), for
/// defaults that differ on a board.
template <class Config>
concept LabConfig =
    requires(Config config, const Backend& backend, const Job& job, const RunOptions& options) {
        { Config::kind } -> std::convertible_to<std::string>;
        { config.getSettings() } -> std::same_as<Settings>;
        { config.getMetrics() } -> std::same_as<std::vector<MetricDescriptor>>;
        {
            summariseResult(config, run(config, backend, job, options), options)
        } -> std::same_as<ExperimentResult>;
    };

template <LabConfig Config>
class LabRunner final : public ExperimentRunner {
public:
    explicit LabRunner(Config initialConfig) : config(std::move(initialConfig)) {}

    std::string getKind() const override { return Config::kind; }
    Settings getSettings() override { return config.getSettings(); }
    std::vector<MetricDescriptor> getMetrics() const override { return config.getMetrics(); }

    ExperimentResult computeResult(const Backend& backend, const Job& job,
                                   const RunOptions& options) const override
    {
        return summariseResult(config, run(config, backend, job, options), options);
    }

    Json getContent() const override
    {
        if constexpr (requires { config.getContent(); })
            return config.getContent();
        else
            return ExperimentRunner::getContent();
    }

    void setContent(const Json& content) override
    {
        if constexpr (requires { config.setContent(content); })
            config.setContent(content);
        else
            ExperimentRunner::setContent(content);
    }

    std::vector<std::string> getStageKeys() const override
    {
        if constexpr (requires { config.getStageKeys(); })
            return config.getStageKeys();
        else
            return {};
    }

    std::optional<std::vector<DataSetFile>> listDataSetFiles(const std::string& role,
                                                             const Path& path) const override
    {
        if constexpr (requires { config.listDataSetFiles(role, path); })
            return config.listDataSetFiles(role, path);
        else
            return std::nullopt;
    }

    std::string computeInputIdentity(const std::string& role, const Path& path) const override
    {
        if constexpr (requires { Config::computeInputIdentity(role, path); })
            if (auto identity = Config::computeInputIdentity(role, path))
                return *identity;
        return ExperimentRunner::computeInputIdentity(role, path);
    }

    std::optional<FileFormat> getModelFormat() const override
    {
        if constexpr (requires { Config::modelFormat; })
            return Config::modelFormat;
        else
            return std::nullopt;
    }

    Config config;
};

template <LabConfig Config>
Config makeDefaultConfig(bool isOnBoard)
{
    Config config;
    if constexpr (requires { config.applyBoardDefaults(); })
        if (isOnBoard)
            config.applyBoardDefaults();
    return config;
}

template <LabConfig Config>
RunnerFactory makeRunnerFactory(bool isOnBoard = false)
{
    return [isOnBoard] {
        return std::make_unique<LabRunner<Config>>(makeDefaultConfig<Config>(isOnBoard));
    };
}

/// Throws an Error if `experiment` is of another kind, or has an unknown key or an invalid value.
template <LabConfig Config>
Config loadConfig(const Experiment& experiment, bool isOnBoard = false)
{
    LabRunner runner(makeDefaultConfig<Config>(isOnBoard));
    runner.applyExperiment(experiment);
    return std::move(runner.config);
}

template <LabConfig Config>
Experiment toExperiment(Config config)
{
    return LabRunner(std::move(config)).toExperiment();
}

} // namespace oscilab
