#include "widgets/devices/property_view.h"

#include "core/model/device_digest.h"
#include "core/model/text.h"
#include "widgets/common/copying.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/trees.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QShortcut>

namespace kiln {
namespace {

enum PropertyColumn { PropertyLabel, PropertyValue, PropertyName };
constexpr int positionRole = Qt::UserRole;
constexpr std::size_t longestCell = 300;

QString oneLine(const std::string& text)
{
    return qt(std::string_view(text).substr(0, longestCell)).simplified();
}

} // namespace

QLineEdit* makeSearchField(const QString& accessibleName, const QString& placeholder)
{
    auto* field = new QLineEdit;
    field->setAccessibleName(accessibleName);
    field->setPlaceholderText(placeholder);
    field->setClearButtonEnabled(true);
    QObject::connect(new QShortcut(QKeySequence::Find, field), &QShortcut::activated, field, [field] {
        field->setFocus();
        field->selectAll();
    });
    return field;
}

bool matchesSearch(const QString& search, const QStringList& texts)
{
    const QString all = texts.join('\n');
    return std::ranges::all_of(search.split(' ', Qt::SkipEmptyParts),
                               [&](const QString& word) { return all.contains(word, Qt::CaseInsensitive); });
}

PropertyView::PropertyView(const QString& accessibleName)
    : m_search(makeSearchField(tr("Search %1").arg(accessibleName), tr("Search names, values and meanings (Ctrl+F)")))
    , m_tree(makeNameValueTree(accessibleName))
    , m_stack(new HintStack(m_tree))
    , m_detail(new QPlainTextEdit)
{
    m_tree->setHeaderLabels({tr("Property"), tr("Value"), tr("OpenCL name")});
    m_tree->setHeaderHidden(false);
    m_tree->setAllColumnsShowFocus(true);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_tree->header()->setSectionResizeMode(PropertyLabel, QHeaderView::Interactive);
    m_tree->setColumnWidth(PropertyLabel, fontMetrics().horizontalAdvance("Compute capability, major") + 50);
    QAction* copy = m_tree->addAction(tr("&Copy the Value"), QKeySequence::Copy, this, [this] {
        if (const QTreeWidgetItem* item = m_tree->currentItem(); item && item->parent())
            QApplication::clipboard()->setText(
                item->isFirstColumnSpanned()
                    ? item->text(PropertyLabel)
                    : qt(m_properties.at(item->data(PropertyLabel, positionRole).toUInt()).text));
    });
    copy->setShortcutContext(Qt::WidgetShortcut);
    m_tree->addActions(makeCopyActions(m_tree, this));
    m_tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_detail->setAccessibleName(tr("%1: the current one").arg(accessibleName));
    m_detail->setReadOnly(true);
    m_detail->setTabChangesFocus(true);
    m_detail->setPlaceholderText(tr("Select a property to see what it means."));
    m_detail->setFixedHeight(4 * fontMetrics().lineSpacing() + 12);

    makeColumn(this, {m_search, {m_stack, 1}, m_detail}, {}, 4);
    connect(m_search, &QLineEdit::textChanged, this, &PropertyView::fill);
    auto* down = new QShortcut(Qt::Key_Down, m_search);
    down->setContext(Qt::WidgetShortcut);
    connect(down, &QShortcut::activated, m_tree, [this] {
        if (QTreeWidgetItem* group = m_tree->topLevelItem(0))
            m_tree->setCurrentItem(group->child(0));
        m_tree->setFocus();
    });
    connect(m_tree, &QTreeWidget::currentItemChanged, this, &PropertyView::showCurrent);
    followTheme(this, [this] { fill(); });
}

void PropertyView::display(std::vector<Property> properties)
{
    properties = grouped(std::move(properties));
    const auto isSame = [](const Property& a, const Property& b) { return a.name == b.name && a.text == b.text; };
    if (std::ranges::equal(properties, m_properties, isSame))
        return;
    m_properties = std::move(properties);
    fill();
}

void PropertyView::fill()
{
    const QString search = m_search->text();
    const QString wasCurrent = m_tree->currentItem() ? m_tree->currentItem()->text(PropertyName) : QString();
    const int scrolled = m_tree->verticalScrollBar()->value();
    m_tree->clear();
    QTreeWidgetItem* group = nullptr;
    for (const Property& property : m_properties) {
        if (!matchesSearch(search, {qt(property.group), qt(property.label), qt(property.name), qt(property.text),
                                    qt(property.meaning), qt(fmt::format("{}", fmt::join(property.items, " ")))}))
            continue;
        if (!group || group->text(PropertyLabel) != qt(property.group)) {
            group = addHeading(m_tree->invisibleRootItem(), qt(property.group));
            setBold(group, true);
            group->setExpanded(true);
        }
        QTreeWidgetItem* row = addRow(group, qt(property.label), oneLine(property.text));
        const auto position = static_cast<uint>(&property - m_properties.data());
        row->setData(PropertyLabel, positionRole, position);
        row->setToolTip(PropertyLabel, toolTipOf(qt(property.meaning)));
        row->setText(PropertyName, qt(property.name));
        row->setToolTip(PropertyName, toolTipOf(qt(property.name)));
        row->setForeground(PropertyName, colors().muted);
        if (property.hasFailed())
            row->setForeground(PropertyValue, colors().warning);
        const auto isSought = [&](const std::string& item) {
            return !search.trimmed().isEmpty() && matchesSearch(search, {qt(item)});
        };
        const bool narrows = std::ranges::any_of(property.items, isSought);
        for (const std::string& item : property.items) {
            if (!narrows || isSought(item))
                addHeading(row, qt(item))->setData(PropertyLabel, positionRole, position);
        }
        row->setExpanded(narrows);
        if (!m_tree->currentItem() && row->text(PropertyName) == wasCurrent)
            m_tree->setCurrentItem(row);
    }
    m_tree->doItemsLayout();
    m_tree->verticalScrollBar()->setValue(scrolled);
    m_stack->setHint(group || m_properties.empty() ? QString() : tr("No property matches the search."));
}

void PropertyView::showCurrent()
{
    const QVariant position =
        m_tree->currentItem() ? m_tree->currentItem()->data(PropertyLabel, positionRole) : QVariant();
    if (!position.isValid() || position.toUInt() >= m_properties.size())
        return m_detail->clear();
    const Property& property = m_properties[position.toUInt()];
    const auto* number = std::get_if<std::uint64_t>(&property.data);
    const bool isRounded = number && property.text.ends_with("iB");
    m_detail->setPlainText(qt(fmt::format("{}: {}\n{}{}", property.name, property.meaning, property.text,
                                          isRounded ? fmt::format(" ({} bytes)", formatCount(*number)) : "")));
}

} // namespace kiln
