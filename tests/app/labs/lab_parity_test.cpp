// Each lab gives the same metrics on its page, through its own command, and through `run`.
#include "core/catalog/catalog.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <format>
#include <ranges>

namespace oscilab::testing {
namespace {

using Metrics = std::map<std::string, double>;

Json runCommand(const std::string& command)
{
    const ProcessResult process =
        runProcess("oscilab-cli", (command + " --json") | std::views::split(' ') |
                                      std::ranges::to<std::vector<std::string>>());
    if (process.exitCode != 0)
        throw Error(command + " failed:", process.standardError.toStdString());
    return Json::parse(process.standardOutput.toStdString());
}

/// Opens `experiment` on its page, and compares the page's metrics with those of `run`, then those
/// with `commandMetrics`.
void compareInterfaces(const QString& pageName, const Experiment& experiment,
                       const Metrics& commandMetrics)
{
    saveExperiment("experiment.json", experiment);
    const Json runMetrics = runCommand("run experiment.json");

    const WindowDriver driver(pageName);
    driver.page->openExperiment(experiment);
    driver.waitUntilIdle();
    const Metrics pageMetrics = driver.page->getMetricValues();
    for (const auto& [key, value] : pageMetrics)
        QVERIFY2(runMetrics[key] == value, ("page: " + key).c_str());
    for (const auto& [key, value] : commandMetrics) {
        QVERIFY2(pageMetrics.contains(key), ("page lacks " + key).c_str());
        QCOMPARE(value, runMetrics[key].get<double>());
    }
}

} // namespace

class LabParityTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;

private slots:
    void initTestCase()
    {
        copy(getSourcePath("resources/examples"), directory_.getPath(),
             std::filesystem::copy_options::recursive);
        current_path(directory_.getPath());
    }

    void matchesSpeechMetrics()
    {
        const Json words =
            runCommand("speech recognise three-one-four.flac")["results"][0]["words"];
        QCOMPARE(words.size(), 3);
        double confidence = 0;
        for (const Json& word : words)
            confidence += word["confidence"].get<double>() / 3;
        compareInterfaces(
            "speech",
            {.kind = "speech", .files = {{"sound", {absolute(Path("three-one-four.flac"))}}}},
            {{"words", 3}, {"confidence", confidence}});
    }

    void matchesTrainingMetrics()
    {
        const Json command = runCommand("speech crossval digits --nodes 60 --folds 3 --seed 4");
        compareInterfaces("training",
                          {.kind = "training",
                           .files = {{"data", {absolute(Path("digits"))}}},
                           .settings = {{"nodes", 60}, {"folds", 3}, {"seed", 4}}},
                          {{"accuracy", command["accuracy"]},
                           {"frame_accuracy", command["frame_accuracy"]},
                           {"baseline", command["baseline"]},
                           {"clips", command["clips"]}});
    }

    void matchesReservoirMetrics()
    {
        const Json command = runCommand(
            "reservoir task narma10 --curve measured-device.csv --nodes 30 --steps 500 --seed 4");
        compareInterfaces(
            "reservoir",
            {.kind = "reservoir",
             .files = {{"curve", {absolute(Path("measured-device.csv"))}}},
             .settings = {{"task", "narma10"}, {"nodes", 30}, {"steps", 500}, {"seed", 4}}},
            {{"score", command["score"]}, {"baseline", command["baseline"]}});
    }

    void matchesOnnMetrics()
    {
        // Hebbian learning cannot store these digits, so the recall of an intact one is not
        // trivial.
        runCommand("onn patterns digits-10x6 -o patterns");
        const Json learned = runCommand("onn learn patterns --rule hebbian -o network.safetensors");
        const Json recalled =
            runCommand("onn recall network.safetensors patterns/0.png")["results"][0];
        QVERIFY(!learned["unstable"].empty());
        compareInterfaces(
            "oscillators",
            {.kind = "onn",
             .settings = {{"set", "digits-10x6"}, {"rule", "hebbian"}, {"amount", 0}}},
            {{"memories", learned["patterns"]},
             {"unstable", learned["unstable"].size()},
             {"periods", recalled["periods"]},
             {"recalled", recalled["outcome"] == "recalled"}});
    }

    void matchesGraphMetrics()
    {
        std::string edges;
        for (int vertex = 0; vertex < 200; ++vertex)
            edges += std::format("{0} {1}\n{0} {2}\n", vertex, (vertex + 1) % 200,
                                 vertex * vertex % 199);
        writeFile("graph.txt", edges);
        const Json command = runCommand("onn maxcut graph.txt --steps 30 --seed 4");
        QCOMPARE(command["partition"].size(), 200);
        compareInterfaces("graphs",
                          {.kind = "graph",
                           .files = {{"graph", {absolute(Path("graph.txt"))}}},
                           .settings = {{"steps", 30}, {"seed", 4}}},
                          {{"cut", command["cut"]}, {"mean", command["mean"]}});
        QCOMPARE(
            runCommand("onn colour graph.txt --colours 4 --seconds 0.1")["conflicts"].get<int>(),
            0);
    }

    void matchesMlpMetrics()
    {
        const Json command =
            runCommand("mlp train --preset linear --points 4 --delay 11 --examples 6000 --seed 4");
        compareInterfaces("learning",
                          {.kind = "mlp",
                           .settings = {{"preset", "linear"},
                                        {"points", 4},
                                        {"delay", 11},
                                        {"examples", 6000},
                                        {"seed", 4}}},
                          {{"nmse", command["nmse"]},
                           {"log_nmse", std::log10(command["held_out_nmse"].get<double>())},
                           {"examples_to_goal", command["examples_to_goal"]}});
    }
};

OSCILAB_TEST(LabParityTest)

} // namespace oscilab::testing

#include "lab_parity_test.moc"
