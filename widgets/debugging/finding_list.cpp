#include "widgets/debugging/finding_list.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"

#include <QScrollBar>

namespace kiln {
namespace {

QString lineTextOf(const Site& site)
{
    return site.line > 0 ? qt(describe(site)) : QString();
}

void addFindingRows(QTreeWidget& tree, const Finding& finding)
{
    QTreeWidgetItem* row = addCells(tree.invisibleRootItem(),
                                    {qt(findingTitle(finding.kind)), lineTextOf(finding.site()), qt(finding.message),
                                     finding.instance ? qt(describe(*finding.instance)) : QString(),
                                     finding.count > 0 ? qt(formatCount(finding.count)) : QString()});
    row->setIcon(0, themedIcon("error", &Colors::error));
    for (std::size_t i = 1; i < finding.sites.size(); ++i) {
        const Site& site = finding.sites[i];
        addCells(row, {{},
                       lineTextOf(site),
                       qt(fmt::format("{} {}.", site.item.empty() ? "Others" : "Work-item " + formatItem(site.item),
                                      site.role))});
    }
    if (!finding.advice.empty())
        addCells(row, {{}, {}, qt(finding.advice)})->setForeground(2, colors().muted);
    row->setExpanded(true);
}

} // namespace

FindingList::FindingList(QObject* parent)
    : QObject(parent)
    , m_tree(makeColumnTree(tr("Findings"), {tr("Kind"), tr("Line"), tr("What happens"), tr("First in"), tr("Count")},
                            "llslr"))
{
    m_tree->setRootIsDecorated(false);
    m_tree->setItemsExpandable(false);
    wrapColumn(*m_tree, 2);
    connect(m_tree, &QTreeWidget::currentItemChanged, this, &FindingList::currentChanged);
    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
        connect(m_tree, signal, this, &FindingList::chosen);
}

void FindingList::display(const CheckController::State& state)
{
    const QModelIndex current = m_tree->currentIndex();
    const int row = std::max((current.parent().isValid() ? current.parent() : current).row(), 0);
    const int scrolled = m_tree->verticalScrollBar()->value();
    m_tree->clear();
    m_findings = state.findings;
    for (const Finding& finding : m_findings)
        addFindingRows(*m_tree, finding);
    for (const std::string& gap : state.gaps)
        addCells(m_tree->invisibleRootItem(), {tr("Not checked"), {}, qt(gap)})
            ->setIcon(0, themedIcon("warning", &Colors::warning));
    for (const std::string& note : state.notes)
        addCells(m_tree->invisibleRootItem(), {tr("Note"), {}, qt(note)})
            ->setIcon(0, themedIcon("note", &Colors::muted));
    for (const int column : {1, 3, 4})
        m_tree->setColumnHidden(column, m_findings.empty());
    if (!m_findings.empty())
        m_tree->setCurrentItem(m_tree->topLevelItem(std::min(row, m_tree->topLevelItemCount() - 1)));
    m_tree->verticalScrollBar()->setValue(scrolled);
}

const Finding* FindingList::finding() const
{
    const QModelIndex current = m_tree->currentIndex();
    const auto row = static_cast<std::size_t>((current.parent().isValid() ? current.parent() : current).row());
    return row < m_findings.size() ? &m_findings[row] : nullptr;
}

Site FindingList::site() const
{
    const Finding* current = finding();
    const QModelIndex index = m_tree->currentIndex();
    const std::size_t position = index.parent().isValid() ? index.row() + 1 : 0;
    return !current ? Site() : position < current->sites.size() ? current->sites[position] : current->site();
}

} // namespace kiln
