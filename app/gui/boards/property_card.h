#pragma once

#include "hw/board/board_properties.h"
#include "widgets/card.h"

class QFormLayout;

namespace oscilab::gui {

/// A card of label and value rows with selectable text.
class PropertyCard : public Card {
public:
    PropertyCard(const QString& name, const QString& title);

    void setProperties(const std::vector<BoardProperty>& properties);

private:
    QFormLayout* formLayout_;
};

} // namespace oscilab::gui
