#include "app/gui/training/clip_table.h"

#include "widgets/controls.h"
#include "widgets/theme.h"

#include <unordered_map>

namespace oscilab::gui {

void ClipTableModel::setClips(std::vector<speech::Clip> clips)
{
    beginResetModel();
    entries_.clear();
    for (speech::Clip& clip : clips)
        entries_.push_back({std::move(clip)});
    edited_ = false;
    ++revision_;
    endResetModel();
}

void ClipTableModel::addClip(const speech::Clip& clip, bool isEdit)
{
    beginResetModel();
    std::erase_if(entries_, [&](const ClipEntry& entry) { return entry.clip.file == clip.file; });
    entries_.push_back({clip});
    edited_ |= isEdit;
    ++revision_;
    endResetModel();
}

void ClipTableModel::markSavedAsManifest()
{
    edited_ = false;
    for (ClipEntry& entry : entries_)
        entry.clip.sourceIndex = 0;
}

std::vector<speech::Clip> ClipTableModel::getIncludedClips() const
{
    std::vector<speech::Clip> clips;
    for (const ClipEntry& entry : entries_)
        if (entry.isIncluded)
            clips.push_back(entry.clip);
    speech::unifySpellings(clips); // of edited and recorded clips
    return clips;
}

void ClipTableModel::setPredictions(const speech::EvaluationResult& evaluation)
{
    std::unordered_map<std::string_view, std::pair<std::string, std::string>> labelPairs;
    for (const speech::ClipPrediction& prediction : evaluation.predictions)
        labelPairs[prediction.clip.file.native()] = {prediction.clip.label,
                                                     prediction.predictedLabel};
    beginResetModel();
    for (ClipEntry& entry : entries_)
        entry.labelPair = labelPairs[entry.clip.file.native()];
    endResetModel();
}

int ClipTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

int ClipTableModel::columnCount(const QModelIndex& /*parent*/) const
{
    return ColumnCount;
}

QVariant ClipTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Word"), tr("Answer"), tr("Speaker"), tr("File")}[section];
}

Qt::ItemFlags ClipTableModel::flags(const QModelIndex& index) const
{
    Qt::ItemFlags itemFlags = QAbstractTableModel::flags(index);
    itemFlags.setFlag(Qt::ItemIsUserCheckable, index.column() == Label);
    itemFlags.setFlag(Qt::ItemIsEditable, index.column() == Label || index.column() == Speaker);
    return itemFlags;
}

QVariant ClipTableModel::data(const QModelIndex& index, int role) const
{
    const auto& [clip, isIncluded, labelPair] = entries_[index.row()];
    if (role == Qt::DisplayRole || role == Qt::EditRole)
        return toQString(std::array{clip.label, labelPair.second, clip.speaker,
                                    clip.file.filename().string()}[index.column()]);
    if (role == Qt::CheckStateRole && index.column() == Label)
        return isIncluded ? Qt::Checked : Qt::Unchecked;
    if (role == Qt::ForegroundRole && (!isIncluded || index.column() >= Speaker))
        return getTheme().muted;
    if (role == Qt::ForegroundRole && index.column() == Prediction &&
        labelPair.second != clip.label)
        return getTheme().danger;
    if (role == Qt::ToolTipRole)
        return escapeTooltip(toQString(clip.file.string()));
    return {};
}

bool ClipTableModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    ClipEntry& entry = entries_[index.row()];
    const std::string text = value.toString().trimmed().toStdString();
    if (value == data(index, role))
        return true;
    if (role == Qt::CheckStateRole)
        entry.isIncluded = value.toInt() == Qt::Checked;
    else if (index.column() == Speaker)
        entry.clip.speaker = text;
    else if (!text.empty())
        entry.clip.label = speech::canonicaliseLabel(text);
    edited_ = true;
    ++revision_;
    emit dataChanged(index.siblingAtColumn(Label), index.siblingAtColumn(File));
    return true;
}

} // namespace oscilab::gui
