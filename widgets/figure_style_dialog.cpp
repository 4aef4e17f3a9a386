#include "widgets/figure_style_dialog.h"

#include "core/base/error.h"
#include "widgets/controls.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLineEdit>

namespace oscilab {

FigureStyleDialog::FigureStyleDialog(const PlotContent& content, const QString& xTitle,
                                     const QString& yTitle, QWidget* parent)
    : QDialog(parent), grid_(new QGridLayout), errorLabel_(makeLabel({}, "warning"))
{
    setWindowTitle(tr("Axes and labels"));
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(grid_);
    for (int column = 1;
         const QString& header : {tr("Label"), tr("Minimum"), tr("Maximum"), tr("Scale")})
        grid_->addWidget(makeLabel(header, "caption"), 0, column++);
    grid_->setColumnStretch(1, 1);
    addAxisRow("x", tr("X axis"), xTitle, content.xNames.isEmpty());
    addAxisRow("y", tr("Y axis"), yTitle, content.yNames.isEmpty());
    if (!content.maps.empty())
        addAxisRow("colour", tr("Colour"), content.maps.front().name, true);

    for (const auto& [key, text] : listStyleValues(content.style)) {
        if (auto* field = findChild<QLineEdit*>(toQString(key)))
            field->setText(toQString(text));
        else if (auto* comboBox = findChild<QComboBox*>(toQString(key)))
            comboBox->setCurrentIndex(comboBox->findData(toQString(text)));
    }

    errorLabel_->setObjectName("style-error");
    errorLabel_->setWordWrap(true);
    layout->addWidget(errorLabel_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel |
                                         QDialogButtonBox::RestoreDefaults);
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &FigureStyleDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, this,
            [this] {
                for (QLineEdit* field : findChildren<QLineEdit*>())
                    field->clear();
                for (QComboBox* comboBox : findChildren<QComboBox*>())
                    comboBox->setCurrentIndex(0);
            });
    setMinimumWidth(600);
}

void FigureStyleDialog::addAxisRow(const QString& axisKey, const QString& rowLabel,
                                   const QString& defaultTitle, bool hasScale)
{
    const int row = grid_->rowCount();
    grid_->addWidget(makeLabel(rowLabel), row, 0);
    const auto addField = [&](QWidget* field, int column, const QString& suffix,
                              const QString& tooltip) {
        field->setObjectName(axisKey + suffix);
        field->setToolTip(tooltip);
        field->setAccessibleName(rowLabel + ": " + tooltip);
        grid_->addWidget(field, row, column);
    };
    const auto makeLineEdit = [](const QString& placeholder, int maxWidth) {
        auto* lineEdit = new QLineEdit;
        lineEdit->setPlaceholderText(placeholder);
        lineEdit->setMaximumWidth(maxWidth);
        return lineEdit;
    };
    addField(makeLineEdit(defaultTitle, QWIDGETSIZE_MAX), 1, "-label",
             tr("The title, with its unit"));
    addField(makeLineEdit(tr("auto"), 90), 2, "-min", tr("The lower limit; empty fits the data"));
    addField(makeLineEdit(tr("auto"), 90), 3, "-max", tr("The upper limit; empty fits the data"));
    auto* scale = new QComboBox;
    scale->addItem(tr("auto"), "");
    scale->addItem(tr("linear"), "linear");
    scale->addItem(tr("log"), "log");
    scale->setEnabled(hasScale);
    addField(scale, 4, "-scale", tr("A log scale omits values that are not positive"));
}

void FigureStyleDialog::accept()
{
    try {
        style_ = {};
        for (const QLineEdit* field : findChildren<QLineEdit*>()) {
            QString text = field->text().trimmed();
            if (!field->objectName().endsWith("-label"))
                text.replace(',', '.');
            setStyleValue(style_, field->objectName().toStdString(), text.toStdString());
        }
        for (const QComboBox* comboBox : findChildren<QComboBox*>())
            setStyleValue(style_, comboBox->objectName().toStdString(),
                          comboBox->currentData().toString().toStdString());
        checkFigureStyle(style_);
        QDialog::accept();
    } catch (const Error& error) {
        errorLabel_->setText(error.what());
    }
}

} // namespace oscilab
