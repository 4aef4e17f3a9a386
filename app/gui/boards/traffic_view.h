#pragma once

#include "hw/board/board.h"
#include "widgets/card.h"

class QPushButton;
class QTableWidget;

namespace oscilab::gui {

/// Lists a board's most recent exchanges from all pages, newest first.
class TrafficView : public Card {
public:
    TrafficView();

    void setBoard(const std::shared_ptr<Board>& board);
    QTableWidget& getTable() { return *table_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void insertNewRecords();

    QTableWidget* table_;
    QPushButton* pauseButton_;
    std::weak_ptr<Board> board_;
    std::uint64_t lastSequenceNumber_ = 0;
};

} // namespace oscilab::gui
