#pragma once

#include "core/speech/evaluation.h"

#include <QAbstractTableModel>

namespace oscilab::gui {

/// Table model for relabelling and excluding a data set's clips. It never modifies their files.
class ClipTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Label, Prediction, Speaker, File, ColumnCount };

    void setClips(std::vector<speech::Clip> clips);
    /// Appends `clip`, replacing any entry for the same file. `isEdit` is true if the data set on
    /// disk does not include it.
    void addClip(const speech::Clip& clip, bool isEdit);

    /// The clips whose check box is set.
    std::vector<speech::Clip> getIncludedClips() const;
    const speech::Clip& getClip(int row) const { return entries_[row].clip; }

    /// Fills the Prediction column.
    void setPredictions(const speech::EvaluationResult& evaluation);
    /// The true label at evaluation time and the predicted label of the clip in `row`.
    const std::pair<std::string, std::string>& getLabelPair(int row) const
    {
        return entries_[row].labelPair;
    }

    bool hasUnsavedEdits() const { return edited_; }
    /// Incremented by every change of the clips.
    int getRevision() const { return revision_; }
    /// Clears hasUnsavedEdits(), and assigns all clips to one source, as reading the manifest
    /// would.
    void markSavedAsManifest();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    struct ClipEntry {
        speech::Clip clip;
        bool isIncluded = true;
        std::pair<std::string, std::string> labelPair;
    };

    std::vector<ClipEntry> entries_;
    bool edited_ = false;
    int revision_ = 0;
};

} // namespace oscilab::gui
