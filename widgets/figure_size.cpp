#include "widgets/figure_size.h"

#include "widgets/controls.h"
#include "widgets/settings_form.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QSettings>
#include <QVBoxLayout>

namespace oscilab {

FigureSize loadFigureSize()
{
    FigureSize size;
    const Settings settings = describeSettings(size);
    for (const Setting& setting : settings) {
        const double stored = QSettings().value(toQString(setting.getMetadata().key)).toDouble();
        if (stored > 0)
            setClamped(settings, setting.getMetadata().key, stored);
    }
    return size;
}

void promptForFigureSize(QWidget* parent)
{
    FigureSize size = loadFigureSize();
    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Size of exported figures"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(new SettingsForm(describeSettings(size)));
    layout->addWidget(buttons);
    dialog.setMinimumWidth(320);
    if (dialog.exec() == QDialog::Accepted)
        for (const Setting& setting : describeSettings(size))
            QSettings().setValue(toQString(setting.getMetadata().key), setting.getValue());
}

} // namespace oscilab
