#pragma once

#include "core/base/error.h"
#include "core/io/file_format.h"
#include "core/settings/setting.h"
#include "core/settings/settings_json.h"

#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace CLI {
class App;
}

namespace oscilab::cli {

/// A command or command group. Wraps CLI11, whose header is slow to compile. Variables bound to
/// arguments or options must outlive the command's execution: see createState().
class Command {
public:
    explicit Command(CLI::App& app);

    Command addGroup(const std::string& name, const std::string& help) const;
    Command addSubcommand(const std::string& name, const std::string& help) const;

    /// Creates an object that stays alive until the program exits.
    template <class State>
    State& createState()
    {
        const auto owned = std::make_shared<State>();
        retainState(owned);
        return *owned;
    }

    /// Adds a required argument, which is positional if `name` has no leading dash.
    void addArgument(const std::string& name, Path& value, const std::string& help);
    void addArgument(const std::string& name, std::vector<Path>& values, const std::string& help);

    /// A setting as such an argument.
    void addArgument(const Setting& setting);

    /// `names` is like "--model" or "-o,--output"; `placeholder` like "FILE".
    void addOption(const std::string& names, std::string& value, const std::string& placeholder,
                   const std::string& help);
    void addOption(const std::string& names, std::vector<Path>& values,
                   const std::string& placeholder, const std::string& help);
    /// Calls `take` once per occurrence.
    void addOption(const std::string& names, const std::string& placeholder,
                   const std::string& help, const std::function<void(const std::string&)>& onValue);
    void addFlag(const std::string& names, bool& value, const std::string& help);
    /// Adds the required `-o` option.
    void addOutputOption(Path& value, const std::string& help);

    /// One option for each. They are resolved together before the command runs, and one that is
    /// given but inactive is a usage error. `optionNames` maps a key to an option name other than
    /// --key.
    void addSettings(const Settings& settings,
                     const std::map<std::string, std::string>& optionNames = {});

    /// Whether the command line gives the setting `key`.
    bool isGiven(const std::string& key) const;

    /// Adds `--threads`.
    void addThreadsOption();

    /// Sets the command's action. If `action` throws an Error, the program exits with status 1.
    void setAction(std::function<void()> action);

    struct Result {
        std::shared_ptr<Json> json;
        std::string text;
        bool failed = false; ///< still printed, but the exit status is 1
    };

    /// Like setAction(), for an action that returns a result. Adds `--json`, and prints the result
    /// as JSON or text.
    void setResultAction(std::function<Result()> action);

private:
    void retainState(std::shared_ptr<void> state);

    CLI::App* app_;
};

Command::Result makeCommandResult(Json json, std::string text);

/// For a failed or diverged job: returns true, with a warning, if `output` is a non-empty file or
/// directory, which the caller must then not write.
bool keepExistingOutput(const Path& output);

/// Parses the arguments, runs the selected command and returns the exit status.
int runCommandLine(int argc, char** argv,
                   const std::function<void(const Command&)>& declareCommands);

} // namespace oscilab::cli
