#include "widgets/figure_style_store.h"

#include "widgets/plot.h"

namespace oscilab {

FigureStyleStore::FigureStyleStore(QWidget* parent) : QObject(parent) {}

FigureStyleStore* FigureStyleStore::findNearestStore(const QWidget* widget)
{
    for (; widget; widget = widget->parentWidget())
        if (auto* store = widget->findChild<FigureStyleStore*>({}, Qt::FindDirectChildrenOnly))
            return store;
    return nullptr;
}

void FigureStyleStore::setStyles(FigureStyles styles)
{
    std::erase_if(styles, [](const auto& entry) { return entry.second == FigureStyle(); });
    if (styles == styles_)
        return;
    styles_ = std::move(styles);
    for (Plot* plot : parent()->findChildren<Plot*>())
        plot->setContent(plot->getContent());
}

void FigureStyleStore::editStyle(const std::string& figureName, const FigureStyle& style)
{
    FigureStyles styles = styles_;
    styles[figureName] = style;
    setStyles(std::move(styles));
    emit styleEdited(figureName, style);
}

} // namespace oscilab
