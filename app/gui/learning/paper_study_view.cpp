#include "app/gui/learning/paper_study_view.h"

#include "widgets/card.h"
#include "widgets/controls.h"
#include "widgets/figure_plot.h"
#include "widgets/plot.h"

#include <QTableWidget>

namespace oscilab::gui {

PaperStudyView::PaperStudyView(const MlpConfig& config)
    : AsyncAnalysisView(config),
      figure9_(new Plot({}, {})),
      figure10_(new Plot({}, {})),
      table_(makeTable("paper-table"))
{
    figure9_->setObjectName("figure-9");
    figure10_->setObjectName("figure-10");
    QLabel* note = makeLabel(
        tr("Zhang and others (2023) train a 32-32-32 network on the 16-point transform. This view "
           "repeats that in software, whatever the settings, and takes only the seed from them.\n\n"
           "What does not reproduce: their hardware has a latency of 639 clocks, and at that delay "
           "their rule stalls far from the goal. Try the preset paper with a delay of 639."),
        "caption");
    note->setWordWrap(true);
    note->setAlignment(Qt::AlignTop);
    table_->setFixedHeight(152);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    layout->addWidget(new Card(tr("Figure 9: a step of 0.0005"), figure9_), 0, 0, 1, 3);
    layout->addWidget(new Card(tr("Figure 10: a step of 0.0001"), figure10_), 0, 3, 1, 3);
    layout->addWidget(new Card(tr("NMSE at the end of figure 10"), table_), 1, 0, 1, 4);
    layout->addWidget(new Card(tr("The paper"), note), 1, 4, 1, 2);
    layout->setRowStretch(0, 1);
    for (int column = 0; column < layout->columnCount(); ++column)
        layout->setColumnStretch(column, 1);
}

AsyncAnalysisView::AnalysisTask PaperStudyView::prepareAnalysis()
{
    showResult({});
    return [this](const MlpConfig& config, const Job& job, const GuiDispatcher& postToGui) {
        mlp::reproducePaper(
            mlp::PaperStudy::exampleCount, config.training.seed, job,
            [&](const mlp::PaperStudy& study) { postToGui([this, study] { showResult(study); }); });
    };
}

void PaperStudyView::showResult(const mlp::PaperStudy& study)
{
    showFigure(*figure9_, makePaperFigure(study.figure9));
    showFigure(*figure10_, makePaperFigure(study.figure10));
    fillTable(*table_, makePaperTable(study));
}

} // namespace oscilab::gui
