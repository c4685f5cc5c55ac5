#include "widgets/editor/assist/completion_list.h"

#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace kiln {
namespace {

constexpr int visibleRows = 9;
constexpr int gutter = 3; ///< in characters

std::pair<QString, QColor> badgeOf(Completion::Kind kind)
{
    const Colors& c = colors();
    switch (kind) {
    case Completion::Kind::Field: return {".", c.accent};
    case Completion::Kind::Variable: return {"v", c.accent};
    case Completion::Kind::Function: return {"f", c.accent};
    case Completion::Kind::Keyword: return {"k", c.keyword};
    case Completion::Kind::Type: return {"T", c.type};
    case Completion::Kind::Builtin: return {"f", c.builtin};
    case Completion::Kind::Macro: return {"#", c.directive};
    }
    return {};
}

} // namespace

class CompletionList::Model : public QAbstractListModel
{
public:
    using QAbstractListModel::QAbstractListModel;

    void setItems(std::vector<const Completion*> items)
    {
        beginResetModel();
        m_items = std::move(items);
        endResetModel();
    }
    const Completion& at(int row) const { return *m_items.at(static_cast<std::size_t>(row)); }

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_items.size());
    }
    QVariant data(const QModelIndex& index, int role) const override
    {
        return role == Qt::DisplayRole ? qt(at(index.row()).name) : QVariant();
    }

private:
    std::vector<const Completion*> m_items;
};

class CompletionList::Delegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        return {1, option.fontMetrics.height() + 4};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Completion& item = static_cast<const Model*>(index.model())->at(index.row());
        const QFontMetrics& metrics = option.fontMetrics;
        const int em = metrics.horizontalAdvance('m');
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, colors().selection);
        painter->setFont(option.font);

        const auto [badge, color] = badgeOf(item.kind);
        painter->setPen(color);
        painter->drawText(QRect(option.rect.topLeft(), QSize(gutter * em, option.rect.height())), Qt::AlignCenter,
                          badge);
        QRect room = option.rect.adjusted(gutter * em, 0, -em, 0);
        const QString name = metrics.elidedText(qt(item.name), Qt::ElideMiddle, room.width());
        painter->setPen(colors().text);
        painter->drawText(room, Qt::AlignVCenter, name);
        room.setLeft(room.left() + metrics.horizontalAdvance(name) + 2 * em);
        painter->setPen(colors().muted);
        painter->drawText(room, Qt::AlignVCenter | Qt::AlignRight,
                          metrics.elidedText(qt(item.detail), Qt::ElideRight, room.width()));
    }
};

CompletionList::CompletionList(QWidget* window)
    : QListView(window)
    , m_model(new Model(this))
{
    hide();
    setAccessibleName(tr("Completions"));
    setFocusPolicy(Qt::NoFocus);
    // A click would otherwise give the focus to some parent, and so close the list.
    setAttribute(Qt::WA_NoMousePropagation);
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setModel(m_model);
    setItemDelegate(new Delegate(this));
    followTheme(this, [this] {
        QPalette ground;
        ground.setColor(QPalette::Base, colors().window);
        setPalette(ground);
        setFont(codeFont());
    });
}

void CompletionList::setItems(std::vector<const Completion*> items)
{
    const int rows = std::min(static_cast<int>(items.size()), visibleRows);
    std::size_t widest = 20;
    for (const Completion* item : items)
        widest = std::max(widest, item->name.size() + item->detail.size());
    m_model->setItems(std::move(items));
    if (rows == 0)
        return hide();
    const int columns = static_cast<int>(std::min<std::size_t>(widest, 56)) + gutter + 6;
    resize(columns * fontMetrics().horizontalAdvance('m'), rows * (fontMetrics().height() + 4) + 2);
    setCurrentIndex(m_model->index(0));
}

const Completion* CompletionList::current() const
{
    return currentIndex().isValid() ? &m_model->at(currentIndex().row()) : nullptr;
}

void CompletionList::step(int rows)
{
    const int count = m_model->rowCount();
    const int row = currentIndex().row() + rows;
    setCurrentIndex(m_model->index(std::abs(rows) == 1 ? (row + count) % count : std::clamp(row, 0, count - 1)));
}

int CompletionList::inset() const
{
    return gutter * fontMetrics().horizontalAdvance('m') + 1;
}

} // namespace kiln
