#include "app/gui/data/data_page.h"

#include "app/gui/data/lab_view.h"
#include "app/gui/shell/import_preview.h"
#include "core/catalog/catalog.h"
#include "core/data_lab/analyse.h"
#include "core/data_lab/classify.h"
#include "core/data_lab/forecast.h"
#include "widgets/banner.h"
#include "widgets/controls.h"
#include "widgets/view_tabs.h"

#include <QFileInfo>
#include <QHBoxLayout>
#include <QPushButton>

#include <algorithm>

namespace oscilab::gui {
namespace {

enum DataTab { ForecastTab, ClassifyTab, AnalyseTab };

constexpr std::array<std::string_view, 3> dataKinds{ForecastConfig::kind, ClassifyConfig::kind,
                                                    AnalyseConfig::kind};

/// Previews `path` as the table of `model`, with a field for each of `keys`.
template <class Config>
void previewTable(QWidget* parent, LabModel& model, const Path& path,
                  const std::vector<std::string>& keys)
{
    showImportPreview<Config>(
        parent,
        {.path = path,
         .config =
             [&] {
                 Config config;
                 config.tablePath = path;
                 return config;
             }(),
         .keys = keys,
         .readPreview =
             [](const Config& config) {
                 return PreviewTable::fromReader(TableReader(config.tablePath, config.table));
             },
         .importFile =
             [](Config& config) { return formatImportReport(config.readTable({}).report); },
         .onAccepted =
             [&model, keys](const Config& config) {
                 const Experiment imported = toExperiment(config);
                 Experiment experiment = model.getExperiment();
                 experiment.files["table"] = imported.files.at("table");
                 for (const std::string& key : keys)
                     experiment.settings[key] = imported.settings[key];
                 model.openExperiment(experiment);
             }});
}

} // namespace

DataPage::DataPage()
    : Page(tr("Data")),
      tabs_(new ViewTabs),
      views_{new LabView(ForecastConfig::kind), new LabView(ClassifyConfig::kind),
             new LabView(AnalyseConfig::kind)}
{
    tabs_->addView(views_[ForecastTab], tr("Forecast"), tr("Predict the columns of a table"));
    tabs_->addView(views_[ClassifyTab], tr("Classify"), tr("Label sequences"));
    tabs_->addView(views_[AnalyseTab], tr("Analyse"),
                   tr("The capacities and the rank of measured or simulated states"));
    auto* body = new QVBoxLayout;
    body->addWidget(tabs_->getViewStack());
    setBodyLayout(body);
    getToolbar()->addWidget(tabs_);
    getToolbar()->addStretch();
    addFileButtons();
    for (LabView* view : views_) {
        for (Worker* worker : view->getModel().getWorkers())
            monitorWorker(*worker);
        connect(&view->getModel(), &LabModel::runStarted, getBanner(), &QWidget::hide);
    }
}

void DataPage::addFileButtons()
{
    const auto addButton = [this](QPushButton* button, const auto& onClicked) {
        getToolbar()->addWidget(button);
        connect(button, &QPushButton::clicked, this, onClicked);
        return button;
    };
    QPushButton* openButton = addButton(
        makeButton("open", tr("Open a table…"),
                   tr("Open or drop a table, or a manifest of sequences (Ctrl+O)"), "open"),
        [this] {
            if (const auto path = promptForOpenPath(this, tr("Open a table"), getTableFileFilter()))
                openFile(*path);
        });
    openButton->setShortcut(QKeySequence::Open);
    setRole(openButton, "primary");
    addButton(makeButton("open-directory", tr("Open sequences…"),
                         tr("Classify a directory of labelled tables"), "open"),
              [this] {
                  if (const auto path =
                          promptForDirectory(this, tr("Open a directory of sequences")))
                      openFile(*path);
              });
    addButton(makeButton("open-device", tr("Device file…"),
                         tr("Use a device that the Bench page fitted"), "bench"),
              [this] {
                  if (const auto path =
                          promptForOpenPath(this, tr("Open a device"), tr("Devices (*.json)")))
                      replaceInputFile("device-file", *path);
              });
    QPushButton* saveButton = addButton(
        makeButton("save", tr("Save the model…"),
                   tr("Save it for oscilab-cli reservoir predict (Ctrl+S)"), "save"),
        [this] {
            if (const auto path = promptForSavePath(
                    this, tr("Save the model"), tr("Models (*.safetensors)"), "model.safetensors"))
                getCurrentModel().saveModel(*path);
        });
    saveButton->setShortcut(QKeySequence::Save);
    const auto updateSaveButton = [this, saveButton] {
        saveButton->setEnabled(getCurrentModel().getResult() &&
                               getCurrentModel().getResult()->saveModel);
    };
    connect(tabs_, &QTabBar::currentChanged, this, updateSaveButton);
    for (LabView* view : views_)
        connect(&view->getModel(), &LabModel::resultChanged, this, updateSaveButton);
    updateSaveButton();
}

LabModel& DataPage::getCurrentModel() const
{
    return views_[tabs_->currentIndex()]->getModel();
}

void DataPage::replaceInputFile(const std::string& role, const Path& path)
{
    Experiment experiment = getExperiment();
    experiment.files[role] = {path};
    if (role == "device-file") { // which sets the device's settings
        experiment.files.erase("curve");
        for (const Setting& setting : getCurrentModel().getSettings())
            if (setting.getGroup() == "Device" || setting.getMetadata().key == "node-length")
                experiment.settings.erase(setting.getMetadata().key);
    }
    getCurrentModel().openExperiment(experiment);
}

void DataPage::openFile(const Path& path)
{
    if (QFileInfo(path).isDir())
        tabs_->setCurrentIndex(ClassifyTab);
    if (tabs_->currentIndex() == ClassifyTab)
        replaceInputFile("data", path);
    else if (tabs_->currentIndex() == ForecastTab)
        previewTable<ForecastConfig>(this, getCurrentModel(), path,
                                     {"columns", "inputs", "states", "encoding", "sheet"});
    else
        previewTable<AnalyseConfig>(this, getCurrentModel(), path,
                                    {"input", "states", "encoding", "sheet"});
}

void DataPage::setBackend(const Backend& backend)
{
    for (LabView* view : views_)
        view->setBackend(backend);
}

Experiment DataPage::getExperiment() const
{
    return getCurrentModel().getExperiment();
}

void DataPage::openExperiment(const Experiment& experiment)
{
    if (const auto* kind = std::ranges::find(dataKinds, experiment.kind); kind != dataKinds.end())
        tabs_->setCurrentIndex(static_cast<int>(kind - dataKinds.begin()));
    getCurrentModel().openExperiment(experiment);
}

std::map<std::string, double> DataPage::getMetricValues() const
{
    const auto& result = getCurrentModel().getResult();
    return result ? result->values : std::map<std::string, double>();
}

} // namespace oscilab::gui
