#pragma once

#include <QBoxLayout>
#include <QSplitter>

namespace kiln {

/// A widget or a layout, with its stretch factor. An empty item is a spacer that takes the spare room.
struct BoxItem
{
    QObject* content = nullptr;
    int stretch = 0;

    BoxItem() = default;
    BoxItem(QObject* content, int stretch = 0)
        : content(content)
        , stretch(stretch)
    {
    }
};

constexpr QMargins styleMargins{-1, -1, -1, -1};
constexpr int styleSpacing = -1;

/// These make the layout of `owner`, or one to nest if that is null.
QBoxLayout* makeColumn(QWidget* owner, std::initializer_list<BoxItem> items, QMargins margins = {}, int spacing = 0);
QBoxLayout* makeRow(QWidget* owner, std::initializer_list<BoxItem> items, QMargins margins = {},
                    int spacing = styleSpacing);

/// Its parts share the room in the proportions of `sizes`, and cannot be collapsed.
QSplitter* makeSplitter(const QWidgetList& parts, const QList<int>& sizes,
                        Qt::Orientation orientation = Qt::Horizontal);

} // namespace kiln
