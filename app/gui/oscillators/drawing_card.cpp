#include "app/gui/oscillators/drawing_card.h"

#include "app/common/image_file.h"
#include "app/gui/oscillators/onn_model.h"
#include "widgets/controls.h"
#include "widgets/oscillators/drawing_pad.h"
#include "widgets/theme.h"

#include <QButtonGroup>
#include <QLineEdit>
#include <QPainter>

#include <utility>

namespace oscilab::gui {
namespace {

QIcon makeSwatchIcon(onn::Phase brushPhase)
{
    QPixmap swatch(64, 64);
    swatch.fill(Qt::transparent);
    QPainter painter(&swatch);
    painter.setRenderHint(QPainter::Antialiasing);
    const int grey = onn::toLuminance(brushPhase);
    painter.setPen(QPen(Qt::gray, 4));
    painter.setBrush(QColor(grey, grey, grey));
    painter.drawEllipse(3, 3, 58, 58);
    return swatch;
}

QLayout* makeBrushRow(DrawingPad* pad)
{
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    auto* brushButtons = new QButtonGroup(pad);
    for (const auto& [brushPhase, name] :
         {std::pair{8, OnnModel::tr("Black ink")},
          {6, OnnModel::tr("Dark grey ink")},
          {4, OnnModel::tr("Mid-grey ink, which says “unknown”")},
          {2, OnnModel::tr("Light grey ink")},
          {0, OnnModel::tr("White ink; the right button also erases")}}) {
        QPushButton* button = makeButton(QString("ink-%1").arg(brushPhase), {}, name);
        button->setIcon(makeSwatchIcon(brushPhase));
        button->setCheckable(true);
        button->setChecked(std::cmp_equal(brushPhase, onn::blackPhase));
        button->setMinimumWidth(28);
        brushButtons->addButton(button, brushPhase);
        row->addWidget(button);
    }
    QObject::connect(brushButtons, &QButtonGroup::idToggled, pad,
                     [pad](int brushPhase, bool checked) {
                         if (checked)
                             pad->setBrushPhase(brushPhase);
                     });
    return row;
}

} // namespace

Card* makeDrawingCard(OnnModel& model)
{
    auto* pad = new DrawingPad;
    pad->setObjectName("pad");
    pad->setAccessibleName(OnnModel::tr("Drawing"));
    pad->setToolTip(
        OnnModel::tr("Draw here, or drop a picture. The arrow keys and Space draw too."));

    auto* characterEdit = new QLineEdit;
    characterEdit->setObjectName("character");
    characterEdit->setAccessibleName(OnnModel::tr("Character"));
    characterEdit->setPlaceholderText(OnnModel::tr("Type…"));
    characterEdit->setToolTip(OnnModel::tr("Type a character to draw it; Enter learns it"));
    characterEdit->setMaxLength(8);
    characterEdit->setAcceptDrops(false);
    QPushButton* clearButton =
        makeButton("clear", OnnModel::tr("Clear"), OnnModel::tr("Make the drawing white"));
    QPushButton* learnButton = makeButton("learn", OnnModel::tr("Learn"),
                                          OnnModel::tr("Store the drawing as a memory (Ctrl+L)"));
    learnButton->setShortcut(OnnModel::tr("Ctrl+L"));
    setRole(learnButton, "primary");
    auto* actions = new QHBoxLayout;
    actions->setSpacing(4);
    actions->addWidget(characterEdit, 1);
    actions->addWidget(clearButton);
    actions->addWidget(learnButton);

    auto* card = new Card(OnnModel::tr("1  Draw"), pad);
    card->getBodyLayout()->addLayout(makeBrushRow(pad));
    card->getBodyLayout()->addLayout(actions);

    QObject::connect(pad, &DrawingPad::strokeFinished, &model,
                     [&model, pad] { model.setDrawing({"", pad->getGrid(), pad->getDrawing()}); });
    QObject::connect(clearButton, &QPushButton::clicked, &model,
                     [&model] { model.setDrawing({}); });
    QObject::connect(learnButton, &QPushButton::clicked, &model, &OnnModel::learnDrawing);
    QObject::connect(characterEdit, &QLineEdit::returnPressed, &model, &OnnModel::learnDrawing);
    QObject::connect(characterEdit, &QLineEdit::textEdited, &model,
                     [&model, characterEdit](const QString& text) {
                         const onn::Grid grid = model.getDocument().spec.grid;
                         model.setDrawing(
                             {text.toStdString(), grid,
                              convertImageToPhases(renderTextImage(text, grid), grid)});
                         characterEdit->selectAll(); // the next keystroke replaces the text
                     });
    const auto refreshCard = [&model, pad, card, characterEdit] {
        const NetworkDocument& document = model.getDocument();
        pad->setPhases(document.spec.grid, document.drawing.rescaleToGrid(document.spec.grid));
        card->setCaption(toQString(document.drawing.name));
        if (characterEdit->text() != toQString(document.drawing.name))
            characterEdit->clear();
    };
    QObject::connect(&model, &OnnModel::documentChanged, card, refreshCard);
    refreshCard();
    return card;
}

} // namespace oscilab::gui
