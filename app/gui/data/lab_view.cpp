#include "app/gui/data/lab_view.h"

#include "app/gui/data/result_view.h"
#include "widgets/card.h"
#include "widgets/controls.h"
#include "widgets/settings_form.h"

#include <QHBoxLayout>
#include <functional>

namespace oscilab::gui {

LabView::LabView(const std::string& kind)
    : model_(kind), sidebarLayout_(new QVBoxLayout), resultView_(new ResultView(toQString(kind), 3))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(makeSidebar(sidebarLayout_, 276));
    layout->addWidget(resultView_, 1);
    sidebarLayout_->addStretch(1);

    connect(&model_, &LabModel::settingsReplaced, this, &LabView::rebuildForms);
    connect(&model_, &LabModel::runStarted, this, [this] {
        needsRun_ = false;
        for (SettingsForm* form : findChildren<SettingsForm*>()) {
            form->refreshValues();
            form->setInactiveKeys(getInactiveKeys(model_.getSettings()));
        }
    });
    connect(&model_, &LabModel::resultChanged, this, [this] {
        if (model_.getResult())
            resultView_->showResult(model_.getMetrics(), *model_.getResult());
        else
            resultView_->showNote(QObject::tr("No result"));
    });
}

LabView::~LabView()
{
    qDeleteAll(findChildren<SettingsForm*>()); // they reference model_
}

void LabView::setBackend(const Backend& backend)
{
    model_.setBackend(backend);
    needsRun_ = true;
    if (isVisible())
        model_.startRun();
}

void LabView::showEvent(QShowEvent* /*event*/)
{
    if (sidebarLayout_->count() == 1)
        rebuildForms();
    if (needsRun_)
        model_.startRun();
}

void LabView::rebuildForms()
{
    while (sidebarLayout_->count() > 1)
        delete sidebarLayout_->itemAt(0)->widget();
    Settings taskSettings = model_.getSettings();
    Settings deviceSettings = taskSettings;
    const auto isOfDevice = [](const Setting& setting) { return setting.getGroup() == "Device"; };
    std::erase_if(taskSettings, isOfDevice);
    std::erase_if(deviceSettings, std::not_fn(isOfDevice));
    for (const auto& [title, settings] :
         {std::pair{QObject::tr("Task"), taskSettings}, {QObject::tr("Device"), deviceSettings}}) {
        auto* form = new SettingsForm(settings);
        connect(form, &SettingsForm::settingChanged, &model_, &LabModel::startRun);
        sidebarLayout_->insertWidget(sidebarLayout_->count() - 1, new Card(title, form));
    }
}

} // namespace oscilab::gui
