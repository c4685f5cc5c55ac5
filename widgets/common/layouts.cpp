#include "widgets/common/layouts.h"

namespace kiln {
namespace {

QBoxLayout* fillBox(QBoxLayout* box, std::initializer_list<BoxItem> items, QMargins margins, int spacing)
{
    box->setContentsMargins(margins);
    box->setSpacing(spacing);
    for (const auto& [content, stretch] : items) {
        if (!content)
            box->addStretch();
        else if (content->isWidgetType())
            box->addWidget(static_cast<QWidget*>(content), stretch);
        else
            box->addLayout(qobject_cast<QLayout*>(content), stretch);
    }
    return box;
}

} // namespace

QBoxLayout* makeColumn(QWidget* owner, std::initializer_list<BoxItem> items, QMargins margins, int spacing)
{
    return fillBox(new QVBoxLayout(owner), items, margins, spacing);
}

QBoxLayout* makeRow(QWidget* owner, std::initializer_list<BoxItem> items, QMargins margins, int spacing)
{
    return fillBox(new QHBoxLayout(owner), items, margins, spacing);
}

QSplitter* makeSplitter(const QWidgetList& parts, const QList<int>& sizes, Qt::Orientation orientation)
{
    auto* splitter = new QSplitter(orientation);
    for (QWidget* part : parts)
        splitter->addWidget(part);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes(sizes);
    return splitter;
}

} // namespace kiln
