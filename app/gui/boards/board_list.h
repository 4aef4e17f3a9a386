#pragma once

#include "hw/board/connect.h"
#include "widgets/card.h"

class QLineEdit;
class QListWidget;

namespace oscilab::gui {

/// Lists discovered and recently used boards, with an input field for any other address.
class BoardList : public Card {
    Q_OBJECT

public:
    BoardList();

    void setDiscoveredBoards(const std::vector<DiscoveredBoard>& boards);
    /// Returns the trimmed text of the address field.
    QString getAddress() const;
    /// Marks `address` as connected in the list.
    void setConnectedAddress(const QString& address);

signals:
    void discoveryRequested();
    void boardSelected(const QString& address);

private:
    void populateList();

    QListWidget* list_;
    QLineEdit* addressEdit_;
    QString connectedAddress_;
    std::vector<DiscoveredBoard> discoveredBoards_;
};

} // namespace oscilab::gui
