#pragma once

#include "widgets/card.h"

class QLineEdit;
class QPushButton;
class QTableWidget;

namespace oscilab::gui {

class BoardsModel;

/// Displays a board's registers, and reads or writes them individually. A destructive read is
/// performed only on explicit request for that register.
class RegisterView : public Card {
public:
    explicit RegisterView(BoardsModel& model);

    QTableWidget& getTable() { return *table_; }

private:
    void populateTable();
    void showValue(int row);
    void updateButtonStates();

    BoardsModel& model_;
    QTableWidget* table_;
    QLineEdit* valueEdit_;
    QPushButton* readButton_;
    QPushButton* writeButton_;
};

} // namespace oscilab::gui
