#include "app/gui/training/clip_browser.h"

#include "widgets/controls.h"
#include "widgets/tables.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QSortFilterProxyModel>
#include <QTableView>

namespace oscilab::gui {

class ClipBrowser::ClipFilterModel : public QSortFilterProxyModel {
public:
    ClipFilterModel(ClipTableModel& table, QObject* parent)
        : QSortFilterProxyModel(parent), table_(table)
    {
        setSourceModel(&table);
        setFilterKeyColumn(-1);
        setFilterCaseSensitivity(Qt::CaseInsensitive);
    }

    void setLabelPair(std::optional<std::pair<std::string, std::string>> labelPair)
    {
        labelPair_ = std::move(labelPair);
        invalidate();
    }

protected:
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override
    {
        return (!labelPair_ || table_.getLabelPair(row) == labelPair_) &&
               QSortFilterProxyModel::filterAcceptsRow(row, parent);
    }

private:
    const ClipTableModel& table_;
    std::optional<std::pair<std::string, std::string>> labelPair_;
};

ClipBrowser::ClipBrowser(ClipTableModel& table)
    : Card(tr("Clips")),
      table_(table),
      filter_(new ClipFilterModel(table, this)),
      view_(new QTableView),
      clearFilterButton_(makeButton("all-clips", {}, tr("Show all clips again"), "close")),
      summaryLabel_(makeLabel({}, "caption"))
{
    auto* search = new QLineEdit;
    search->setObjectName("search");
    search->setPlaceholderText(tr("Search"));
    search->setToolTip(tr("Show the clips whose word, answer, speaker or file holds this text"));
    QPushButton* playButton =
        makeButton("play-clip", tr("Play"),
                   tr("Play the selected clip (Ctrl+P, or double-click its file)"), "play");
    playButton->setShortcut(tr("Ctrl+P"));
    QPushButton* excludeButton = makeButton(
        "exclude", tr("Exclude"), tr("Leave the selected clips out, or take them back (Ctrl+E)"));
    excludeButton->setShortcut(tr("Ctrl+E"));
    auto* tools = new QHBoxLayout;
    tools->addWidget(search, 1);
    tools->addWidget(playButton);
    tools->addWidget(excludeButton);

    view_->setObjectName("clips");
    view_->setModel(filter_);
    applyListStyle(*view_);
    view_->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);
    view_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    view_->setSortingEnabled(true);
    view_->horizontalHeader()->setStretchLastSection(true);
    view_->horizontalHeader()->setDefaultSectionSize(72);
    view_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    clearFilterButton_->hide();
    summaryLabel_->setObjectName("data-summary");
    summaryLabel_->setWordWrap(true);
    getBodyLayout()->addWidget(summaryLabel_);
    getBodyLayout()->addLayout(tools);
    getBodyLayout()->addWidget(clearFilterButton_);
    getBodyLayout()->addWidget(view_, 1);
    getBodyLayout()->addWidget(
        makeLabel(tr("Double-click a word to relabel it. Files stay as they are."), "caption"));

    connect(search, &QLineEdit::textChanged, filter_, &ClipFilterModel::setFilterFixedString);
    connect(playButton, &QPushButton::clicked, this, &ClipBrowser::playCurrentClip);
    connect(excludeButton, &QPushButton::clicked, this, &ClipBrowser::toggleSelectedClips);
    connect(clearFilterButton_, &QPushButton::clicked, this, &ClipBrowser::clearConfusionFilter);
    connect(view_, &QTableView::doubleClicked, this, [this](const QModelIndex& index) {
        if (!index.flags().testFlag(Qt::ItemIsEditable))
            playCurrentClip();
    });
    connect(&table, &ClipTableModel::modelReset, this, &ClipBrowser::clearConfusionFilter);
    connect(&table, &ClipTableModel::modelReset, this, &ClipBrowser::updateTitle);
}

void ClipBrowser::setSummary(const QString& summary)
{
    constexpr qsizetype maxLength = 320;
    summaryLabel_->setText(summary.size() > maxLength ? summary.left(maxLength) + "…" : summary);
    summaryLabel_->setToolTip(escapeTooltip(summary));
    summaryLabel_->setHidden(summary.isEmpty());
}

void ClipBrowser::applyConfusionFilter(const std::string& trueLabel,
                                       const std::string& predictedLabel)
{
    filter_->setLabelPair(std::pair(trueLabel, predictedLabel));
    clearFilterButton_->setText(tr("“%1” answered as “%2”")
                                    .arg(toQString(trueLabel), toQString(predictedLabel))
                                    .replace('&', "&&"));
    clearFilterButton_->show();
    view_->selectRow(0);
}

void ClipBrowser::clearConfusionFilter()
{
    filter_->setLabelPair({});
    clearFilterButton_->hide();
}

void ClipBrowser::playCurrentClip()
{
    const QModelIndex current =
        view_->currentIndex().isValid() ? view_->currentIndex() : filter_->index(0, 0);
    if (current.isValid())
        emit playRequested(table_.getClip(filter_->mapToSource(current).row()).file);
}

void ClipBrowser::toggleSelectedClips()
{
    const QModelIndexList rows = view_->selectionModel()->selectedRows(ClipTableModel::Label);
    const bool anyIncluded = std::ranges::any_of(
        rows, [](const QModelIndex& row) { return row.data(Qt::CheckStateRole) == Qt::Checked; });
    for (const QModelIndex& row : rows)
        filter_->setData(row, anyIncluded ? Qt::Unchecked : Qt::Checked, Qt::CheckStateRole);
}

void ClipBrowser::updateTitle()
{
    setTitle(table_.rowCount() == 1 ? tr("1 clip") : tr("%L1 clips").arg(table_.rowCount()));
}

} // namespace oscilab::gui
