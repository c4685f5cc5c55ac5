#include "widgets/variants/test_view.h"

#include "core/model/text.h"
#include "core/session/variant_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"

#include <QHeaderView>

namespace kiln {

TestView::TestView(const Context& context)
    : m_context(context)
    , m_grid(makeColumnTree(tr("Tests"), {tr("Size")}, "l"))
    , m_summary(new Message)
{
    m_grid->setRootIsDecorated(false);
    m_grid->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_grid->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_grid->header()->setMinimumSectionSize(fontMetrics().horizontalAdvance("✕ timed out") + 24);
    m_summary->setContentsMargins(8, 4, 8, 4);
    auto* content = new QWidget;
    makeColumn(content, {{m_grid, 1}, m_summary});
    makeColumn(this, {m_stack = new HintStack(content)});
    setFocusProxy(m_grid);
    connect(m_grid, &QTreeView::clicked, this, &TestView::open);
    connect(m_grid, &QTreeView::activated, this, &TestView::open);
    connect(&context.variants, &VariantController::testsChanged, this, &TestView::refresh);
    connect(&context.document, &Document::revised, this, &TestView::showSummary, Qt::QueuedConnection);
    followTheme(this, [this] { refresh(); });
}

void TestView::refresh()
{
    const VariantController& variants = m_context.variants;
    const std::optional<TestGrid>& grid = variants.tests();
    m_stack->setHint(grid                   ? QString()
                     : variants.isTesting() ? tr("Testing…")
                     : !variants.testProblem().ok()
                         ? qt(variants.testProblem().text())
                         : tr("Test (Ctrl+F7) runs every variant at every size. Choose the sizes with Sizes…"));
    if (!grid)
        return m_grid->clear();
    QStringList headings{tr("Size")};
    for (const std::string& variant : grid->variants)
        headings << (variant.empty() ? tr("Result") : qt(variant));
    m_grid->setColumnCount(static_cast<int>(headings.size()));
    m_grid->setHeaderLabels(headings);
    for (int size = 0; size < std::ssize(grid->sizes); ++size) {
        QTreeWidgetItem* row = size < m_grid->topLevelItemCount()
                                 ? m_grid->topLevelItem(size)
                                 : addCells(m_grid->invisibleRootItem(), {qt(titleOf(grid->sizes[size]))});
        for (int column = 1; column < headings.size(); ++column) {
            const TestResult* result = grid->at(size, column - 1);
            if (!result)
                break;
            const Outcome& outcome = result->outcome;
            row->setText(column, (outcome.ok() ? "✓ " : "✕ ") + qt(shortVerdict(outcome)));
            row->setForeground(column, outcome.ok() ? colors().good : colors().error);
            row->setToolTip(column,
                            outcome.ok() ? QString() : toolTipOf(qt(outcome.text()) + tr("\nClick to open it.")));
        }
    }
    showSummary();
}

void TestView::showSummary()
{
    const VariantController& variants = m_context.variants;
    if (!variants.tests())
        return;
    const TestGrid& grid = *variants.tests();
    const bool hasFailures =
        std::ranges::any_of(grid.results, [](const TestResult& result) { return !result.outcome.ok(); });
    QStringList sentences{qt(describe(grid)), qt(variants.testProblem().text()),
                          hasFailures ? tr("Click a failure to open it.") : QString(),
                          variants.areTestsCurrent() ? QString() : tr("From before the last edit.")};
    for (const std::string& note : grid.notes)
        sentences << qt(note);
    m_summary->display(sentences.join(' ').simplified(), !variants.areTestsCurrent() || variants.isTesting()
                                                             ? Tone::Muted
                                                         : hasFailures                 ? Tone::Error
                                                         : variants.testProblem().ok() ? Tone::Good
                                                                                       : Tone::Warning);
}

const TestResult* TestView::failureAt(const QModelIndex& cell) const
{
    const std::optional<TestGrid>& grid = m_context.variants.tests();
    for (std::size_t variant = 0; grid && variant < grid->variants.size(); ++variant) {
        const TestResult* result = grid->at(cell.row(), variant);
        if (result && !result->outcome.ok() && (cell.column() == 0 || cell.column() == static_cast<int>(variant) + 1))
            return result;
    }
    return nullptr;
}

void TestView::open(const QModelIndex& cell)
{
    const TestResult* found = failureAt(cell);
    if (!found)
        return;
    const TestResult failure = *found;
    m_context.variants.open(failure.variant, failure.size);
}

} // namespace kiln
