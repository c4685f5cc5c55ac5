#pragma once

#include "widgets/buffers/table/buffer_model.h"
#include "widgets/common/style/theme.h"

#include <QAbstractItemView>
#include <QPainter>

namespace kiln {

/// Draws a number and, in a comparison, the reference's under it, so that their digits line up.
class CellPainter : public QAbstractItemDelegate
{
public:
    static constexpr int margin = 5;

    CellPainter(const BufferModel& model, std::function<bool(const QModelIndex&)> isSelected, QObject* parent)
        : QAbstractItemDelegate(parent)
        , m_model(model)
        , m_isSelected(std::move(isSelected))
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QString widest(m_model.columnWidth(index.column()), '0');
        return {option.fontMetrics.horizontalAdvance(widest) + 2 * margin, option.fontMetrics.height()};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        using Kind = BufferModel::Content::Kind;
        const auto [text, kind, reference, differs] = m_model.contentAt(index);
        const Colors& theme = colors();
        const bool isSelected = m_isSelected(index);
        if (isSelected)
            painter->fillRect(option.rect, theme.selection);
        if (differs || kind == Kind::NotFinite) {
            QColor tint = theme.error;
            tint.setAlphaF(0.13F);
            painter->fillRect(option.rect, tint);
        }
        if (differs) // a bar as well, for those who cannot tell the tint from the selection
            painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), theme.error);
        if (isSelected && index == static_cast<const QAbstractItemView*>(option.widget)->currentIndex()) {
            painter->setPen(theme.accent);
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
        }

        const QRect seen = static_cast<const QAbstractItemView*>(option.widget)->viewport()->rect();
        QRect area = option.rect.adjusted(0, 1, -margin, -1);
        area.setLeft(std::max(area.left(), seen.left()));
        area.setRight(std::min(area.right(), seen.right()));
        const auto draw = [&](const QString& number, const QColor& color, Qt::Alignment alignment) {
            painter->setPen(color);
            // A narrow column, or one at the edge, must not show a part of a number as if it were all of it.
            painter->drawText(area, alignment | Qt::AlignRight,
                              option.fontMetrics.elidedText(number, Qt::ElideRight, area.width()));
        };
        painter->setFont(option.font);
        draw(text,
             differs || kind == Kind::NotFinite ? theme.error
             : kind == Kind::Faint              ? theme.muted
                                                : theme.text,
             m_model.isComparing() ? Qt::AlignTop : Qt::AlignVCenter);
        if (!reference.isEmpty())
            draw(reference, differs ? theme.good : theme.muted, Qt::AlignBottom);
    }

private:
    const BufferModel& m_model;
    std::function<bool(const QModelIndex&)> m_isSelected;
};

} // namespace kiln
